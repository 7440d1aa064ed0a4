// Calls, `new`, and the instructions that allocate.
#include "interpreter/handlers.h"
#include "runtime/array.h"
#include "runtime/inline_cache.h"
#include "runtime/operators.h"
#include "runtime/runtime_functions.h"
#include "runtime/stand_ins.h"

namespace shoal::interpreter {
namespace {

SHOAL_INLINE void note_callee(Runtime& rt, Value* registers, CallSite& site, Value callee) {
  site.count += site.count != UINT32_MAX;
  if (!is_expected(site, callee)) [[unlikely]]
    site.record(rt, info_of(registers), callee.as<Callable>());
}

// `Array()` and `Array(n)`, also with `new`, learn what kind of elements to start with, as literals do. Null for any
// other call.
[[gnu::noinline]] Array* try_to_create_array(Runtime& rt, Value* registers, CallSite& site, Value callee,
                                             std::span<const Value> arguments) {
  const Value length = arguments.empty() ? Value::int32(0) : arguments[0];
  const auto* native = callee.as<NativeFunction>();
  if (native->known != Known::ArrayConstructor || native->executable->realm != info_of(registers)->realm ||
      site.state != CallSite::State::OneTarget || !length.is_int32() ||
      static_cast<uint32_t>(length.as_int32()) > kMaxDenseLength) {
    return nullptr;
  }
  return cached::create_array_of_length(rt, site, length.as_int32());
}

template <typename Op>
SLOW_PATH(throw_for_callee) {
  DECODE(Op);
  static_cast<void>(throw_not_callable(rt, REGISTER(callee)));
  UNWIND();
}

SLOW_PATH(create_this_slowly) {
  DECODE(op::CreateThis);
  PRODUCE(OR_UNWIND(cached::create_this(rt, save_position(registers, pc), SITE(ConstructSite, site), REGISTER(callee),
                                        REGISTER(new_target))));
}

}  // namespace

#define CALL(Name, receiver, new_target, may_create_array)                                                            \
  HANDLER(Name) {                                                                                                     \
    DECODE(op::Name);                                                                                                 \
    frame_of(registers).pc = pc;                                                                                      \
    CallSite& site = SITE(CallSite, site);                                                                            \
    if (!REGISTER(callee).is_callable()) [[unlikely]]                                                                 \
      TAIL_CALL(throw_for_callee<op::Name>);                                                                          \
    note_callee(rt, registers, site, REGISTER(callee));                                                               \
    auto* callee = REGISTER(callee).as<Callable>();                                                                   \
    const std::span<Value> arguments = values_in(registers, instruction.arguments);                                   \
    if (callee->is<NativeFunction>() && arguments.size() <= 1 && (may_create_array)) [[unlikely]] {                   \
      if (Array* array = try_to_create_array(rt, registers, site, callee, arguments)) PRODUCE(array);                 \
    }                                                                                                                 \
    if (std::is_same_v<op::Name, op::CallProperty> && callee->is<NativeFunction>() &&                                 \
        has_stand_in(callee->as<NativeFunction>()->known)) [[unlikely]]                                               \
      acc = call_method_or_stand_in(rt, info_of(registers), site, callee->as<NativeFunction>(), receiver, arguments); \
    else                                                                                                              \
      acc = callee->executable->entry(callee, receiver, arguments.size(), arguments.data(), new_target);              \
    if (acc.is_thrown()) [[unlikely]]                                                                                 \
      UNWIND();                                                                                                       \
    PRODUCE(acc);                                                                                                     \
  }
CALL(CallProperty, REGISTER(receiver), Value::undefined(), false)
CALL(CallUndefinedReceiver, Value::undefined(), Value::undefined(), true)
CALL(Construct, REGISTER(receiver), REGISTER(new_target), REGISTER(new_target) == REGISTER(callee))
#undef CALL

HANDLER(CreateThis) {
  DECODE(op::CreateThis);
  const ConstructSite& site = SITE(ConstructSite, site);
  const Value callee = REGISTER(callee);
  if (REGISTER(new_target) != site.new_target || !site.prototype_unchanged->holds() || !callee.is<Function>() ||
      !callee.as<Function>()->info()->is_base_constructor()) [[unlikely]] {
    TAIL_CALL(create_this_slowly);
  }
  PRODUCE(make_object(rt, site.initial_shape));
}

HANDLER(SelectConstructResult) {
  DECODE(op::SelectConstructResult);
  if (!acc.is_object()) acc = REGISTER(receiver);
  PRODUCE(acc);
}

HANDLER(TestInstanceOf) {
  DECODE(op::TestInstanceOf);
  frame_of(registers).pc = pc;
  if (acc.is_callable()) note_callee(rt, registers, SITE(CallSite, site), acc);
  PRODUCE_TEST(OR_UNWIND(instance_of(rt, REGISTER(left), acc)));
}

HANDLER(CallRuntime) {
  DECODE(op::CallRuntime);
  frame_of(registers).pc = pc;
  PRODUCE(OR_UNWIND(code_of(instruction.function)(rt, values_in(registers, instruction.arguments))));
}

HANDLER(CreateClosure) {
  DECODE(op::CreateClosure);
  PRODUCE(Function::make(rt, info_of(registers)->functions[instruction.function], frame_of(registers).context()));
}

HANDLER(CreateObjectLiteral) {
  DECODE(op::CreateObjectLiteral);
  PRODUCE(cached::create_object_literal(rt, save_position(registers, pc), SITE(LiteralSite, site),
                                        instruction.first_name, values_in(registers, instruction.values),
                                        instruction.capacity));
}

HANDLER(CreateArrayLiteral) {
  DECODE(op::CreateArrayLiteral);
  PRODUCE(cached::create_array_literal(rt, info_of(registers), SITE(LiteralSite, site),
                                       values_in(registers, instruction.values)));
}

}  // namespace shoal::interpreter
