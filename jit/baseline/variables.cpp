// Moves, constants and variables, and the instructions that have no fast path.
#include "jit/baseline/baseline_compiler.h"

namespace shoal::jit::baseline {

#define ONLY_A_STEP(Name) \
  void BaselineCompiler::visit(const op::Name&) { step(); }
ONLY_A_STEP(LdaGlobalInsideTypeof)
ONLY_A_STEP(PushContext)
ONLY_A_STEP(CloneContext)
ONLY_A_STEP(DefineKeyedProperty)
ONLY_A_STEP(LdaNamedPropertyFromSuper)
ONLY_A_STEP(LdaPrototype)
ONLY_A_STEP(Exp)
ONLY_A_STEP(ExpSmi)
ONLY_A_STEP(TypeOf)
ONLY_A_STEP(TestInstanceOf)
ONLY_A_STEP(TestIn)
ONLY_A_STEP(TestTypeOf)
ONLY_A_STEP(TestArrayIterable)
ONLY_A_STEP(Throw)
ONLY_A_STEP(ReThrow)
ONLY_A_STEP(CreateThis)
ONLY_A_STEP(CallRuntime)
ONLY_A_STEP(CreateClosure)
ONLY_A_STEP(CreateObjectLiteral)
ONLY_A_STEP(CreateArrayLiteral)
ONLY_A_STEP(SuspendGenerator)
ONLY_A_STEP(ResumeGenerator)
#undef ONLY_A_STEP

void BaselineCompiler::visit(const op::LdaUndefined&) { mov(eax, boxing::kUndefined); }
void BaselineCompiler::visit(const op::LdaNull&) { mov(eax, boxing::kNull); }
void BaselineCompiler::visit(const op::LdaTrue&) { mov(eax, boxing::kTrue); }
void BaselineCompiler::visit(const op::LdaFalse&) { mov(eax, boxing::kFalse); }
void BaselineCompiler::visit(const op::LdaTheHole&) { xor_(eax, eax); }
void BaselineCompiler::visit(const op::Ldar& instruction) { mov(kAcc, slot(instruction.source)); }
void BaselineCompiler::visit(const op::Star& instruction) { mov(slot(instruction.target), kAcc); }

void BaselineCompiler::visit(const op::LdaSmi& instruction) {
  const int32_t value = instruction.value;
  value >= 0 ? lea(kAcc, ptr(kInt32Tag, value)) : mov(kAcc, Value::int32(value).bits());
}

// The constants follow the feedback, in one block.
void BaselineCompiler::visit(const op::LdaConstant& instruction) {
  const auto* constant = reinterpret_cast<const uint64_t*>(function_.constants + instruction.value);
  mov(kAcc, ptr(kFeedback, static_cast<int32_t>((constant - function_.feedback) * sizeof(Value))));
}

void BaselineCompiler::visit(const op::Mov& instruction) {
  mov(rcx, slot(instruction.source));
  mov(slot(instruction.target), rcx);
}

void BaselineCompiler::visit(const op::LdaGlobal& instruction) {
  with_slow_path([&](Label slow) {
    mov(rcx, site_field(instruction.site, offsetof(GlobalSite, cell), 8));
    test(rcx, rcx);
    jz(slow);
    mov(rcx, ptr(rcx, offsetof(PropertyCell, value)));
    test(rcx, rcx);
    jz(slow);
    mov(kAcc, rcx);
  });
}

void BaselineCompiler::visit(const op::StaGlobal& instruction) {
  const PropertyCell* cell = so_far<GlobalSite>(instruction.site).cell;
  const Mem value = qword_ptr(rcx, offsetof(PropertyCell, value));
  with_slow_path([&](Label slow) {
    mov(rcx, site_field(instruction.site, offsetof(GlobalSite, cell), 8));
    test(rcx, rcx);
    jz(slow);
    cmp(value, boxing::kHole);
    je(slow);
    cmp(byte_ptr(rcx, offsetof(PropertyCell, is_writable)), 0);
    je(slow);
    cmp(byte_ptr(rcx, offsetof(PropertyCell, field) + offsetof(Field, is_constant)), 0);
    jne(slow);
    admit(ptr(rcx, offsetof(PropertyCell, field) + offsetof(Field, type)),
          cell != nullptr ? cell->field.type : FieldType(), slow);
    mov(value, r8);
    write_barrier(rcx, value);
  });
}

// Leaves the context in rcx.
Mem BaselineCompiler::context_slot(uint32_t depth, uint32_t index) {
  mov(rcx, slot(Register::Context));
  for (; depth != 0; --depth) mov(rcx, ptr(rcx, offsetof(Context, parent)));
  return qword_ptr(rcx, static_cast<int32_t>(sizeof(Context) + index * sizeof(Value)));
}

void BaselineCompiler::visit(const op::LdaContextSlot& instruction) {
  mov(kAcc, context_slot(instruction.depth, instruction.slot));
}
void BaselineCompiler::visit(const op::LdaImmutableContextSlot& instruction) {
  mov(kAcc, context_slot(instruction.depth, instruction.slot));
}

void BaselineCompiler::visit(const op::StaContextSlot& instruction) {
  const Mem field = context_slot(instruction.depth, instruction.slot);
  mov(field, kAcc);
  write_barrier(rcx, field);
}

void BaselineCompiler::visit(const op::PopContext&) {
  context_slot(1, 0);
  mov(slot(Register::Context), rcx);
}

void BaselineCompiler::visit(const op::ThrowIfHole&) {
  with_slow_path([&](Label slow) {
    test(kAcc, kAcc);
    jz(slow);
  });
}

void BaselineCompiler::visit(const op::ConvertThis& instruction) {
  with_slow_path([&](Label slow) {
    mov(rcx, slot(instruction.receiver));
    jump_unless_type(rcx, types::kPlainObject, slow);
    record(instruction.types, Side::Left, types::kPlainObject);
  });
}

void BaselineCompiler::visit(const op::LdaInternalSlot& instruction) {
  mov(rcx, slot(instruction.cell));
  mov(kAcc, ptr(rcx, static_cast<int32_t>(instruction.word * sizeof(Value))));
}

void BaselineCompiler::visit(const op::StaInternalSlot& instruction) {
  const Mem field = qword_ptr(rcx, static_cast<int32_t>(instruction.word * sizeof(Value)));
  mov(rcx, slot(instruction.cell));
  mov(field, kAcc);
  write_barrier(rcx, field);
}

}  // namespace shoal::jit::baseline
