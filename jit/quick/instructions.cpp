// The instructions for each machine-level operation.
#include "jit/quick/emitter.h"

namespace shoal::jit::quick {

using namespace x86;
using ir::MemoryType;
using ir::Op;
using ir::Rep;

void Emitter::jump_if(const Node* condition, bool holds, Label target) {
  if (condition->is_constant()) {
    if (condition->is_constant(holds)) a_.jmp(target);
  } else if (selection_.is_fused(condition)) {
    jump_on_test(condition, holds, target);
  } else {
    a_.emit(Inst::kIdCmp, source(condition), asmjit::Imm(0));
    a_.j(holds ? CondCode::kNotEqual : CondCode::kEqual, target);
  }
}

void Emitter::jump_on_test(const Node* test, bool holds, Label target) {
  const Node* left = test->input(0);
  if (test->is(Op::Not)) return jump_if(left, !holds, target);
  const Node* right = test->input(1);
  const auto jump = [&](CondCode code) { a_.j(holds ? code : negateCond(code), target); };

  if (test->is(Op::And) || test->is(Op::Or)) {
    // One value of the left side decides it.
    const bool decisive = test->is(Op::Or);
    const Label after = a_.newLabel();
    jump_if(left, decisive, decisive == holds ? target : after);
    jump_if(right, holds, target);
    a_.bind(after);
  } else if (test->is(Op::FloatEqual)) {
    // NaN sets the parity flag, along with those of equality.
    const Label after = a_.newLabel();
    a_.emit(Inst::kIdUcomisd, in_register(left, xmm15), source(right));
    a_.jp(holds ? after : target);
    jump(CondCode::kEqual);
    a_.bind(after);
  } else if (left->rep() == Rep::Float64) {
    // Turned around, because NaN counts as below.
    a_.emit(Inst::kIdUcomisd, in_register(right, xmm15), source(left));
    jump(test->is(Op::FloatLess) ? CondCode::kA : CondCode::kAE);
  } else if (left->is(Op::And) && selection_.is_fused(left)) {
    const Gp value = in_register(left->input(0), rax);
    const Operand mask = source(left->input(1));
    mask.isMem() ? a_.emit(Inst::kIdTest, mask, value) : a_.emit(Inst::kIdTest, value, mask);
    jump(CondCode::kEqual);
  } else {
    const Operand second = source(right);
    a_.emit(Inst::kIdCmp, second.isMem() || place_of(left).isImm() ? Operand(in_register(left, rax)) : source(left),
            second);
    jump(test->is(Op::Less)    ? CondCode::kL
         : test->is(Op::Below) ? CondCode::kB
         : test->is(Op::Xor)   ? CondCode::kNotEqual
                               : CondCode::kEqual);
  }
}

void Emitter::emit_condition(const Node* node) {
  const Label holds = a_.newLabel();
  a_.mov(r11d, 1);
  jump_on_test(node, true, holds);
  a_.xor_(r11d, r11d);
  a_.bind(holds);
  finish(node, r11);
}

void Emitter::emit_binary(const Node* node, asmjit::InstId instruction, bool commutes) {
  const Node* left = node->input(0);
  const Node* right = node->input(1);
  if (commutes && place_of(right) == place_of(node)) std::swap(left, right);
  const Gp result = general_result(node, right);
  move(result, place_of(left));
  if (node->is(Op::Min) || node->is(Op::Max)) {
    a_.emit(Inst::kIdCmp, result, source(right));
    a_.emit(instruction, result, source_in_register_or_memory(right));
  } else {
    a_.emit(instruction, result, source(right));
  }
  if (node->is_guard()) a_.jo(exit_of(node));
  finish(node, result);
}

void Emitter::emit_shift(const Node* node, asmjit::InstId instruction) {
  const Operand count = place_of(node->input(1));
  const Gp result = count.isImm() ? general_result(node) : sized_like(node, rax);
  move(result, place_of(node->input(0)));
  if (count.isImm()) {
    a_.emit(instruction, result, asmjit::Imm(count.as<asmjit::Imm>().value() & (8 * result.size() - 1)));
  } else {
    a_.mov(r11, rcx);
    move(rcx, count);
    a_.emit(instruction, result, cl);
    a_.mov(rcx, r11);
  }
  finish(node, result);
}

void Emitter::emit_division(const Node* node) {
  move(r11, place_of(node->input(1)));
  move(rax, place_of(node->input(0)));
  move(xmm15, rdx);
  node->rep() == Rep::Int32 ? a_.cdq() : a_.cqo();
  a_.emit(Inst::kIdIdiv, sized_like(node, r11));
  if (node->is(Op::Mod)) a_.mov(rax, rdx);
  move(rdx, xmm15);
  finish(node, rax);
}

void Emitter::emit_select(const Node* node) {
  const Label otherwise = a_.newLabel();
  const Label done = a_.newLabel();
  jump_if(node->input(2), false, otherwise);
  finish(node, place_of(node->input(0)));
  a_.jmp(done);
  a_.bind(otherwise);
  finish(node, place_of(node->input(1)));
  a_.bind(done);
}

void Emitter::emit_float(const Node* node, asmjit::InstId instruction) {
  const Xmm result = vector_result(node, node->input(1));
  move(result, place_of(node->input(0)));
  a_.emit(instruction, result, source(node->input(1)));
  finish(node, result);
}

// minsd and maxsd treat neither NaN nor the two zeros as JavaScript does.
void Emitter::emit_float_extreme(const Node* node) {
  const bool is_min = node->is(Op::FloatMin);
  const Label unordered = a_.newLabel();
  const Label equal = a_.newLabel();
  const Label done = a_.newLabel();
  move(xmm15, place_of(node->input(0)));
  const Xmm right = in_register(node->input(1), xmm14);
  a_.ucomisd(xmm15, right);
  a_.jp(unordered);
  a_.je(equal);
  a_.emit(is_min ? Inst::kIdMinsd : Inst::kIdMaxsd, xmm15, right);
  a_.jmp(done);
  a_.bind(unordered);
  a_.addsd(xmm15, right);
  a_.jmp(done);
  a_.bind(equal);
  a_.emit(is_min ? Inst::kIdOrps : Inst::kIdAndps, xmm15, right);
  a_.bind(done);
  finish(node, xmm15);
}

void Emitter::emit_float_unary(const Node* node) {
  constexpr uint64_t kSignBit = uint64_t{1} << 63;
  const Xmm result = vector_result(node);
  move(result, place_of(node->input(0)));
  if (node->is(Op::FloatNegate) || node->is(Op::FloatAbs)) {
    a_.movq(xmm14, pooled(node->is(Op::FloatAbs) ? ~kSignBit : kSignBit));
    a_.emit(node->is(Op::FloatAbs) ? Inst::kIdAndps : Inst::kIdXorps, result, xmm14);
  } else if (node->is(Op::AddToTop)) {
    a_.movq(xmm14, pooled(node->payload() << 48));
    a_.paddq(result, xmm14);
  } else if (node->is(Op::FloatSqrt)) {
    a_.sqrtsd(result, result);
  } else if (node->is(Op::FloatToSingle)) {
    a_.cvtsd2ss(result, result);
    a_.cvtss2sd(result, result);
  } else {
    a_.roundsd(result, result,
               node->is(Op::FloatNearest) ? 0
               : node->is(Op::FloatFloor) ? 1
               : node->is(Op::FloatCeil)  ? 2
                                          : 3);
  }
  finish(node, result);
}

void Emitter::emit_load(const Node* node) {
  const MemoryType type = node->access().type;
  const Mem address = address_of(node);
  if (node->rep() == Rep::Float64) {
    const Xmm result = vector_result(node);
    a_.emit(type == MemoryType::Float32 ? Inst::kIdMovss : Inst::kIdMovsd, result, address);
    if (type == MemoryType::Float32) a_.cvtss2sd(result, result);
    return finish(node, result);
  }
  const bool is_signed = type == MemoryType::Int8 || type == MemoryType::Int16;
  const Gp result = general_result(node);
  a_.emit(type >= MemoryType::Int32 ? Inst::kIdMov : is_signed ? Inst::kIdMovsx : Inst::kIdMovzx, result, address);
  finish(node, result);
}

void Emitter::emit_store(const Node* node) {
  const Node* value = node->input(1);
  const Mem address = address_of(node);
  if (node->access().type == MemoryType::Float32) {
    move(xmm15, place_of(value));
    a_.cvtsd2ss(xmm15, xmm15);
    a_.movss(address, xmm15);
  } else if (value->rep() == Rep::Float64) {
    a_.movsd(address, in_register(value, xmm15));
  } else if (const Operand place = place_of(value);
             place.isImm() && place.as<asmjit::Imm>().isInt32() && address.size() >= 4) {
    a_.emit(Inst::kIdMov, address, place);
  } else {
    const Gp whole = in_register(value, rax);
    a_.emit(Inst::kIdMov, address,
            address.size() == 1   ? Gp(whole.r8Lo())
            : address.size() == 2 ? Gp(whole.r16())
                                  : whole);
  }
}

void Emitter::emit(const Node* node) {
  if (Selection::is_condition(node)) return emit_condition(node);
  switch (node->op()) {
    case Op::Select:
      return emit_select(node);
    case Op::Guard:
      return jump_if(node->input(0), false, exit_of(node));
    case Op::CheckedAdd:
    case Op::Add:
      return emit_binary(node, Inst::kIdAdd, true);
    case Op::CheckedSub:
    case Op::Sub:
      return emit_binary(node, Inst::kIdSub, false);
    case Op::CheckedMul:
    case Op::Mul:
      return emit_binary(node, Inst::kIdImul, true);
    case Op::And:
      return emit_binary(node, Inst::kIdAnd, true);
    case Op::Or:
      return emit_binary(node, Inst::kIdOr, true);
    case Op::Xor:
      return emit_binary(node, Inst::kIdXor, true);
    case Op::Min:
      return emit_binary(node, Inst::kIdCmovg, true);
    case Op::Max:
      return emit_binary(node, Inst::kIdCmovl, true);
    case Op::Div:
    case Op::Mod:
      return emit_division(node);
    case Op::ShiftLeft:
      return emit_shift(node, Inst::kIdShl);
    case Op::ShiftRight:
      return emit_shift(node, Inst::kIdSar);
    case Op::ShiftRightLogical:
      return emit_shift(node, Inst::kIdShr);
    case Op::LeadingZeros:
      // bsr has no result for 0, which 63 ^ 31 makes 32.
      a_.emit(Inst::kIdBsr, eax, source_in_register_or_memory(node->input(0)));
      a_.mov(r11d, 63);
      a_.cmovz(eax, r11d);
      a_.xor_(eax, 31);
      return finish(node, rax);

    case Op::FloatAdd:
      return emit_float(node, Inst::kIdAddsd);
    case Op::FloatSub:
      return emit_float(node, Inst::kIdSubsd);
    case Op::FloatMul:
      return emit_float(node, Inst::kIdMulsd);
    case Op::FloatDiv:
      return emit_float(node, Inst::kIdDivsd);
    case Op::FloatMin:
    case Op::FloatMax:
      return emit_float_extreme(node);
    case Op::FloatNegate:
    case Op::FloatAbs:
    case Op::FloatSqrt:
    case Op::FloatFloor:
    case Op::FloatCeil:
    case Op::FloatTrunc:
    case Op::FloatNearest:
    case Op::AddToTop:
    case Op::FloatToSingle:
      return emit_float_unary(node);

    case Op::IntToFloat:
      // The conversion would otherwise wait for the register's old value.
      a_.xorps(vector_result(node), vector_result(node));
      a_.emit(Inst::kIdCvtsi2sd, vector_result(node), source_in_register_or_memory(node->input(0)));
      return finish(node, vector_result(node));
    case Op::FloatToInt:
    case Op::SignExtend:
      a_.emit(node->is(Op::SignExtend) ? Inst::kIdMovsxd : Inst::kIdCvttsd2si, general_result(node),
              source_in_register_or_memory(node->input(0)));
      return finish(node, general_result(node));
    case Op::ZeroExtend:
      a_.emit(Inst::kIdMov, general_result(node).r32(), source(node->input(0)));
      return finish(node, general_result(node));
    case Op::Bitcast:
      return finish(node, place_of(node->input(0)));

    case Op::Load:
      return emit_load(node);
    case Op::Store:
      return emit_store(node);
    case Op::Call:
    case Op::CallSelf:
    case Op::CallLeaf:
    case Op::CallPure:
      return emit_call(node);
    case Op::ArgumentList:
      for (uint32_t i = 0; i < node->input_count(); ++i)
        move(qword_ptr(rsp, static_cast<int32_t>(8 * i)), place_of(node->input(i)));
      [[fallthrough]];
    case Op::StackPointer:
      return finish(node, rsp);
    case Op::Parameter:
    case Op::KeepAlive:
      return;

    // These are conditions or other names for their inputs.
    case Op::Not:
    case Op::Equal:
    case Op::Less:
    case Op::Below:
    case Op::FloatEqual:
    case Op::FloatLess:
    case Op::FloatLessOrEqual:
    case Op::Truncate:
#include "jit/not_instructions.inc"
      break;
  }
  SHOAL_UNREACHABLE();
}

}  // namespace shoal::jit::quick
