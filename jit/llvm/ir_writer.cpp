#include "jit/llvm/ir_writer.h"

#include <llvm/IR/MDBuilder.h>

namespace shoal::jit {

using ir::Node;
using ir::Op;
using ir::Rep;
using llvm::Value;
namespace Intrinsic = llvm::Intrinsic;  // NOLINT(readability-identifier-naming)

llvm::Type* IrWriter::type_of(Rep rep) {
  switch (rep) {
    case Rep::None:
      return getVoidTy();
    case Rep::Bool:
      return getInt1Ty();
    case Rep::Int32:
      return getInt32Ty();
    case Rep::Float64:
      return getDoubleTy();
    default:
      return getInt64Ty();
  }
}

llvm::Type* IrWriter::type_of(ir::MemoryType type) {
  if (type == ir::MemoryType::Float32) return getFloatTy();
  if (type == ir::MemoryType::Float64) return getDoubleTy();
  return getIntNTy(8 * size_of(type));
}

llvm::Constant* IrWriter::constant_of(const Node* node) {
  if (node->is(Op::Reference)) return getInt64(graph_.reference_of(node).address);
  if (!node->is_constant()) return nullptr;
  if (node->rep() == Rep::Float64) return llvm::ConstantFP::get(getDoubleTy(), node->number());
  return llvm::ConstantInt::get(type_of(node->rep()), node->payload(), node->rep() != Rep::Bool);
}

Value* IrWriter::compute(const Node* node, llvm::ArrayRef<Value*> inputs) {
  Value* x = inputs.front();
  Value* y = inputs.size() > 1 ? inputs[1] : nullptr;
  llvm::Type* result = x->getType()->getWithNewType(type_of(node->rep()));
  const auto count = [&] { return CreateAnd(y, y->getType()->getScalarSizeInBits() - 1); };
  // A vector also computes lanes that the program would not have.
  const bool is_exact = node->never_wraps() && !x->getType()->isVectorTy();
  switch (node->op()) {
    case Op::Select:
      return CreateSelect(inputs[2], x, y);
    case Op::Add:
      return CreateAdd(x, y, "", false, is_exact);
    case Op::Sub:
      return CreateSub(x, y, "", false, is_exact);
    case Op::Mul:
      return CreateMul(x, y, "", false, is_exact);
    case Op::Div:
      return CreateSDiv(x, y);
    case Op::Mod:
      return CreateSRem(x, y);
    case Op::And:
      return CreateAnd(x, y);
    case Op::Or:
      return CreateOr(x, y);
    case Op::Xor:
      return CreateXor(x, y);
    case Op::Not:
      return CreateNot(x);
    case Op::ShiftLeft:
      return CreateShl(x, count());
    case Op::ShiftRight:
      return CreateAShr(x, count());
    case Op::ShiftRightLogical:
      return CreateLShr(x, count());
    case Op::Min:
      return CreateBinaryIntrinsic(Intrinsic::smin, x, y);
    case Op::Max:
      return CreateBinaryIntrinsic(Intrinsic::smax, x, y);
    case Op::LeadingZeros:
      return CreateBinaryIntrinsic(Intrinsic::ctlz, x, getFalse());
    case Op::Equal:
      return CreateICmpEQ(x, y);
    case Op::Less:
      return CreateICmpSLT(x, y);
    case Op::Below:
      return CreateICmpULT(x, y);

    case Op::FloatAdd:
      return CreateFAdd(x, y);
    case Op::FloatSub:
      return CreateFSub(x, y);
    case Op::FloatMul:
      return CreateFMul(x, y);
    case Op::FloatDiv:
      return CreateFDiv(x, y);
    case Op::FloatMin:
      return CreateBinaryIntrinsic(Intrinsic::minimum, x, y);
    case Op::FloatMax:
      return CreateBinaryIntrinsic(Intrinsic::maximum, x, y);
    case Op::FloatNegate:
      return CreateFNeg(x);
    case Op::FloatAbs:
      return CreateUnaryIntrinsic(Intrinsic::fabs, x);
    case Op::FloatSqrt:
      return CreateUnaryIntrinsic(Intrinsic::sqrt, x);
    case Op::FloatFloor:
      return CreateUnaryIntrinsic(Intrinsic::floor, x);
    case Op::FloatCeil:
      return CreateUnaryIntrinsic(Intrinsic::ceil, x);
    case Op::FloatTrunc:
      return CreateUnaryIntrinsic(Intrinsic::trunc, x);
    case Op::FloatNearest:
      return CreateUnaryIntrinsic(Intrinsic::roundeven, x);
    case Op::FloatToSingle:
      return CreateFPExt(CreateFPTrunc(x, x->getType()->getWithNewType(getFloatTy())), result);
    case Op::FloatEqual:
      return CreateFCmpOEQ(x, y);
    case Op::FloatLess:
      return CreateFCmpOLT(x, y);
    case Op::FloatLessOrEqual:
      return CreateFCmpOLE(x, y);

    case Op::IntToFloat:
      return CreateSIToFP(x, result);
    case Op::FloatToInt:
      return CreateFreeze(CreateFPToSI(x, result));
    case Op::SignExtend:
      return CreateSExt(x, result);
    case Op::ZeroExtend:
      return CreateZExt(x, result);
    case Op::Truncate:
      return CreateTrunc(x, result);
    case Op::AddToTop: {
      if (x->getType()->isVectorTy()) {
        Value* bits = CreateBitCast(x, x->getType()->getWithNewType(getInt64Ty()));
        return CreateBitCast(CreateAdd(bits, llvm::ConstantInt::get(bits->getType(), node->payload() << 48)), result);
      }
      Value* addend = llvm::ConstantDataVector::get(
          getContext(), llvm::ArrayRef<uint16_t>{0, 0, 0, static_cast<uint16_t>(node->payload())});
      return CreateBitCast(CreateAdd(CreateBitCast(x, addend->getType()), addend), result);
    }
    case Op::Bitcast:
      return CreateBitCast(x, result);

    case Op::Parameter:
    case Op::Guard:
    case Op::CheckedAdd:
    case Op::CheckedSub:
    case Op::CheckedMul:
    case Op::Load:
    case Op::Store:
    case Op::KeepAlive:
    case Op::Call:
    case Op::CallSelf:
    case Op::CallLeaf:
    case Op::CallPure:
    case Op::ArgumentList:
    case Op::StackPointer:
#include "jit/not_instructions.inc"
      break;
  }
  return nullptr;
}

std::pair<Value*, Value*> IrWriter::compute_checked(const Node* node, Value* left, Value* right) {
  const Intrinsic::ID operation = node->is(Op::CheckedAdd)   ? Intrinsic::sadd_with_overflow
                                  : node->is(Op::CheckedSub) ? Intrinsic::ssub_with_overflow
                                                             : Intrinsic::smul_with_overflow;
  Value* pair = CreateBinaryIntrinsic(operation, left, right);
  return {CreateExtractValue(pair, 0), CreateExtractValue(pair, 1)};
}

Value* IrWriter::address_of(ir::Access access, Value* base, Value* index, llvm::GEPNoWrapFlags flags) {
  Value* address = CreateConstGEP1_64(getInt8Ty(), pointer(base), access.offset);
  return index ? CreateGEP(type_of(access.type), address, CreateSExt(index, getInt64Ty()), "", flags) : address;
}

Value* IrWriter::widen_loaded(Value* loaded, ir::MemoryType type) {
  llvm::Type* wide = loaded->getType()->getWithNewType(type_of(rep_of(type)));
  if (rep_of(type) == Rep::Float64) return CreateFPExt(loaded, wide);
  return CreateIntCast(loaded, wide, type == ir::MemoryType::Int8 || type == ir::MemoryType::Int16);
}

Value* IrWriter::narrow_to_store(Value* value, ir::MemoryType type) {
  llvm::Type* narrow = value->getType()->getWithNewType(type_of(type));
  return rep_of(type) == Rep::Float64 ? CreateFPTrunc(value, narrow) : CreateTrunc(value, narrow);
}

llvm::MDNode* IrWriter::alias_type(ir::AliasClass alias) {
  llvm::MDBuilder metadata(getContext());
  const ir::AliasClass wider = ir::enclosing_class(alias);
  return metadata.createTBAAScalarTypeNode(graph_.name_of(alias),
                                           wider != alias ? alias_type(wider) : metadata.createTBAARoot("shoal"));
}

void IrWriter::tag(llvm::Instruction* access, ir::AliasClass alias) {
  if (alias == ir::AliasClass::None) return;
  llvm::MDNode*& tag = alias_tags_[static_cast<size_t>(alias)];
  if (!tag) tag = llvm::MDBuilder(getContext()).createTBAAStructTagNode(alias_type(alias), alias_type(alias), 0);
  access->setMetadata(llvm::LLVMContext::MD_tbaa, tag);
}

llvm::BasicBlock* IrWriter::next_block() {
  return llvm::BasicBlock::Create(getContext(), "", GetInsertBlock()->getParent(), GetInsertBlock()->getNextNode());
}

void IrWriter::leave_unless(Value* condition, llvm::BasicBlock* elsewhere, double probability) {
  llvm::BasicBlock* next = next_block();
  CreateCondBr(condition, next, elsewhere, weights(probability));
  SetInsertPoint(next);
}

llvm::MDNode* IrWriter::weights(double probability) {
  constexpr double kScale = 1 << 20;
  return llvm::MDBuilder(getContext())
      .createBranchWeights(static_cast<uint32_t>(probability * kScale) + 1,
                           static_cast<uint32_t>((1 - probability) * kScale) + 1);
}

}  // namespace shoal::jit
