// The table of runtime functions, with those for errors, properties and calls. The others are in the *_functions.cpp
// files, generator.cpp and module.cpp.
#include "runtime/runtime_functions.h"

#include "bytecode/runtime_functions.h"
#include "runtime/array.h"
#include "runtime/conversions.h"
#include "runtime/function_info.h"
#include "runtime/properties.h"
#include "runtime/runtime.h"

namespace shoal {

RuntimeCode code_of(bytecode::RuntimeFunction function) {
  static constexpr RuntimeCode kCode[] = {
#define RUNTIME(Name, function, ...) runtime_functions::function,
#include "bytecode/runtime_functions.def"
#undef RUNTIME
  };
  return kCode[static_cast<size_t>(function)];
}

namespace runtime_functions {
namespace {

OnRefusal on_refusal(Value is_strict) { return is_strict.is_true() ? OnRefusal::Throw : OnRefusal::ReturnFalse; }

// Calls use(arguments) with the elements of a dense array.
template <typename Use>
Result<Value> with_elements(Runtime& rt, Array* array, Use use) {
  constexpr size_t kMostOnStack = 16;
  const size_t count = array->length;
  if (count > kMaxArguments) return throw_stack_overflow(rt);
  Value on_stack[kMostOnStack];
  // Nothing allocates between making the store and filling it.
  Value* values = count <= kMostOnStack ? on_stack : ValueArray::make(rt, count)->data();
  for (uint32_t i = 0; i < array->length; ++i) {
    const Value element = dense_element(rt, array, i);
    values[i] = element.is_hole() ? Value::undefined() : element;
  }
  Result<Value> result = use(std::span<const Value>(values, count));
  gc::keep_alive(values);
  return result;
}

}  // namespace

Result<Value> throw_const_assignment(Runtime& rt, Arguments arguments) {
  return throw_type_error(rt, "Assignment to constant variable '{}'", {arguments[0].as<String>()->to_utf8(rt)});
}

Result<Value> throw_type_error_with(Runtime& rt, Arguments arguments) {
  return throw_type_error(rt, arguments[0].as<String>()->to_utf8(rt),
                          {arguments.size() > 1 ? describe(rt, arguments[1]) : ""});
}

Result<Value> throw_reference_error_with(Runtime& rt, Arguments arguments) {
  return throw_error(rt, ErrorType::ReferenceError, arguments[0].as<String>()->to_utf8(rt));
}

Result<Value> throw_called_without_new(Runtime& rt, Arguments arguments) {
  return throw_type_error(rt, "Class constructor {} cannot be invoked without 'new'",
                          {arguments[0].as<Function>()->info()->name()});
}

Result<Value> convert_to_object(Runtime& rt, Arguments arguments) { return TRY(to_object(rt, arguments[0])); }

Result<Value> to_key_of(Runtime& rt, Arguments arguments) {
  if (arguments[0].is_nullish())
    return throw_type_error(rt, "Cannot read properties of {}", {describe(rt, arguments[0])});
  return TRY(to_property_key(rt, arguments[1])).to_value(rt);
}

Result<Value> delete_keyed(Runtime& rt, Arguments arguments) {
  Object* object = TRY(to_object(rt, arguments[0]));
  const PropertyKey key = TRY(to_property_key(rt, arguments[1]));
  return Value::boolean(TRY(delete_property(rt, object, key, on_refusal(arguments[2]))));
}

Result<Value> load_from_super(Runtime& rt, Arguments arguments) {
  Object* base = TRY(to_object(rt, arguments[0]));
  return get(rt, base, TRY(to_property_key(rt, arguments[1])), arguments[2]);
}

Result<Value> store_to_super(Runtime& rt, Arguments arguments) {
  Object* base = TRY(to_object(rt, arguments[0]));
  const PropertyKey key = TRY(to_property_key(rt, arguments[1]));
  TRY(set(rt, base, key, arguments[3], arguments[2], on_refusal(arguments[4])));
  return arguments[3];
}

Result<Value> call_with_array(Runtime& rt, Arguments arguments) {
  return with_elements(rt, arguments[2].as<Array>(),
                       [&](Arguments values) { return call(rt, arguments[0], arguments[1], values); });
}

Result<Value> construct_with_array(Runtime& rt, Arguments arguments) {
  if (!is_constructor(arguments[0])) return throw_not_constructor(rt, arguments[0]);
  return with_elements(rt, arguments[2].as<Array>(), [&](Arguments values) -> Result<Value> {
    return TRY(construct(rt, arguments[0], values, arguments[1]));
  });
}

}  // namespace runtime_functions
}  // namespace shoal
