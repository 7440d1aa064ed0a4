#include "jit/adapters.h"

#include "jit/code.h"
#include "jit/function_record.h"

namespace shoal::jit {
namespace {

template <DirectEntry kEntry>
Value spread(Callable* callee, Value receiver, uint32_t count, const Value* arguments, Value /*new_target*/) {
  const auto argument = [&](uint32_t index) { return index < count ? arguments[index] : Value::undefined(); };
  return kEntry(static_cast<Function*>(callee), receiver, argument(0), argument(1), argument(2), argument(3));
}

Value call_direct(Function* callee, Value receiver, Value first, Value second, Value third, Value fourth) {
  return callee->info()->direct_entry(callee, receiver, first, second, third, fourth);
}

SHOAL_COLD Value abandon_signature(Function* callee, Value receiver, Value first, Value second, Value third,
                                   Value fourth) {
  FunctionRecord& record = FunctionRecord::of(callee->info());
  record.has_abandoned_signature = true;
  record.code->invalidate("an argument did not fit its unboxed parameter");
  return call_direct(callee, receiver, first, second, third, fourth);
}

// The three ways to pass a parameter.
struct AsValue {
  using Passed = Value;
  static bool fits(Value /*value*/) { return true; }
  static Value unbox(Value value) { return value; }
  static Value box(Value value) { return value; }
};
struct AsInt32 {
  using Passed = int32_t;
  static bool fits(Value value) { return value.is_int32(); }
  static int32_t unbox(Value value) { return value.as_int32(); }
  static Value box(int32_t number) { return Value::int32(number); }
};
struct AsFloat64 {
  using Passed = double;
  static bool fits(Value value) { return value.is_number(); }
  static double unbox(Value value) { return value.as_number(); }
  static Value box(double number) { return Value::number(number); }
};

template <typename>
using Boxed = Value;

template <typename... As>
Value direct_to_unboxed(Function* callee, Value receiver, Boxed<As>... arguments) {
  if (!(As::fits(arguments) && ...)) return abandon_signature(callee, receiver, arguments...);
  using UnboxedEntry = Value (*)(Function*, Value, typename As::Passed...);
  const auto entry = reinterpret_cast<UnboxedEntry>(const_cast<void*>(callee->info()->unboxed_entry));
  return entry(callee, receiver, As::unbox(arguments)...);
}

template <typename... As>
Value unboxed_to_direct(Function* callee, Value receiver, typename As::Passed... arguments) {
  return call_direct(callee, receiver, As::box(arguments)...);
}

// Picks the instances, a parameter at a time.
template <typename... As>
UnboxingAdapters instantiate(Signature signature) {
  if constexpr (sizeof...(As) == kDirectParameters) {
    return {spread<direct_to_unboxed<As...>>, direct_to_unboxed<As...>,
            reinterpret_cast<const void*>(unboxed_to_direct<As...>)};
  } else {
    const ir::Rep rep = signature.reps[sizeof...(As)];
    if (rep == ir::Rep::Int32) return instantiate<As..., AsInt32>(signature);
    return rep == ir::Rep::Float64 ? instantiate<As..., AsFloat64>(signature) : instantiate<As..., AsValue>(signature);
  }
}

}  // namespace

Value generic_to_direct(Callable* callee, Value receiver, uint32_t count, const Value* arguments, Value new_target) {
  return spread<call_direct>(callee, receiver, count, arguments, new_target);
}

Value direct_to_generic(Function* callee, Value receiver, Value first, Value second, Value third, Value fourth) {
  const Value arguments[kDirectParameters] = {first, second, third, fourth};
  return callee->executable->entry(callee, receiver, callee->info()->parameter_count, arguments, Value::undefined());
}

UnboxingAdapters adapters_for(Signature signature) { return instantiate<>(signature); }

}  // namespace shoal::jit
