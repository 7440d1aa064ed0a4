// Jumps, tests and calls.
#include "jit/baseline/baseline_compiler.h"
#include "runtime/stand_ins.h"

namespace shoal::jit::baseline {

using bytecode::Opcode;

// The accumulator of the code that it jumps to is dead.
void BaselineCompiler::visit(const op::JumpLoop& instruction) {
  const Label header = label_at(offset_ + instruction.target);
  sub(site_field(instruction.site, offsetof(LoopSite, countdown), 4), 1);
  jns(header);
  lea(rdi, frame_field(0));
  mov(rsi, reinterpret_cast<uint64_t>(function_.instructions + offset_));
  call_function(interpreter::offer_loop);
  test(kAcc, kAcc);
  jz(header);
  jmp(epilogue_);
}

void BaselineCompiler::visit(const op::Jump& instruction) { jmp(label_at(offset_ + instruction.target)); }

void BaselineCompiler::visit(const op::Return&) {
  if (next_ < code_.instructions.size()) emit_epilogue();
}

void BaselineCompiler::count_and_jump(const op::JumpIfTrue& branch, Offset offset) {
  inc(site_field(branch.counts, offsetof(BranchSite, taken), 4));
  jmp(label_at(offset + branch.target));
}

void BaselineCompiler::count_fall_through(const op::JumpIfTrue& branch) {
  inc(site_field(branch.counts, offsetof(BranchSite, not_taken), 4));
}

// Counting takes one more jump on one of the two ways, so that is put on the rarer.
void BaselineCompiler::emit_branch(CondCode condition, const op::JumpIfTrue& instruction) {
  const BranchSite& counts = so_far<BranchSite>(instruction.counts);
  if (counts.taken <= counts.not_taken) {
    j(condition, aside([&] { count_and_jump(instruction, offset_); }));
  } else {
    const Label falls_through = newLabel();
    j(negateCond(condition), falls_through);
    count_and_jump(instruction, offset_);
    bind(falls_through);
  }
  count_fall_through(instruction);
}

void BaselineCompiler::compare_nullish() {
  mov(rcx, kAcc);
  and_(rcx, ~boxing::kUndefinedBit);
  cmp(rcx, boxing::kNull);
}

#define BRANCH(Name, comparison, condition)                                                 \
  void BaselineCompiler::visit(const op::Name& instruction) {                               \
    comparison;                                                                             \
    emit_branch(CondCode::condition, reinterpret_cast<const op::JumpIfTrue&>(instruction)); \
  }
BRANCH(JumpIfTrue, cmp(eax, boxing::kTrue), kEqual)
BRANCH(JumpIfFalse, cmp(eax, boxing::kFalse), kEqual)
BRANCH(JumpIfNull, cmp(kAcc, boxing::kNull), kEqual)
BRANCH(JumpIfNotNull, cmp(kAcc, boxing::kNull), kNotEqual)
BRANCH(JumpIfUndefined, cmp(kAcc, boxing::kUndefined), kEqual)
BRANCH(JumpIfNotUndefined, cmp(kAcc, boxing::kUndefined), kNotEqual)
BRANCH(JumpIfNullish, compare_nullish(), kEqual)
BRANCH(JumpIfNotNullish, compare_nullish(), kNotEqual)
BRANCH(JumpIfNotHole, test(kAcc, kAcc), kNotZero)
#undef BRANCH

void BaselineCompiler::visit(const op::JumpIfObject& instruction) {
  const auto& branch = reinterpret_cast<const op::JumpIfTrue&>(instruction);
  const Label is_primitive = newLabel();
  jump_unless_type(kAcc, types::kObject, is_primitive);
  count_and_jump(branch, offset_);
  bind(is_primitive);
  count_fall_through(branch);
}

void BaselineCompiler::emit_truth_branch(bool jumps_if, const op::JumpIfToBooleanTrue& instruction) {
  const auto& branch = reinterpret_cast<const op::JumpIfTrue&>(instruction);
  const Label jumps = aside([&] { count_and_jump(branch, offset_); });
  const Label falls_through = newLabel();
  const Label if_truthy = jumps_if ? jumps : falls_through;
  const Label if_falsy = jumps_if ? falls_through : jumps;
  const auto decide = [&](CondCode is_truthy) { j(jumps_if ? is_truthy : negateCond(is_truthy), jumps); };
  const Label slow = aside([&] {
    push(kAcc);
    push(kAcc);
    lea(rdi, site_field(instruction.types, 0, 8));
    mov(rsi, kAcc);
    call_function(interpreter::test_truth);
    test(al, al);
    pop(kAcc);
    pop(kAcc);
    decide(CondCode::kNotZero);
    jmp(falls_through);
  });

  const TypeSet seen = so_far<TypeSite>(instruction.types).left;
  TypeSet remaining = (seen.is_empty() ? types::kOddball | types::kPlainObject : seen) &
                      (types::kOddball | types::kObject | types::kInt32);
  if (remaining.is_empty()) jmp(slow);
  for (const TypeSet type :
       {types::kBoolean, types::kUndefined, types::kNull, types::kInt32, types::kPlainObject, types::kCallable}) {
    if (!remaining.may_be(type)) continue;
    remaining = remaining - type;
    const Label next = remaining.is_empty() ? slow : newLabel();
    jump_unless_type(kAcc, type, next);
    record(instruction.types, Side::Left, type);
    Label outcome = type.is(types::kObject) ? if_truthy : if_falsy;
    if (type == types::kBoolean || type == types::kInt32) {
      type == types::kBoolean ? test(al, 1) : test(eax, eax);
      decide(CondCode::kNotZero);
      outcome = falls_through;
    }
    if (!remaining.is_empty() || outcome.id() != falls_through.id()) jmp(outcome);
    if (!remaining.is_empty()) bind(next);
  }
  bind(falls_through);
  count_fall_through(branch);
}

void BaselineCompiler::visit(const op::JumpIfToBooleanTrue& instruction) { emit_truth_branch(true, instruction); }
void BaselineCompiler::visit(const op::JumpIfToBooleanFalse& instruction) {
  emit_truth_branch(false, reinterpret_cast<const op::JumpIfToBooleanTrue&>(instruction));
}

void BaselineCompiler::visit(const op::Switch& instruction) {
  const bytecode::JumpTable& table = code_.jump_tables[instruction.table];
  const Label has_label = newLabel();
  const Label falls_through = newLabel();
  mov(rcx, kAcc);
  jump_unless_type(kAcc, types::kInt32, aside([&] {
                     push(kAcc);
                     push(kAcc);
                     lea(rdi, site_field(instruction.types, 0, 8));
                     mov(rsi, kAcc);
                     call_function(interpreter::to_case_label);
                     mov(rcx, rax);
                     pop(kAcc);
                     pop(kAcc);
                     test(rcx, rcx);
                     jnz(has_label);
                     jmp(falls_through);
                   }));
  record(instruction.types, Side::Left, types::kInt32);
  bind(has_label);
  sub(ecx, table.first_value);
  cmp(ecx, table.targets.size());
  jae(falls_through);
  const Label entries = newLabel();
  lea(rdx, ptr(entries));
  movsxd(rcx, dword_ptr(rdx, rcx, 2));
  add(rcx, rdx);
  jmp(rcx);
  bind(entries);
  for (const Offset target : table.targets) embedLabelDelta(label_at(target), entries, 4);
  bind(falls_through);
}

void BaselineCompiler::materialize(CondCode condition) {
  set(condition, al);
  movzx(eax, al);
  or_(eax, boxing::kFalse);
}

// The test either jumps to one of its labels, or ends with flags for the condition that it returns. A branch on the
// result that follows is done in the same breath.
void BaselineCompiler::emit_test(const std::function<CondCode(Label, Label)>& test) {
  const bytecode::Instruction next(code_.instructions, next_);
  const bool fuses =
      (next.opcode() == Opcode::JumpIfTrue || next.opcode() == Opcode::JumpIfFalse) && !labels_.contains(next_);
  const bool jumps_if = next.opcode() == Opcode::JumpIfTrue;
  const Label stays = newLabel();
  const Label done = newLabel();
  const auto leave_with = [&] {
    mov(eax, Value::boolean(jumps_if).bits());
    fuses ? count_and_jump(next.as<op::JumpIfTrue>(), next.offset()) : static_cast<void>(jmp(done));
  };
  const Label leaves = aside(leave_with);
  const CondCode condition = test(jumps_if ? leaves : stays, jumps_if ? stays : leaves);
  const CondCode to_leave = jumps_if ? condition : negateCond(condition);
  const BranchSite* counts = fuses ? &so_far<BranchSite>(next.as<op::JumpIfTrue>().counts) : nullptr;
  if (fuses && counts->taken > counts->not_taken) {
    j(negateCond(to_leave), stays);
    leave_with();
  } else {
    j(to_leave, leaves);
  }
  bind(stays);
  mov(eax, Value::boolean(!jumps_if).bits());
  bind(done);
  if (!fuses) return;
  count_fall_through(next.as<op::JumpIfTrue>());
  next_ = next.next();
}

void BaselineCompiler::visit(const op::TestNull&) {
  cmp(kAcc, boxing::kNull);
  materialize(CondCode::kEqual);
}

void BaselineCompiler::visit(const op::TestUndefined&) {
  cmp(kAcc, boxing::kUndefined);
  materialize(CondCode::kEqual);
}

void BaselineCompiler::visit(const op::TestNullish&) {
  compare_nullish();
  materialize(CondCode::kEqual);
}

void BaselineCompiler::emit_call(const auto& instruction, const asmjit::Operand& receiver,
                                 const asmjit::Operand& new_target) {
  const bytecode::RegisterRange arguments = instruction.arguments;
  const CallSite& so_far = this->so_far<CallSite>(instruction.site);
  with_slow_path([&](Label slow) {
    const Label is_expected = newLabel();
    mov(rdi, slot(instruction.callee));
    cmp(rdi, site_field(instruction.site, offsetof(CallSite, target), 8));
    jne(aside([&] {
      lea(rsi, site_field(instruction.site, 0, 8));
      call_stub(Stub::ExpectCallee);
      je(is_expected);
      jmp(slow);
    }));
    // A step knows how to make the array of `Array(n)`. A site that has called anything else never will.
    const bool may_call_array = so_far.state == CallSite::State::Uninitialized ||
                                (so_far.target != nullptr && so_far.target->is<NativeFunction>() &&
                                 so_far.target->as<NativeFunction>()->known == Known::ArrayConstructor);
    if (may_call_array && arguments.count <= 1 && instruction.opcode != Opcode::CallProperty) {
      cmp(kind_of(rdi), static_cast<uint8_t>(CellKind::NativeFunction));
      je(slow);
    }
    // It also knows when to give the site a stand-in, which then is the target, so that each call takes a step.
    const auto* native = so_far.target ? so_far.target->try_as<NativeFunction>() : nullptr;
    if (instruction.opcode == Opcode::CallProperty && (arguments.count == 1 || arguments.count == 2) &&
        (so_far.state == CallSite::State::Uninitialized || (native && has_stand_in(native->known)))) {
      cmp(kind_of(rdi), static_cast<uint8_t>(CellKind::NativeFunction));
      jne(is_expected);
      movzx(ecx, byte_ptr(rdi, offsetof(NativeFunction, known)));
      sub(ecx, static_cast<uint32_t>(kFirstWithStandIn));
      cmp(ecx, static_cast<uint32_t>(kLastWithStandIn) - static_cast<uint32_t>(kFirstWithStandIn));
      jbe(slow);
    }
    bind(is_expected);
    inc(site_field(instruction.site, offsetof(CallSite, count), 4));
    save_position();
    emit(Inst::kIdMov, rsi, receiver);
    mov(edx, arguments.count);
    lea(rcx, slot(arguments.first));
    emit(Inst::kIdMov, r8, new_target);
    mov(rax, ptr(rdi, offsetof(Callable, executable)));
    call(qword_ptr(rax, offsetof(Executable, entry)));
    cmp(kAcc, boxing::kThrown);
    je(on_exception());
  });
}

// Sets the zero flag if the value in rdi is callable, and calling it changes nothing at the site in rsi.
void BaselineCompiler::emit_expect_callee_stub() {
  const Label done = newLabel();
  const Mem state = byte_ptr(rsi, offsetof(CallSite, state));
  test(rdi, kNotCellMask);
  jnz(done);
  cmp(kind_of(rdi), cell_kinds::kFirstCallable);
  jb(done);
  for (const CallSite::State final : {CallSite::State::Megamorphic, CallSite::State::Settled}) {
    cmp(state, static_cast<uint8_t>(final));
    je(done);
  }
  cmp(state, static_cast<uint8_t>(CallSite::State::OneFunction));
  jne(done);
  mov(rsi, ptr(rsi, offsetof(CallSite, target)));
  mov(rsi, ptr(rsi, offsetof(Callable, executable)));
  cmp(rsi, ptr(rdi, offsetof(Callable, executable)));
  bind(done);
  ret();
}

void BaselineCompiler::visit(const op::CallProperty& instruction) {
  emit_call(instruction, slot(instruction.receiver), asmjit::imm(boxing::kUndefined));
}

void BaselineCompiler::visit(const op::CallUndefinedReceiver& instruction) {
  emit_call(instruction, asmjit::imm(boxing::kUndefined), asmjit::imm(boxing::kUndefined));
}

void BaselineCompiler::visit(const op::Construct& instruction) {
  emit_call(instruction, slot(instruction.receiver), slot(instruction.new_target));
}

void BaselineCompiler::visit(const op::SelectConstructResult& instruction) {
  const Label is_primitive = newLabel();
  const Label done = newLabel();
  jump_unless_type(kAcc, types::kObject, is_primitive);
  jmp(done);
  bind(is_primitive);
  mov(kAcc, slot(instruction.receiver));
  bind(done);
}

}  // namespace shoal::jit::baseline
