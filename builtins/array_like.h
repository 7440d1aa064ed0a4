// Access to the elements of any object, direct where it is a dense array, and the walks built on that.
#pragma once

#include "builtins/support.h"
#include "runtime/array.h"
#include "runtime/builtin_iterators.h"
#include "runtime/iteration.h"

namespace shoal {

// The element if the object is a dense array that has it, and otherwise the hole.
SHOAL_INLINE Value peek_element(Object* object, uint64_t index) {
  auto* array = object->try_as<Array>();
  if (!array || index >= array->length) return Value::hole();
  if (array->elements->is<ValueArray>()) return array->values()[index];
  auto* doubles = array->elements->try_as<DoubleArray>();
  return doubles && !doubles->is_hole(index) ? Value::from_double(doubles->data()[index]) : Value::hole();
}

Result<Value> get_element_slow(Runtime& rt, Object* object, uint64_t index);
SHOAL_INLINE Result<Value> get_element(Runtime& rt, Object* object, uint64_t index) {
  const Value value = peek_element(object, index);
  return value.is_hole() ? get_element_slow(rt, object, index) : value;
}

// HasProperty, then Get. The hole if there is no such element.
Result<Value> find_element_slow(Runtime& rt, Object* object, uint64_t index);
SHOAL_INLINE Result<Value> find_element(Runtime& rt, Object* object, uint64_t index) {
  const Value value = peek_element(object, index);
  return value.is_hole() ? find_element_slow(rt, object, index) : value;
}

// Set, or DeletePropertyOrThrow for the hole.
Result<void> put_element(Runtime& rt, Object* object, uint64_t index, Value value);

// Stores to a dense array, if that needs no change of kind or capacity and leaves no gap.
SHOAL_INLINE bool try_store_element(Runtime& rt, Array* array, uint64_t index, Value value) {
  const ElementsKind kind = rt.shape_of(array)->elements_kind;
  if (!is_dense(kind) || index > array->length || index >= array->capacity()) return false;
  if (is_double(kind)) {
    if (!value.is_number()) return false;
    array->doubles()[index] = value.as_number();
  } else {
    if (is_int32(kind) && !value.is_int32()) return false;
    rt.store(array->elements, array->values()[index], value);
  }
  if (index == array->length) ++array->length;
  return true;
}

// For a dense array that no program has seen yet. Throws a RangeError past kMaxDenseLength.
inline Result<void> append_element(Runtime& rt, Array* array, Value value) {
  if (try_store_element(rt, array, array->length, value)) return {};
  if (array->length >= kMaxDenseLength) return throw_range_error(rt, "Invalid array length");
  push_dense_element(rt, array, value);
  return {};
}

// The receiver of a method that arrays and typed arrays share, with its length at the time of the call.
struct ArrayLike {
  SHOAL_INLINE static Result<uint64_t> length_of(Runtime& rt, Object* object) {
    return object->is<Array>() ? object->as<Array>()->length : length_of_array_like(rt, object);
  }
  SHOAL_INLINE static Result<ArrayLike> from(Runtime& rt, Value value) {
    Object* object = TRY(to_object(rt, value));
    return ArrayLike{object, TRY(length_of(rt, object))};
  }

  // The hole for an element that forEach and its like skip. They skip none of a typed array.
  SHOAL_INLINE Result<Value> visit(Runtime& rt, uint64_t index) const {
    const Value value = peek_element(object, index);
    return !value.is_hole() ? value : (is_typed ? get_element_slow : find_element_slow)(rt, object, index);
  }

  // Null unless it is a fast array that still has this length.
  Array* as_fast(Runtime& rt) const {
    Array* array = as_fast_array(rt, object);
    return array && array->length == length ? array : nullptr;
  }

  Object* object;
  uint64_t length;
  bool is_typed = false;
};

using ArrayMethod = Result<Value> (*)(Runtime& rt, const ArrayLike& self, const CallInfo& info);

// The array that a method fills and returns. Unless a program's constructor makes it, it starts empty and grows, so
// that it ends up packed.
class ArrayResult {
 public:
  // 10.4.2.2 ArrayCreate
  SHOAL_INLINE static Result<ArrayResult> make(Runtime& rt, uint64_t length) {
    if (length > UINT32_MAX) return throw_range_error(rt, "Invalid array length");
    ArrayResult result(nullptr);
    result.expected_ = length;
    return result;
  }

  // 10.4.2.3 ArraySpeciesCreate
  SHOAL_INLINE static Result<ArrayResult> from_species(Runtime& rt, Object* original, uint64_t length) {
    Shape* shape = rt.shape_of(original);
    const bool is_default = original->is<Array>() && rt.is_intact(Protector::Species) &&
                            shape->prototype == rt.intrinsic(Intrinsic::ArrayPrototype) &&
                            (shape->property_count == 1 || !shape->find(rt.names.constructor));
    return is_default ? make(rt, length) : look_up_species(rt, original, length);
  }

  // The choice that Array.from and Array.of make.
  static Result<ArrayResult> from_constructor(Runtime& rt, Value constructor, std::optional<uint64_t> length);

  // Goes on with one that was begun earlier.
  explicit ArrayResult(Object* object) : object_(object) {}
  Object* object(Runtime& rt) { return object_ ? object_ : object_ = make_array(rt); }

  // CreateDataPropertyOrThrow
  SHOAL_INLINE Result<void> define(Runtime& rt, uint64_t index, Value value) {
    if (is_private() && object_ && try_store_element(rt, object_->as<Array>(), index, value)) return {};
    return define_slow(rt, index, value);
  }

  enum class Holes : uint8_t { Keep, Fill };
  Result<void> copy(Runtime& rt, uint64_t index, Object* source, uint64_t begin, uint64_t count, Holes holes);

  // With and without the step that sets its length.
  Result<Value> finish(Runtime& rt, uint64_t length);
  Result<Value> finish(Runtime& rt) { return is_private() && expected_ > 0 ? finish(rt, expected_) : object(rt); }

 private:
  static constexpr uint64_t kNotPrivate = UINT64_MAX;

  // No program can see it yet.
  bool is_private() const { return expected_ != kNotPrivate; }
  static Result<ArrayResult> look_up_species(Runtime& rt, Object* original, uint64_t length);
  Result<void> define_slow(Runtime& rt, uint64_t index, Value value);

  Object* object_;  // A private one is made once its kind of elements is known.
  uint64_t expected_ = kNotPrivate;
};

// Calls visit(Value) -> Result<void> on each value of an iterable, with no iterator if nobody could tell.
template <typename Visit>
Result<void> for_each_value(Runtime& rt, Value iterable, Visit visit) {
  auto* array = iterable.try_as<Array>();
  if (!array || !iterates_by_index(rt, array)) return iterate(rt, iterable, visit);
  for (uint32_t index = 0; index < array->length; ++index) TRY(visit(TRY(get_element(rt, array, index))));
  return {};
}

// IteratorToList, into a dense array.
Result<Array*> collect(Runtime& rt, Value iterable);
Result<Array*> collect(Runtime& rt, const IteratorRecord& record);

// Built-in iterators

// The `next` of an iterator whose step gives a value, or the hole at the end.
template <typename Iterator, Result<Value> (*kStep)(Runtime&, Iterator*)>
Result<Value> iterator_next(Runtime& rt, const CallInfo& info) {
  const Value value = TRY(kStep(rt, TRY(this_as<Iterator>(rt, info))));
  return make_iterator_result(rt, value.is_hole() ? kUndefined : value, value.is_hole());
}

}  // namespace shoal
