// Type tests, arithmetic and comparisons.
#include "jit/baseline/baseline_compiler.h"

namespace shoal::jit::baseline {

using enum BinaryOperator;

// The left operand is in rcx or the accumulator, and the right one is the accumulator or an immediate.
struct BaselineCompiler::Operands {
  Gpq value(Side side) const { return side == Side::Left && !immediate ? rcx : kAcc; }

  // A site that has not run may yet see any number.
  bool may_see(Side side, TypeSet type) const {
    if (side == Side::Right && immediate) return type.may_be(types::kInt32);
    return seen.left.is_empty() || (side == Side::Left    ? seen.left
                                    : side == Side::Right ? seen.right
                                                          : seen.result)
                                       .may_be(type);
  }
  bool may_both_be(TypeSet type) const { return may_see(Side::Left, type) && may_see(Side::Right, type); }
  bool may_see_doubles() const {
    return may_both_be(types::kNumber) &&
           (may_see(Side::Left, types::kDouble) || may_see(Side::Right, types::kDouble) ||
            may_see(Side::Result, types::kDouble));
  }

  bytecode::operand::TypeSite site;
  TypeSite seen;
  std::optional<int32_t> immediate;
};

// Feedback only grows, so what it has now it will always have.
void BaselineCompiler::record(bytecode::operand::TypeSite site, Side side, TypeSet type) {
  const TypeSite& seen = so_far<TypeSite>(site);
  if (type.is(side == Side::Left ? seen.left : side == Side::Right ? seen.right : seen.result)) return;
  const bool is_high = type.bits > UINT8_MAX;
  or_(site_field(site, static_cast<size_t>(side) * sizeof(TypeSet) + is_high, 1), is_high ? type.bits >> 8 : type.bits);
}

// For a single type, or kObject. Uses r10.
void BaselineCompiler::jump_unless_type(const Gpq& value, TypeSet type, Label otherwise) {
  if (type.is(types::kNumber)) {
    cmp(value, kInt32Tag);
    type == types::kInt32 ? jb(otherwise) : jae(otherwise);
    if (type == types::kInt32) return;
    test(value, kInt32Tag);
    jz(otherwise);
  } else if (type == types::kBoolean) {
    lea(r10, ptr(value, -static_cast<int32_t>(boxing::kFalse)));
    cmp(r10, 1);
    ja(otherwise);
  } else if (type.is(types::kNullish)) {
    cmp(value, type == types::kNull ? boxing::kNull : boxing::kUndefined);
    jne(otherwise);
  } else {
    test(value, kNotCellMask);
    jnz(otherwise);
    if (type == types::kPlainObject) {
      movzx(r10d, kind_of(value));
      sub(r10d, cell_kinds::kFirstObject);
      cmp(r10d, cell_kinds::kFirstCallable - cell_kinds::kFirstObject);
      jae(otherwise);
    } else if (type.is(types::kObject)) {
      cmp(kind_of(value), type == types::kObject ? cell_kinds::kFirstObject : cell_kinds::kFirstCallable);
      jb(otherwise);
    } else {
      cmp(dword_ptr(value), type == types::kString   ? kStringShape
                            : type == types::kSymbol ? kSymbolShape
                                                     : kBigIntShape);
      jne(otherwise);
    }
  }
}

void BaselineCompiler::jump_unless_among(const Gpq& value, TypeSet types, Label otherwise) {
  const Label matches = newLabel();
  for (uint16_t rest = types.bits; rest != 0;) {
    const TypeSet type{static_cast<uint16_t>(rest & -rest)};
    rest -= type.bits;
    const Label next = rest == 0 ? otherwise : newLabel();
    jump_unless_type(value, type, next);
    if (rest == 0) break;
    jmp(matches);
    bind(next);
  }
  bind(matches);
}

void BaselineCompiler::jump_unless_int32s(const Operands& operands, Label otherwise) {
  jump_unless_type(kAcc, types::kInt32, otherwise);
  if (!operands.immediate) jump_unless_type(rcx, types::kInt32, otherwise);
  record(operands.site, Side::Left, types::kInt32);
  if (!operands.immediate) record(operands.site, Side::Right, types::kInt32);
}

void BaselineCompiler::load_double(const Operands& operands, Side side, const Xmm& target, Label slow) {
  if (side == Side::Right && operands.immediate) {
    mov(rdx, std::bit_cast<uint64_t>(static_cast<double>(*operands.immediate)));
    movq(target, rdx);
    return;
  }
  const Gpq value = operands.value(side);
  const Label done = newLabel();
  cmp(value, kInt32Tag);
  jae(aside([&] {
    record(operands.site, side, types::kInt32);
    xorps(target, target);
    cvtsi2sd(target, value.r32());
    jmp(done);
  }));
  test(value, kInt32Tag);
  jz(slow);
  record(operands.site, side, types::kDouble);
  lea(rdx, ptr(value, kInt32Tag));
  movq(target, rdx);
  bind(done);
}

// ToInt32, in the low half of target.
void BaselineCompiler::load_truncated(const Operands& operands, Side side, const Gpq& target, Label slow) {
  const Gpq value = operands.value(side);
  const Label done = newLabel();
  const auto truncate = [&] {
    test(value, kInt32Tag);
    jz(slow);
    record(operands.site, side, types::kDouble);
    lea(target, ptr(value, kInt32Tag));
    movq(xmm0, target);
    cvttsd2si(target, xmm0);
    // A double out of range gives the least int64, the only one that overflows here.
    cmp(target, 1);
    jno(done);
    jmp(slow);
  };
  jump_unless_type(value, types::kInt32, operands.may_see(side, types::kDouble) ? aside(truncate) : slow);
  record(operands.site, side, types::kInt32);
  mov(target.r32(), value.r32());
  bind(done);
}

void BaselineCompiler::box_double(const Xmm& source) {
  movq(kAcc, source);
  sub(kAcc, kInt32Tag);
}

// Leaves the result in edx. Fails on overflow, and wherever the result may be negative zero or a fraction.
void BaselineCompiler::emit_int32_arithmetic(BinaryOperator kind, const Operands& operands, Label fails) {
  const Gpd left = operands.value(Side::Left).r32();
  const asmjit::Operand right =
      operands.immediate ? asmjit::Operand(asmjit::imm(*operands.immediate)) : asmjit::Operand(eax);
  if (kind == Div || kind == Mod) {
    emit(Inst::kIdMov, esi, right);
    test(left, left);
    js(fails);
    test(esi, esi);
    jle(fails);
    mov(rdi, kAcc);
    mov(eax, left);
    xor_(edx, edx);
    div(edx, eax, esi);
    xchg(rdi, kAcc);
    if (kind == Mod) return;
    test(edx, edx);
    jnz(fails);
    mov(edx, edi);
    return;
  }
  mov(edx, left);
  kind == Mul&& operands.immediate ? emit(Inst::kIdImul, edx, edx, right)
                                   : emit(kind == Add   ? Inst::kIdAdd
                                          : kind == Sub ? Inst::kIdSub
                                                        : Inst::kIdImul,
                                          edx, right);
  jo(fails);
  if (kind != Mul || operands.immediate > 0) return;
  const Label done = newLabel();
  test(edx, edx);
  jz(aside([&] {
    mov(esi, left);
    emit(Inst::kIdOr, esi, right);
    js(fails);
    jmp(done);
  }));
  bind(done);
}

void BaselineCompiler::emit_arithmetic(BinaryOperator kind, const Operands& operands) {
  if (kind >= BitwiseAnd) return emit_bitwise(kind, operands);
  const bool has_int32_path = operands.may_both_be(types::kInt32);
  const bool has_double_path = kind != Mod && operands.may_see_doubles();
  if (!has_int32_path && !has_double_path) return step();

  with_slow_path([&](Label slow) {
    const auto operate_on_doubles = [&] {
      load_double(operands, Side::Left, xmm0, slow);
      load_double(operands, Side::Right, xmm1, slow);
      emit(kind == Add   ? Inst::kIdAddsd
           : kind == Sub ? Inst::kIdSubsd
           : kind == Mul ? Inst::kIdMulsd
                         : Inst::kIdDivsd,
           xmm0, xmm1);
      record(operands.site, Side::Result, types::kDouble);
      box_double(xmm0);
    };
    if (!has_int32_path) return operate_on_doubles();
    const Label done = newLabel();
    const Label doubles = !has_double_path ? slow : aside([&] {
      operate_on_doubles();
      jmp(done);
    });
    jump_unless_int32s(operands, doubles);
    // A division with a negative operand may still give an int32.
    emit_int32_arithmetic(kind, operands, kind == Div && !operands.seen.result.may_be(types::kDouble) ? slow : doubles);
    record(operands.site, Side::Result, types::kInt32);
    lea(kAcc, ptr(rdx, kInt32Tag));
    bind(done);
  });
}

void BaselineCompiler::emit_bitwise(BinaryOperator kind, const Operands& operands) {
  constexpr Inst::Id kInstructions[] = {Inst::kIdAnd, Inst::kIdOr,  Inst::kIdXor,
                                        Inst::kIdShl, Inst::kIdSar, Inst::kIdShr};
  const Inst::Id instruction = kInstructions[static_cast<int>(kind) - static_cast<int>(BitwiseAnd)];
  const bool is_shift = kind >= ShiftLeft;
  with_slow_path([&](Label slow) {
    load_truncated(operands, Side::Left, rdx, slow);
    if (operands.immediate) {
      emit(instruction, edx, asmjit::imm(is_shift ? *operands.immediate & 31 : *operands.immediate));
    } else {
      load_truncated(operands, Side::Right, rcx, slow);
      is_shift ? emit(instruction, edx, cl) : emit(instruction, edx, ecx);
    }
    const Label done = newLabel();
    // A shift by zero leaves the upper half as it was.
    if (is_shift) mov(edx, edx);
    if (kind == ShiftRightLogical) {
      test(edx, edx);
      js(aside([&] {
        record(operands.site, Side::Result, types::kDouble);
        xorps(xmm0, xmm0);
        cvtsi2sd(xmm0, rdx);
        box_double(xmm0);
        jmp(done);
      }));
    }
    record(operands.site, Side::Result, types::kInt32);
    lea(kAcc, ptr(rdx, kInt32Tag));
    bind(done);
  });
}

#define WITH_IMMEDIATE(Name, kind, right)                                                            \
  void BaselineCompiler::visit(const op::Name& instruction) {                                        \
    emit_arithmetic(kind, {instruction.types, so_far<TypeSite>(instruction.types), int32_t{right}}); \
  }
#define BINARY(Name)                                                                     \
  void BaselineCompiler::visit(const op::Name& instruction) {                            \
    mov(rcx, slot(instruction.left));                                                    \
    emit_arithmetic(Name, {instruction.types, so_far<TypeSite>(instruction.types), {}}); \
  }                                                                                      \
  WITH_IMMEDIATE(Name##Smi, Name, instruction.right)
BINARY(Add)
BINARY(Sub)
BINARY(Mul)
BINARY(Div)
BINARY(Mod)
BINARY(BitwiseAnd)
BINARY(BitwiseOr)
BINARY(BitwiseXor)
BINARY(ShiftLeft)
BINARY(ShiftRight)
BINARY(ShiftRightLogical)
WITH_IMMEDIATE(Inc, Add, 1)
WITH_IMMEDIATE(Dec, Sub, 1)
WITH_IMMEDIATE(Negate, Mul, -1)
WITH_IMMEDIATE(BitwiseNot, BitwiseXor, -1)
#undef BINARY
#undef WITH_IMMEDIATE

// An unordered comparison sets the carry and zero flags, so it fails `above` and `above or equal`.
void BaselineCompiler::compare_doubles(CondCode condition, const Operands& operands, Label if_true, Label if_false,
                                       Label slow) {
  load_double(operands, Side::Left, xmm0, slow);
  load_double(operands, Side::Right, xmm1, slow);
  condition == CondCode::kL || condition == CondCode::kLE ? ucomisd(xmm1, xmm0) : ucomisd(xmm0, xmm1);
  if (condition == CondCode::kEqual) jp(if_false);
  j(condition == CondCode::kEqual                            ? condition
    : condition == CondCode::kL || condition == CondCode::kG ? CondCode::kA
                                                             : CondCode::kAE,
    if_true);
  jmp(if_false);
}

void BaselineCompiler::emit_comparison(CondCode condition, const op::TestEqual& instruction) {
  const Operands operands{instruction.types, so_far<TypeSite>(instruction.types), {}};
  // The types whose values are equal only if their bits are.
  const TypeSet by_identity = instruction.opcode == bytecode::Opcode::TestEqualStrict
                                  ? types::kObject | types::kOddball | types::kSymbol
                              : condition == CondCode::kEqual ? types::kObject
                                                              : types::kNone;
  emit_test([&](Label if_true, Label if_false) {
    Label otherwise = aside([&] {
      step();
      cmp(eax, boxing::kTrue);
      je(if_true);
      jmp(if_false);
    });
    // Each path leaves what it does not handle to the one before it. The last is in line.
    std::function<void()> path;
    const auto add_path = [&](std::function<void()> next) {
      if (path) {
        otherwise = aside([&] {
          path();
          j(condition, if_true);
          jmp(if_false);
        });
      }
      path = std::move(next);
    };
    if (operands.may_both_be(types::kNumber) &&
        (operands.may_see(Side::Left, types::kDouble) || operands.may_see(Side::Right, types::kDouble))) {
      add_path([&] { compare_doubles(condition, operands, if_true, if_false, otherwise); });
    }
    if (condition == CondCode::kEqual && (operands.seen.left & operands.seen.right).may_be(types::kString)) {
      add_path([&] {
        jump_unless_type(rcx, types::kString, otherwise);
        jump_unless_type(kAcc, types::kString, otherwise);
        mov(edx, ptr(rcx, offsetof(String, flags)));
        and_(edx, ptr(kAcc, offsetof(String, flags)));
        test(edx, String::kInterned);
        jz(otherwise);
        cmp(rcx, kAcc);
      });
    }
    if (operands.seen.left.may_be(by_identity) && operands.seen.right.may_be(by_identity)) {
      add_path([&] {
        jump_unless_among(rcx, operands.seen.left & by_identity, otherwise);
        jump_unless_among(kAcc, operands.seen.right & by_identity, otherwise);
        cmp(rcx, kAcc);
      });
    }
    if (operands.may_both_be(types::kInt32) || !path) {
      add_path([&] {
        jump_unless_int32s(operands, otherwise);
        cmp(ecx, eax);
      });
    }
    mov(rcx, slot(instruction.left));
    path();
    return condition;
  });
}

#define COMPARISON(Name, condition)                                                            \
  void BaselineCompiler::visit(const op::Name& instruction) {                                  \
    emit_comparison(CondCode::condition, reinterpret_cast<const op::TestEqual&>(instruction)); \
  }
COMPARISON(TestEqual, kEqual)
COMPARISON(TestEqualStrict, kEqual)
COMPARISON(TestLessThan, kL)
COMPARISON(TestGreaterThan, kG)
COMPARISON(TestLessThanOrEqual, kLE)
COMPARISON(TestGreaterThanOrEqual, kGE)
#undef COMPARISON

// For a conversion that leaves values of these types as they are.
void BaselineCompiler::emit_identity(const op::ToNumber& instruction, TypeSet unchanged) {
  const TypeSet seen = so_far<TypeSite>(instruction.types).left & unchanged;
  const TypeSet expected = !seen.is_empty() ? seen : unchanged & (types::kInt32 | types::kString);
  with_slow_path([&](Label slow) {
    jump_unless_among(kAcc, expected, slow);
    record(instruction.types, Side::Left, expected);
  });
}

#define CONVERSION(Name, unchanged)                                               \
  void BaselineCompiler::visit(const op::Name& instruction) {                     \
    emit_identity(reinterpret_cast<const op::ToNumber&>(instruction), unchanged); \
  }
CONVERSION(ToNumber, types::kNumber)
CONVERSION(ToNumeric, types::kNumber)
CONVERSION(ToString, types::kString)
CONVERSION(ToPropertyKey, types::kString)
#undef CONVERSION

void BaselineCompiler::visit(const op::LogicalNot& instruction) {
  with_slow_path([&](Label slow) {
    jump_unless_type(kAcc, types::kBoolean, slow);
    record(instruction.types, Side::Left, types::kBoolean);
    xor_(eax, boxing::kTrue ^ boxing::kFalse);
  });
}

}  // namespace shoal::jit::baseline
