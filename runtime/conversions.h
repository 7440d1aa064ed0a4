// Type conversion (ECMA-262 7.1).
#pragma once

#include "bytecode/opcodes.h"
#include "runtime/object.h"

namespace shoal {

struct BigInt;

enum class PreferredType : uint8_t { Default, Number, String };

bool to_boolean_slow(Value value);
inline bool to_boolean(Value value) {
  return value.is_number() || value.is_cell() ? to_boolean_slow(value) : value.is_true();
}

Result<double> to_number_slow(Runtime& rt, Value value);
inline Result<double> to_number(Runtime& rt, Value value) {
  if (value.is_number()) [[likely]]
    return value.as_number();
  return to_number_slow(rt, value);
}

Result<String*> to_string_slow(Runtime& rt, Value value);
inline Result<String*> to_string(Runtime& rt, Value value) {
  if (value.is_string()) [[likely]]
    return value.as<String>();
  return to_string_slow(rt, value);
}

Result<Object*> to_object_slow(Runtime& rt, Value value);
inline Result<Object*> to_object(Runtime& rt, Value value) {
  if (value.is_object()) [[likely]]
    return value.as<Object>();
  return to_object_slow(rt, value);
}

Result<PropertyKey> to_property_key_slow(Runtime& rt, Value value);
inline Result<PropertyKey> to_property_key(Runtime& rt, Value value) {
  if (value.is_string()) [[likely]]
    return PropertyKey::from_string(rt, value.as<String>());
  return to_property_key_slow(rt, value);
}

Result<Value> to_primitive(Runtime& rt, Value value, PreferredType preferred = PreferredType::Default);
Result<Value> ordinary_to_primitive(Runtime& rt, Object* object, PreferredType preferred);
Result<Value> to_numeric(Runtime& rt, Value value);
Result<BigInt*> to_bigint(Runtime& rt, Value value);
Result<int32_t> to_int32(Runtime& rt, Value value);
Result<uint32_t> to_uint32(Runtime& rt, Value value);
Result<double> to_integer_or_infinity(Runtime& rt, Value value);
Result<uint64_t> to_length(Runtime& rt, Value value);
Result<uint64_t> to_index(Runtime& rt, Value value);

// A sloppy function's `this`: the global object for null and undefined, a wrapper for other primitives.
Object* to_sloppy_receiver(Runtime& rt, Value value);

String* number_to_string(Runtime& rt, double number);
double string_to_number(Runtime& rt, String* string);

bytecode::TypeName type_name_of(Value value);
String* type_of(Runtime& rt, Value value);

}  // namespace shoal
