// Making arrays, and working on dense ones directly.
#pragma once

#include "runtime/runtime.h"

namespace shoal {

// The longest array that starts out dense.
inline constexpr uint32_t kMaxDenseLength = 1U << 27;

// Empty, with room for `capacity` elements.
Array* make_array(Runtime& rt, ElementsKind kind = ElementsKind::PackedInt32, uint32_t capacity = 0);
// Of the narrowest kind that fits.
Array* make_array(Runtime& rt, std::span<const Value> values);
// The same with a given shape, whose kind must fit.
Array* make_array(Runtime& rt, Shape* shape, uint32_t capacity);
Array* make_array(Runtime& rt, Shape* shape, std::span<const Value> values);
// The join of `kind` with what the values need.
inline ElementsKind kind_for(std::span<const Value> values, ElementsKind kind) {
  for (const Value value : values) kind = value.is_hole() ? holey(kind) : join(kind, packed_kind_for(value));
  return kind;
}
// The arguments past the first few. Its kind is always PackedValues, so compiled code knows its shape.
Array* make_rest_array(Runtime& rt, std::span<const Value> arguments, uint32_t skipped);
// ArrayCreate: all holes. Null means the realm's Array.prototype.
Result<Array*> make_array_of_length(Runtime& rt, uint64_t length, Object* prototype = nullptr);

// The value as an array whose elements may be read and written directly, or null. Such an array is dense and
// extensible, its length is writable, and its prototypes have no elements. Running JavaScript can change that.
Array* as_fast_array_slow(Runtime& rt, Array* array);
inline Array* as_fast_array(Runtime& rt, Value value) {
  auto* array = value.try_as<Array>();
  if (!array) return nullptr;
  const Shape* shape = rt.shape_of(array);
  if (!is_dense(shape->elements_kind) || shape->is_prototype) return nullptr;
  const bool is_plain = shape->prototype == rt.intrinsic(Intrinsic::ArrayPrototype);
  return is_plain && rt.is_intact(Protector::NoIndexedPrototypes) ? array : as_fast_array_slow(rt, array);
}

// These take a dense array.
inline ElementsKind elements_kind(Runtime& rt, Object* object) { return rt.shape_of(object)->elements_kind; }
// The hole if there is no such element.
Value dense_element(Runtime& rt, Array* array, uint32_t index);
// Widens the kind, the capacity and the length as needed.
void set_dense_element(Runtime& rt, Array* array, uint32_t index, Value value);
void push_dense_element(Runtime& rt, Array* array, Value value);
void set_dense_length(Runtime& rt, Array* array, uint32_t length);
void reserve_elements(Runtime& rt, Array* array, uint32_t capacity);
void change_dense_kind(Runtime& rt, Array* array, ElementsKind from, ElementsKind to);
// Changes the kind to its join with `kind`.
inline void widen_elements(Runtime& rt, Array* array, ElementsKind kind) {
  const ElementsKind from = elements_kind(rt, array);
  if (const ElementsKind to = join(from, kind); to != from) [[unlikely]]
    change_dense_kind(rt, array, from, to);
}

// IsArray, which sees through proxies.
Result<bool> is_array(Runtime& rt, Value value);

}  // namespace shoal
