// A tagged value is an i64. LLVM knows nothing of the collector, which finds such values wherever they are.
//
// An exit is a patchpoint that takes the live values in any registers and calls the exit stub, followed by a `ret` of
// its result: returning through LLVM's own epilogue is what restores the caller's registers.
#include "jit/llvm/translate.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

namespace shoal::jit {
namespace {

using ir::Node;
using ir::Op;
using ir::Rep;
using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;  // NOLINT(readability-identifier-naming)

class Translator {
 public:
  Translator(const BackendInput& input, llvm::Module& module)
      : input_(input),
        graph_(input.graph),
        module_(module),
        context_(module.getContext()),
        b_(context_),
        metadata_(context_),
        values_(graph_),
        exits_(input.exits.table.exits.size()),
        alias_tags_(graph_.alias_class_count()) {}

  llvm::Function* run(const std::string& name) {
    std::vector<llvm::Type*> parameters;
    for (const Rep rep : graph_.parameters) parameters.push_back(type_of(rep));
    function_ = llvm::Function::Create(llvm::FunctionType::get(b_.getInt64Ty(), parameters, false),
                                       llvm::Function::ExternalLinkage, name, module_);
    function_->addFnAttr("frame-pointer", "all");
    function_->addFnAttr(llvm::Attribute::NoUnwind);
    // A loop must not turn into a call of memset or memcpy, whose frame no stack walk could pass.
    function_->addFnAttr("no-builtins");
    function_->setAlignment(llvm::Align(32));

    const std::vector<ir::Block*>& blocks = input_.schedule.blocks();
    for (size_t i = 0; i < blocks.size(); ++i) starts_.push_back(new_block());
    b_.SetInsertPoint(starts_[0]);
    reserve_argument_list();
    std::vector<llvm::BasicBlock*> ends;
    for (const ir::Block* block : blocks) {
      translate_block(*block);
      ends.push_back(b_.GetInsertBlock());
    }
    for (const ir::Block* block : blocks) {
      for (const Node* phi : block->phis) {
        for (uint32_t i = 0; i < phi->input_count(); ++i) {
          llvm::cast<llvm::PHINode>(values_[phi])
              ->addIncoming(value_of(phi->input(i)), ends[block->predecessors[i]->index]);
        }
      }
    }
    return function_;
  }

 private:
  llvm::BasicBlock* new_block() { return llvm::BasicBlock::Create(context_, "", function_); }

  llvm::Type* type_of(Rep rep) {
    switch (rep) {
      case Rep::None:
        return b_.getVoidTy();
      case Rep::Bool:
        return b_.getInt1Ty();
      case Rep::Int32:
        return b_.getInt32Ty();
      case Rep::Float64:
        return b_.getDoubleTy();
      default:
        return b_.getInt64Ty();
    }
  }

  llvm::Type* type_of(ir::MemoryType type) {
    if (type == ir::MemoryType::Float32) return b_.getFloatTy();
    if (type == ir::MemoryType::Float64) return b_.getDoubleTy();
    return b_.getIntNTy(8 * size_of(type));
  }

  Value* value_of(const Node* node) {
    if (node->is(Op::Reference)) return b_.getInt64(graph_.reference_of(node).address);
    if (!node->is_constant()) return values_[node];
    if (node->rep() == Rep::Float64) return llvm::ConstantFP::get(b_.getDoubleTy(), node->number());
    return llvm::ConstantInt::get(type_of(node->rep()), node->payload(), node->rep() != Rep::Bool);
  }

  Value* pointer(Value* address) { return b_.CreateIntToPtr(address, b_.getPtrTy()); }

  void reserve_argument_list() {
    uint32_t longest = 0;
    for (const Node* node : input_.schedule.live_nodes()) {
      if (node->is(Op::ArgumentList)) longest = std::max({longest, node->input_count(), 1U});
    }
    if (longest > 0) argument_list_ = b_.CreateAlloca(llvm::ArrayType::get(b_.getInt64Ty(), longest));
  }

  llvm::MDNode* weights(double probability) {
    constexpr double kScale = 1 << 20;
    return metadata_.createBranchWeights(static_cast<uint32_t>(probability * kScale) + 1,
                                         static_cast<uint32_t>((1 - probability) * kScale) + 1);
  }

  void translate_block(const ir::Block& block) {
    b_.SetInsertPoint(starts_[block.index]);
    for (const Node* phi : block.phis) values_[phi] = b_.CreatePHI(type_of(phi->rep()), phi->input_count());
    for (const Node* node : block.nodes) {
      if (!node->describes_state()) values_[node] = translate_node(node);
    }
    const auto successor = [&](size_t index) { return starts_[block.successors[index]->index]; };
    const Node* tail = block.tail;
    if (!tail) {
      b_.CreateBr(successor(0));
    } else if (tail->is(Op::Branch)) {
      b_.CreateCondBr(value_of(tail->input(0)), successor(0), successor(1), weights(tail->probability()));
    } else if (tail->is(Op::Switch)) {
      const size_t cases = block.successors.size() - 1;
      llvm::SwitchInst* dispatch = b_.CreateSwitch(value_of(tail->input(0)), successor(cases), cases);
      for (size_t i = 0; i < cases; ++i)
        dispatch->addCase(b_.getInt32(static_cast<uint32_t>(block.successors[i]->head->integer())), successor(i));
    } else if (tail->is(Op::Return)) {
      b_.CreateRet(value_of(tail->input(0)));
    } else {
      b_.CreateBr(exit_for(tail));
    }
  }

  // The block to go to from the current one when the guard fails.
  llvm::BasicBlock* exit_for(const Node* guard) {
    const uint32_t number = input_.exits.numbers[guard];
    const uint32_t exit = input_.exits.table.guards[number].exit;
    llvm::PHINode*& which_guard = exits_[exit];
    if (!which_guard) {
      const llvm::IRBuilderBase::InsertPointGuard restore(b_);
      b_.SetInsertPoint(new_block());
      which_guard = b_.CreatePHI(b_.getInt32Ty(), 2);
      const auto& live = input_.exits.live_values[exit];
      std::vector<Value*> arguments = {b_.getInt64(exit), b_.getInt32(kExitCallSize),
                                       pointer(b_.getInt64(reinterpret_cast<uint64_t>(input_.exit_stub))),
                                       b_.getInt32(0), which_guard};
      for (const Node* node : live)
        arguments.push_back(node->rep() == Rep::Bool ? b_.CreateZExt(value_of(node), b_.getInt32Ty()) : value_of(node));
      llvm::CallInst* call = b_.CreateIntrinsic(Intrinsic::experimental_patchpoint, {b_.getInt64Ty()}, arguments);
      call->setCallingConv(llvm::CallingConv::AnyReg);
      call->addFnAttr(llvm::Attribute::Cold);
      call->addFnAttr(llvm::Attribute::NoUnwind);
      call->addFnAttr(llvm::Attribute::NoMerge);
      b_.CreateRet(call);
    }
    which_guard->addIncoming(b_.getInt32(number), b_.GetInsertBlock());
    return which_guard->getParent();
  }

  void exit_unless(Value* passes, const Node* guard) {
    llvm::BasicBlock* next = llvm::BasicBlock::Create(context_, "", function_, b_.GetInsertBlock()->getNextNode());
    b_.CreateCondBr(passes, next, exit_for(guard), weights(1));
    b_.SetInsertPoint(next);
  }

  Value* checked(Intrinsic::ID operation, const Node* node) {
    Value* pair = b_.CreateBinaryIntrinsic(operation, value_of(node->input(0)), value_of(node->input(1)));
    exit_unless(b_.CreateNot(b_.CreateExtractValue(pair, 1)), node);
    return b_.CreateExtractValue(pair, 0);
  }

  Value* address_of(const Node* access) {
    Value* address = b_.CreateConstGEP1_64(b_.getInt8Ty(), pointer(value_of(access->base())), access->access().offset);
    if (!access->index()) return address;
    return b_.CreateInBoundsGEP(type_of(access->access().type), address,
                                b_.CreateSExt(value_of(access->index()), b_.getInt64Ty()));
  }

  void tag(llvm::Instruction* access, ir::AliasClass alias) {
    if (alias == ir::AliasClass::None) return;
    llvm::MDNode*& tag = alias_tags_[static_cast<size_t>(alias)];
    if (!tag) {
      llvm::MDNode* type = metadata_.createTBAAScalarTypeNode(graph_.name_of(alias), metadata_.createTBAARoot("shoal"));
      tag = metadata_.createTBAAStructTagNode(type, type, 0);
    }
    access->setMetadata(llvm::LLVMContext::MD_tbaa, tag);
  }

  // The engine's own state changes during calls that otherwise write nothing.
  static bool is_volatile(ir::Access access) { return access.alias == ir::AliasClass::Engine; }

  Value* load(const Node* node) {
    const ir::Access access = node->access();
    llvm::LoadInst* load = b_.CreateLoad(type_of(access.type), address_of(node), is_volatile(access));
    tag(load, access.alias);
    const ir::Range range = node->type.range;
    if (access.type == ir::MemoryType::Int32 && range.min >= 0) {
      load->setMetadata(llvm::LLVMContext::MD_range,
                        metadata_.createRange(llvm::APInt(32, range.min), llvm::APInt(32, range.max + 1)));
    }
    if (node->rep() == Rep::Float64) return b_.CreateFPExt(load, b_.getDoubleTy());
    return b_.CreateIntCast(load, type_of(node->rep()),
                            access.type == ir::MemoryType::Int8 || access.type == ir::MemoryType::Int16);
  }

  Value* store(const Node* node) {
    const ir::Access access = node->access();
    Value* value = value_of(node->input(1));
    value = value->getType()->isDoubleTy() ? b_.CreateFPTrunc(value, type_of(access.type))
                                           : b_.CreateTrunc(value, type_of(access.type));
    tag(b_.CreateStore(value, address_of(node), is_volatile(access)), access.alias);
    return nullptr;
  }

  Value* call(const Node* node) {
    const bool is_self = node->is(Op::CallSelf);
    std::vector<Value*> arguments;
    std::vector<llvm::Type*> parameters;
    for (uint32_t i = is_self ? 0 : 1; i < node->input_count(); ++i) {
      arguments.push_back(value_of(node->input(i)));
      parameters.push_back(arguments.back()->getType());
    }
    const bool runs_javascript = node->info().effect == ir::Effect::Any;
    // A deopt bundle costs no instructions, and gets the return address into the stack maps.
    std::vector<llvm::OperandBundleDef> bundles;
    if (runs_javascript) bundles.emplace_back("deopt", std::vector<Value*>());
    llvm::CallInst* call = b_.CreateCall(llvm::FunctionType::get(type_of(node->rep()), parameters, false),
                                         is_self ? function_ : pointer(value_of(node->input(0))), arguments, bundles);
    call->addFnAttr(llvm::Attribute::NoUnwind);
    if (runs_javascript) {
      call->addFnAttr(
          llvm::Attribute::get(context_, "statepoint-id", std::to_string(kFirstCallId + input_.exits.numbers[node])));
      call->addFnAttr(llvm::Attribute::NoMerge);
      return call;
    }
    call->addFnAttr(llvm::Attribute::WillReturn);
    if (node->is(Op::CallPure)) {
      call->setMemoryEffects(llvm::MemoryEffects::none());
      return call;
    }
    // It must read, or LLVM would drop the stores that the collector is about to look at.
    if (node->leaf().writes == ir::AliasClass::None) {
      call->setMemoryEffects(llvm::MemoryEffects::readOnly() | llvm::MemoryEffects::inaccessibleMemOnly());
    }
    if (node->leaf().is_cold) {
      call->setCallingConv(llvm::CallingConv::PreserveMost);
      call->addFnAttr(llvm::Attribute::Cold);
    }
    return call;
  }

  Value* argument_list(const Node* node) {
    for (uint32_t i = 0; i < node->input_count(); ++i) {
      b_.CreateStore(value_of(node->input(i)), b_.CreateConstInBoundsGEP1_64(b_.getInt64Ty(), argument_list_, i));
    }
    return b_.CreatePtrToInt(argument_list_, b_.getInt64Ty());
  }

  Value* translate_node(const Node* node) {
    const auto input = [&](uint32_t index) {
      return index < node->input_count() ? value_of(node->input(index)) : nullptr;
    };
    Value* x = input(0);
    Value* y = input(1);
    const auto count = [&] { return b_.CreateAnd(y, y->getType()->getIntegerBitWidth() - 1); };
    switch (node->op()) {
      case Op::Parameter:
        return function_->getArg(node->integer());
      case Op::Select:
        return b_.CreateSelect(input(2), x, y);
      case Op::Guard:
        exit_unless(x, node);
        return nullptr;
      case Op::CheckedAdd:
        return checked(Intrinsic::sadd_with_overflow, node);
      case Op::CheckedSub:
        return checked(Intrinsic::ssub_with_overflow, node);
      case Op::CheckedMul:
        return checked(Intrinsic::smul_with_overflow, node);

      case Op::Add:
        return b_.CreateAdd(x, y, "", false, node->never_wraps());
      case Op::Sub:
        return b_.CreateSub(x, y, "", false, node->never_wraps());
      case Op::Mul:
        return b_.CreateMul(x, y, "", false, node->never_wraps());
      case Op::Div:
        return b_.CreateSDiv(x, y);
      case Op::Mod:
        return b_.CreateSRem(x, y);
      case Op::And:
        return b_.CreateAnd(x, y);
      case Op::Or:
        return b_.CreateOr(x, y);
      case Op::Xor:
        return b_.CreateXor(x, y);
      case Op::Not:
        return b_.CreateNot(x);
      case Op::ShiftLeft:
        return b_.CreateShl(x, count());
      case Op::ShiftRight:
        return b_.CreateAShr(x, count());
      case Op::ShiftRightLogical:
        return b_.CreateLShr(x, count());
      case Op::Min:
        return b_.CreateBinaryIntrinsic(Intrinsic::smin, x, y);
      case Op::Max:
        return b_.CreateBinaryIntrinsic(Intrinsic::smax, x, y);
      case Op::LeadingZeros:
        return b_.CreateBinaryIntrinsic(Intrinsic::ctlz, x, b_.getFalse());
      case Op::Equal:
        return b_.CreateICmpEQ(x, y);
      case Op::Less:
        return b_.CreateICmpSLT(x, y);
      case Op::Below:
        return b_.CreateICmpULT(x, y);

      case Op::FloatAdd:
        return b_.CreateFAdd(x, y);
      case Op::FloatSub:
        return b_.CreateFSub(x, y);
      case Op::FloatMul:
        return b_.CreateFMul(x, y);
      case Op::FloatDiv:
        return b_.CreateFDiv(x, y);
      case Op::FloatMin:
        return b_.CreateBinaryIntrinsic(Intrinsic::minimum, x, y);
      case Op::FloatMax:
        return b_.CreateBinaryIntrinsic(Intrinsic::maximum, x, y);
      case Op::FloatNegate:
        return b_.CreateFNeg(x);
      case Op::FloatAbs:
        return b_.CreateUnaryIntrinsic(Intrinsic::fabs, x);
      case Op::FloatSqrt:
        return b_.CreateUnaryIntrinsic(Intrinsic::sqrt, x);
      case Op::FloatFloor:
        return b_.CreateUnaryIntrinsic(Intrinsic::floor, x);
      case Op::FloatCeil:
        return b_.CreateUnaryIntrinsic(Intrinsic::ceil, x);
      case Op::FloatTrunc:
        return b_.CreateUnaryIntrinsic(Intrinsic::trunc, x);
      case Op::FloatNearest:
        return b_.CreateUnaryIntrinsic(Intrinsic::roundeven, x);
      case Op::FloatToSingle:
        return b_.CreateFPExt(b_.CreateFPTrunc(x, b_.getFloatTy()), b_.getDoubleTy());
      case Op::FloatEqual:
        return b_.CreateFCmpOEQ(x, y);
      case Op::FloatLess:
        return b_.CreateFCmpOLT(x, y);
      case Op::FloatLessOrEqual:
        return b_.CreateFCmpOLE(x, y);

      case Op::IntToFloat:
        return b_.CreateSIToFP(x, b_.getDoubleTy());
      case Op::FloatToInt:
        return b_.CreateFreeze(b_.CreateFPToSI(x, type_of(node->rep())));
      case Op::SignExtend:
        return b_.CreateSExt(x, b_.getInt64Ty());
      case Op::ZeroExtend:
        return b_.CreateZExt(x, type_of(node->rep()));
      case Op::Truncate:
        return b_.CreateTrunc(x, b_.getInt32Ty());
      case Op::AddToTop: {
        Value* addend = llvm::ConstantDataVector::get(
            context_, llvm::ArrayRef<uint16_t>{0, 0, 0, static_cast<uint16_t>(node->payload())});
        return b_.CreateBitCast(b_.CreateAdd(b_.CreateBitCast(x, addend->getType()), addend), b_.getDoubleTy());
      }
      case Op::Bitcast:
        return b_.CreateBitCast(x, type_of(node->rep()));

      case Op::Load:
        return load(node);
      case Op::Store:
        return store(node);
      case Op::KeepAlive:
        return b_.CreateIntrinsic(Intrinsic::fake_use, {}, {x});
      case Op::Call:
      case Op::CallSelf:
      case Op::CallLeaf:
      case Op::CallPure:
        return call(node);
      case Op::ArgumentList:
        return argument_list(node);
      case Op::StackPointer:
        return b_.CreatePtrToInt(b_.CreateIntrinsic(b_.getPtrTy(), Intrinsic::frameaddress, {b_.getInt32(0)}),
                                 b_.getInt64Ty());

#include "jit/not_instructions.inc"
        break;
    }
    SHOAL_UNREACHABLE();
  }

  const BackendInput& input_;
  const ir::Graph& graph_;
  llvm::Module& module_;
  llvm::LLVMContext& context_;
  llvm::IRBuilder<> b_;
  llvm::MDBuilder metadata_;
  llvm::Function* function_ = nullptr;
  Value* argument_list_ = nullptr;
  ir::NodeMap<Value*> values_;
  std::vector<llvm::BasicBlock*> starts_;
  std::vector<llvm::PHINode*> exits_;
  std::vector<llvm::MDNode*> alias_tags_;
};

}  // namespace

llvm::Function* translate(const BackendInput& input, llvm::Module& module, const std::string& name) {
  return Translator(input, module).run(name);
}

}  // namespace shoal::jit
