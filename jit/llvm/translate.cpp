// A tagged value is an i64. LLVM knows nothing of the collector, which finds such values wherever they are.
//
// An exit is a patchpoint that takes the live values in any registers and calls the exit stub, followed by a `ret` of
// its result: returning through LLVM's own epilogue is what restores the caller's registers.
#include "jit/llvm/translate.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include "jit/llvm/node_tracking.h"
#include "jit/llvm/vector_loop.h"

namespace shoal::jit {
namespace {

using ir::Node;
using ir::Op;
using ir::Rep;
using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;  // NOLINT(readability-identifier-naming)

class Translator {
 public:
  Translator(const BackendInput& input, llvm::Module& module, uint32_t vector_bytes)
      : input_(input),
        vector_bytes_(vector_bytes),
        graph_(input.graph),
        module_(module),
        context_(module.getContext()),
        b_(graph_, context_),
        values_(graph_),
        exits_(input.exits.table.exits.size()) {}

  llvm::Function* run(const std::string& name) {
    std::vector<llvm::Type*> parameters;
    for (const Rep rep : graph_.parameters) parameters.push_back(b_.type_of(rep));
    function_ = llvm::Function::Create(llvm::FunctionType::get(b_.getInt64Ty(), parameters, false),
                                       llvm::Function::ExternalLinkage, name, module_);
    function_->addFnAttr("frame-pointer", "all");
    function_->addFnAttr(llvm::Attribute::NoUnwind);
    // A loop must not turn into a call of memset or memcpy, whose frame no stack walk could pass.
    function_->addFnAttr("no-builtins");
    function_->setAlignment(llvm::Align(32));
    if (input_.maps_code) start_tracking(*function_);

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
          Value* value = i == 0 && after_vector_loop_.contains(phi) ? after_vector_loop_[phi] : value_of(phi->input(i));
          llvm::cast<llvm::PHINode>(values_[phi])->addIncoming(value, ends[block->predecessors[i]->index]);
        }
      }
    }
    return function_;
  }

 private:
  llvm::BasicBlock* new_block() { return llvm::BasicBlock::Create(context_, "", function_); }

  Value* value_of(const Node* node) {
    Value* constant = b_.constant_of(node);
    return constant ? constant : values_[node];
  }

  void reserve_argument_list() {
    uint32_t longest = 0;
    for (const Node* node : input_.schedule.live_nodes()) {
      if (node->is(Op::ArgumentList)) longest = std::max({longest, node->input_count(), 1U});
    }
    if (longest > 0) argument_list_ = b_.CreateAlloca(llvm::ArrayType::get(b_.getInt64Ty(), longest));
  }

  void locate(const Node* node) {
    if (input_.maps_code) b_.SetCurrentDebugLocation(location_of(*function_, node));
  }

  void translate_block(const ir::Block& block) {
    b_.SetInsertPoint(starts_[block.index]);
    for (const Node* phi : block.phis) {
      locate(phi);
      values_[phi] = b_.CreatePHI(b_.type_of(phi->rep()), phi->input_count());
    }
    for (const Node* node : block.nodes) {
      locate(node);
      if (!node->describes_state()) values_[node] = translate_node(node);
    }
    const auto successor = [&](size_t index) { return starts_[block.successors[index]->index]; };
    const Node* tail = block.tail;
    locate(tail ? tail : block.successors[0]->head);
    if (!tail) {
      if (block.successors[0]->is_loop_header() && block.index_in_successor == 0) vectorize(*block.successors[0]->loop);
      b_.CreateBr(successor(0));
    } else if (tail->is(Op::Branch)) {
      b_.CreateCondBr(value_of(tail->input(0)), successor(0), successor(1), b_.weights(tail->probability()));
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

  void vectorize(const ir::Loop& loop) {
    const auto plan = std::ranges::find(input_.vector_plans, &loop, &ir::VectorPlan::loop);
    if (plan != input_.vector_plans.end())
      after_vector_loop_.merge(
          write_vector_loop(b_, *plan, vector_bytes_, [this](const Node* node) { return value_of(node); }));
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
                                       b_.pointer(b_.getInt64(reinterpret_cast<uint64_t>(input_.exit_stub))),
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

  Value* address_of(const Node* access) {
    return b_.address_of(access->access(), value_of(access->base()),
                         access->index() ? value_of(access->index()) : nullptr, llvm::GEPNoWrapFlags::inBounds());
  }

  // The engine's own state changes during calls that otherwise write nothing.
  static bool is_volatile(ir::Access access) { return access.alias == ir::AliasClass::Engine; }

  Value* load(const Node* node) {
    const ir::Access access = node->access();
    llvm::LoadInst* load = b_.CreateLoad(b_.type_of(access.type), address_of(node), is_volatile(access));
    b_.tag(load, access.alias);
    const ir::Range range = node->type.range;
    if (access.type == ir::MemoryType::Int32 && range.min >= 0) {
      load->setMetadata(llvm::LLVMContext::MD_range, llvm::MDBuilder(context_).createRange(
                                                         llvm::APInt(32, range.min), llvm::APInt(32, range.max + 1)));
    }
    return b_.widen_loaded(load, access.type);
  }

  Value* store(const Node* node) {
    const ir::Access access = node->access();
    Value* value = b_.narrow_to_store(value_of(node->input(1)), access.type);
    b_.tag(b_.CreateStore(value, address_of(node), is_volatile(access)), access.alias);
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
    llvm::CallInst* call =
        b_.CreateCall(llvm::FunctionType::get(b_.type_of(node->rep()), parameters, false),
                      is_self ? function_ : b_.pointer(value_of(node->input(0))), arguments, bundles);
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
    llvm::SmallVector<Value*> inputs;
    for (const Node* input : node->inputs()) inputs.push_back(value_of(input));
    switch (node->op()) {
      case Op::Parameter:
        return function_->getArg(node->integer());
      case Op::Guard:
        b_.leave_unless(inputs[0], exit_for(node));
        return nullptr;
      case Op::CheckedAdd:
      case Op::CheckedSub:
      case Op::CheckedMul: {
        const auto [result, overflows] = b_.compute_checked(node, inputs[0], inputs[1]);
        b_.leave_unless(b_.CreateNot(overflows), exit_for(node));
        return result;
      }
      case Op::Load:
        return load(node);
      case Op::Store:
        return store(node);
      case Op::KeepAlive:
        return b_.CreateIntrinsic(Intrinsic::fake_use, {}, inputs);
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

      default:
        return b_.compute(node, inputs);
    }
  }

  const BackendInput& input_;
  uint32_t vector_bytes_;
  const ir::Graph& graph_;
  llvm::Module& module_;
  llvm::LLVMContext& context_;
  IrWriter b_;
  llvm::Function* function_ = nullptr;
  Value* argument_list_ = nullptr;
  ir::NodeMap<Value*> values_;
  std::vector<llvm::BasicBlock*> starts_;
  std::vector<llvm::PHINode*> exits_;
  std::map<const Node*, Value*> after_vector_loop_;
};

}  // namespace

llvm::Function* translate(const BackendInput& input, llvm::Module& module, const std::string& name,
                          uint32_t vector_bytes) {
  return Translator(input, module, vector_bytes).run(name);
}

}  // namespace shoal::jit
