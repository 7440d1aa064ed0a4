// Moves, constants, and variables in contexts and on the global object.
#include <algorithm>

#include "bytecode/generator_layout.h"
#include "interpreter/handlers.h"
#include "runtime/conversions.h"
#include "runtime/inline_cache.h"

namespace shoal::interpreter {
namespace {

SHOAL_INLINE Context* context_at(Value* registers, uint32_t depth) {
  Context* context = frame_of(registers).context();
#pragma GCC unroll 1
  for (; depth != 0; --depth) context = context->parent;
  return context;
}

template <bool kIsInsideTypeof>
SLOW_PATH(load_global_slowly) {
  DECODE(op::LdaGlobal);
  FunctionInfo* info = save_position(registers, pc);
  acc = OR_UNWIND(
      cached::load_global(rt, info, SITE(GlobalSite, site), info->name_at(instruction.name), kIsInsideTypeof));
  NEXT();
}

SLOW_PATH(store_global_slowly) {
  DECODE(op::StaGlobal);
  FunctionInfo* info = save_position(registers, pc);
  OR_UNWIND(cached::store_global(rt, info, SITE(GlobalSite, site), info->name_at(instruction.name), acc));
  NEXT();
}

SLOW_PATH(throw_for_hole) {
  DECODE(op::ThrowIfHole);
  static_cast<void>(throw_uninitialized(rt, save_position(registers, pc)->name_at(instruction.name)));
  UNWIND();
}

SLOW_PATH(convert_this_slowly) {
  DECODE(op::ConvertThis);
  record(SITE(TypeSite, types), REGISTER(receiver).type());
  REGISTER(receiver) = to_sloppy_receiver(rt, REGISTER(receiver));
  NEXT();
}

}  // namespace

#define LOAD(Name, ...)   \
  HANDLER(Name) {         \
    DECODE(op::Name);     \
    PRODUCE(__VA_ARGS__); \
  }
LOAD(LdaUndefined, Value::undefined())
LOAD(LdaNull, Value::null())
LOAD(LdaTrue, Value::boolean(true))
LOAD(LdaFalse, Value::boolean(false))
LOAD(LdaTheHole, Value::hole())
LOAD(LdaSmi, Value::int32(instruction.value))
LOAD(LdaConstant, info_of(registers)->constants[instruction.value])
LOAD(LdaContextSlot, context_at(registers, instruction.depth)->slots()[instruction.slot])
LOAD(LdaImmutableContextSlot, context_at(registers, instruction.depth)->slots()[instruction.slot])
LOAD(LdaInternalSlot, reinterpret_cast<Value*>(REGISTER(cell).cell())[instruction.word])
#undef LOAD

HANDLER(Ldar) {
  DECODE(op::Ldar);
  acc = REGISTER(source);
  NEXT();
}

HANDLER(Star) {
  DECODE(op::Star);
  REGISTER(target) = acc;
  NEXT();
}

HANDLER(Mov) {
  DECODE(op::Mov);
  REGISTER(target) = REGISTER(source);
  NEXT();
}

HANDLER(LdaGlobal) {
  DECODE(op::LdaGlobal);
  const PropertyCell* cell = SITE(GlobalSite, site).cell;
  if (cell == nullptr || cell->value.is_hole()) [[unlikely]]
    TAIL_CALL(load_global_slowly<false>);
  PRODUCE(cell->value);
}

HANDLER(LdaGlobalInsideTypeof) { TAIL_CALL(load_global_slowly<true>); }

HANDLER(StaGlobal) {
  DECODE(op::StaGlobal);
  PropertyCell* cell = SITE(GlobalSite, site).cell;
  Value value = acc;
  if (cell == nullptr || !cell->is_writable || cell->field.is_constant || cell->value.is_hole() ||
      !cell->field.type.admit(value)) [[unlikely]] {
    TAIL_CALL(store_global_slowly);
  }
  cell->value = value;
  if (value.is_cell()) rt.heap.write_barrier(cell, &cell->value);
  NEXT();
}

HANDLER(StaContextSlot) {
  DECODE(op::StaContextSlot);
  Context* context = context_at(registers, instruction.depth);
  Value& slot = context->slots()[instruction.slot] = acc;
  if (acc.is_cell()) rt.heap.write_barrier(context, &slot);
  NEXT();
}

HANDLER(PushContext) {
  DECODE(op::PushContext);
  InterpreterFrame& frame = frame_of(registers);
  frame[Register::Context] = Context::make(rt, info_of(registers)->scopes[instruction.scope], frame.context());
  NEXT();
}

HANDLER(PopContext) {
  DECODE(op::PopContext);
  frame_of(registers)[Register::Context] = context_at(registers, 1);
  NEXT();
}

HANDLER(CloneContext) {
  DECODE(op::CloneContext);
  frame_of(registers)[Register::Context] = Context::clone(rt, frame_of(registers).context());
  NEXT();
}

HANDLER(ThrowIfHole) {
  DECODE(op::ThrowIfHole);
  if (acc.is_hole()) [[unlikely]]
    TAIL_CALL(throw_for_hole);
  PRODUCE(acc);
}

HANDLER(ConvertThis) {
  DECODE(op::ConvertThis);
  const Value receiver = REGISTER(receiver);
  if (!receiver.is_object() || receiver.is_callable()) [[unlikely]]
    TAIL_CALL(convert_this_slowly);
  record(SITE(TypeSite, types), types::kPlainObject);
  NEXT();
}

HANDLER(StaInternalSlot) {
  DECODE(op::StaInternalSlot);
  Cell* cell = REGISTER(cell).cell();
  Value& word = reinterpret_cast<Value*>(cell)[instruction.word] = acc;
  if (acc.is_cell()) rt.heap.write_barrier(cell, &word);
  NEXT();
}

HANDLER(SuspendGenerator) {
  DECODE(op::SuspendGenerator);
  Cell* generator = REGISTER(generator).cell();
  Value* saved = reinterpret_cast<Value*>(generator) + bytecode::generator_word::kFirstRegister;
  std::ranges::copy(values_in(registers, instruction.registers), saved);
  rt.heap.write_barrier(generator);
  NEXT();
}

HANDLER(ResumeGenerator) {
  DECODE(op::ResumeGenerator);
  const Value* saved = reinterpret_cast<Value*>(REGISTER(generator).cell()) + bytecode::generator_word::kFirstRegister;
  std::copy_n(saved, instruction.registers.count, &REGISTER(registers.first));
  NEXT();
}

}  // namespace shoal::interpreter
