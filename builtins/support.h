// What every built-in object's file needs: checks of receivers and arguments, and shorthand for tables.
//
// A built-in function takes the specification's steps in order. Where a fast path skips some, no program can tell.
// Section numbers are those of ECMA-262, 2025.
#pragma once

#include <algorithm>

#include "builtins/tables.h"
#include "runtime/allocation.h"
#include "runtime/conversions.h"
#include "runtime/operators.h"
#include "runtime/properties.h"
#include "runtime/runtime.h"

namespace shoal {

inline constexpr Value kUndefined = Value::undefined();
inline constexpr uint64_t kMaxSafeLength = (uint64_t{1} << 53) - 1;

// Tables

using Row = BuiltinProperty;

Result<Value> return_this(Runtime& rt, const CallInfo& info);

constexpr Row prototype_row(Intrinsic prototype) { return Row::link("prototype", prototype, kFrozen); }
constexpr Row constructor_row(Intrinsic constructor) { return Row::link("constructor", constructor); }
inline constexpr Row kSpeciesRow = Row::accessor("@@species", return_this);

constexpr BuiltinObject function_table(Intrinsic id, std::string_view name, NativeCode code, uint8_t length,
                                       Known known = Known::None) {
  return {.id = id,
          .prototype = Intrinsic::FunctionPrototype,
          .code = code,
          .name = name,
          .length = length,
          .known = known};
}

constexpr BuiltinObject constructor_table(Intrinsic id, std::string_view name, NativeCode code, uint8_t length,
                                          std::span<const Row> rows, Intrinsic parent = Intrinsic::FunctionPrototype,
                                          Known known = Known::None) {
  return {.id = id,
          .prototype = parent,
          .code = code,
          .name = name,
          .length = length,
          .is_constructor = true,
          .known = known,
          .properties = rows};
}

constexpr BuiltinObject object_table(Intrinsic id, std::span<const Row> rows,
                                     Intrinsic parent = Intrinsic::ObjectPrototype) {
  return {.id = id, .prototype = parent, .properties = rows};
}

// The intrinsic that comes `distance` places after another.
constexpr Intrinsic operator+(Intrinsic id, int distance) {
  return static_cast<Intrinsic>(static_cast<int>(id) + distance);
}

// Checks

[[nodiscard]] SHOAL_COLD Failure throw_incompatible_receiver(Runtime& rt, const CallInfo& info);
[[nodiscard]] SHOAL_COLD Failure throw_requires_new(Runtime& rt, const CallInfo& info);
// "<value> is not <what>"
[[nodiscard]] SHOAL_COLD Failure throw_is_not(Runtime& rt, Value value, std::string_view what);

// RequireInternalSlot, on the receiver.
template <typename T>
Result<T*> this_as(Runtime& rt, const CallInfo& info) {
  if (!info.receiver.is<T>()) [[unlikely]]
    return throw_incompatible_receiver(rt, info);
  return info.receiver.as<T>();
}

// thisNumberValue and its like: the receiver, unwrapped, if `is_of_type` holds of it.
Result<Value> this_primitive(Runtime& rt, const CallInfo& info, bool (Value::*is_of_type)() const);

inline Result<Value> require_callable(Runtime& rt, Value value) {
  if (!value.is_callable()) [[unlikely]]
    return throw_is_not(rt, value, "a function");
  return value;
}

inline Result<Object*> require_object(Runtime& rt, Value value) {
  if (!value.is_object()) [[unlikely]]
    return throw_is_not(rt, value, "an object");
  return value.as<Object>();
}

// Null for null.
inline Result<Object*> to_prototype(Runtime& rt, Value value) {
  if (!value.is_object() && !value.is_null()) return throw_is_not(rt, value, "an object or null");
  return value.try_as<Object>();
}

// Arguments

// ToIntegerOrInfinity, saturated beyond any length or index.
Result<int64_t> to_saturated_integer_slow(Runtime& rt, Value value);
inline Result<int64_t> to_saturated_integer(Runtime& rt, Value value) {
  if (value.is_int32()) [[likely]]
    return value.as_int32();
  return to_saturated_integer_slow(rt, value);
}

// An index from 0 to `length`, in which a negative argument counts from the end. Undefined gives `fallback`.
inline Result<uint64_t> to_relative_index(Runtime& rt, Value value, uint64_t length, uint64_t fallback = 0) {
  if (value.is_undefined()) return fallback;
  const int64_t index = TRY(to_saturated_integer(rt, value));
  return std::clamp<int64_t>(index < 0 ? index + static_cast<int64_t>(length) : index, 0, static_cast<int64_t>(length));
}

inline bool is_integral(double number) { return std::isfinite(number) && std::trunc(number) == number; }

// Reads a property of an options argument, which is undefined or an object.
Result<Value> get_option(Runtime& rt, Value options, std::string_view name);

// Which of the strings the value is, with no conversion. Undefined means the first.
Result<size_t> to_choice(Runtime& rt, Value value, std::initializer_list<std::string_view> choices);

// Results

inline Result<Value> as_value(Result<bool> result) { return Value::boolean(TRY(result)); }
inline Value object_or_null(Object* object) { return object ? Value(object) : Value::null(); }
inline String* empty_string(Runtime& rt) { return rt.names.empty.string(); }
inline PropertyKey key_named(Runtime& rt, std::string_view name) { return PropertyKey::from_text(rt, name); }
inline String* ascii_string(Runtime& rt, std::string_view text) { return make_string(rt, text); }

// Throws a RangeError if no string can be so long.
Result<FlatString*> try_allocate_string(Runtime& rt, uint64_t length, bool is_two_byte);
Result<String*> join_strings(Runtime& rt, std::initializer_list<StringView> parts);
Array* make_pair(Runtime& rt, Value first, Value second);
Array* make_array_of_keys(Runtime& rt, const KeyList& keys);
Object* make_wrapper(Runtime& rt, CellKind kind, Object* prototype, Value primitive);

// An anonymous built-in function that finds `captured` through info.callee.
NativeFunction* make_closure(Runtime& rt, NativeCode code, uint32_t length, std::initializer_list<Value> captured);

// OrdinaryCreateFromConstructor, for a constructor that must be called with `new`.
template <typename T>
Result<T*> create_from_constructor(Runtime& rt, const CallInfo& info, Intrinsic prototype) {
  if (!info.is_construct()) return throw_requires_new(rt, info);
  return allocate_object<T>(rt, TRY(prototype_from_constructor(rt, info.new_target, prototype)));
}

// ValueArray::make, inline.
SHOAL_INLINE ValueArray* allocate_values(Runtime& rt, uint32_t capacity) {
  auto* store = allocate_cell<ValueArray>(rt, 0, sizeof(ValueArray) + capacity * sizeof(Value));
  store->capacity = capacity;
  return store;
}

// A cell that no program sees, with holes in its fields.
template <typename T>
T* make_cell(Runtime& rt, CellKind kind = CellKind::Record, size_t bytes = sizeof(T)) {
  return static_cast<T*>(rt.heap.allocate(static_cast<uint8_t>(kind), 0, bytes));
}

}  // namespace shoal
