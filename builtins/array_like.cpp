#include "builtins/array_like.h"

#include "builtins/buffers.h"
#include "runtime/arguments.h"
#include "runtime/elements.h"

namespace shoal {
namespace {

// The least and the most that a result reserves on a promise, and the widest gap that leaves it dense.
constexpr uint64_t kMinReservation = 4;
constexpr uint64_t kMaxReservation = 1U << 20;
constexpr uint64_t kMaxGap = 1024;

// As peek_element, for the likes of `arguments` and frozen arrays.
Value peek_other_element(Runtime& rt, Object* object, uint64_t index) {
  if (rt.shape_of(object)->elements_kind >= ElementsKind::None || index > PropertyKey::kMaxIndex) return Value::hole();
  const Element element = shoal::find_element(object, static_cast<uint32_t>(index));
  return element.attributes.is_accessor() ? Value::hole() : element.value;
}

// Appends part of one dense array to another.
void append_dense(Runtime& rt, Array* target, Array* source, uint32_t begin, uint32_t count) {
  widen_elements(rt, target, elements_kind(rt, source));
  const uint32_t start = target->length;
  reserve_elements(rt, target, start + count);
  target->length += count;
  const ElementsKind kind = elements_kind(rt, target);
  if (target->elements->kind() == source->elements->kind()) {
    std::memcpy(target->doubles() + start, source->doubles() + begin, count * sizeof(Value));
  } else {
    for (uint32_t i = 0; i < count; ++i)
      if (const Value value = peek_element(source, begin + i); !value.is_hole())
        try_store_element(rt, target, start + i, value);
  }
  if (kind >= ElementsKind::PackedValues)
    rt.heap.write_barrier_range(target->elements, target->values() + start, target->values() + start + count);
}

}  // namespace

Result<Value> get_element_slow(Runtime& rt, Object* object, uint64_t index) {
  if (auto* array = object->try_as<TypedArray>()) return typed_element(rt, array, index);
  if (const Value value = peek_other_element(rt, object, index); !value.is_hole()) return value;
  return get(rt, object, PropertyKey::from_integer(rt, index));
}

Result<Value> find_element_slow(Runtime& rt, Object* object, uint64_t index) {
  if (index <= PropertyKey::kMaxIndex && as_fast_array(rt, object)) return Value::hole();
  if (const Value value = peek_other_element(rt, object, index); !value.is_hole()) return value;
  const PropertyKey key = PropertyKey::from_integer(rt, index);
  return TRY(has_property(rt, object, key)) ? get(rt, object, key) : Value::hole();
}

Result<void> put_element(Runtime& rt, Object* object, uint64_t index, Value value) {
  const PropertyKey key = PropertyKey::from_integer(rt, index);
  TRY(value.is_hole() ? delete_property(rt, object, key) : set(rt, object, key, value));
  return {};
}

Result<ArrayResult> ArrayResult::look_up_species(Runtime& rt, Object* original, uint64_t length) {
  if (!TRY(is_array(rt, original))) return make(rt, length);
  Value constructor = TRY(get(rt, original, rt.names.constructor));
  if (is_constructor(constructor)) {
    Realm* realm = TRY(realm_of(rt, constructor.as<Object>()));
    if (realm != &rt.realm() && constructor == realm->intrinsic(Intrinsic::Array)) return make(rt, length);
  }
  if (constructor.is_object()) {
    constructor = TRY(get(rt, constructor, rt.symbols.species));
    if (constructor.is_null()) return make(rt, length);
  }
  if (constructor.is_undefined()) return make(rt, length);
  if (!is_constructor(constructor)) return throw_is_not(rt, constructor, "a constructor");
  return from_constructor(rt, constructor, length);
}

Result<ArrayResult> ArrayResult::from_constructor(Runtime& rt, Value constructor, std::optional<uint64_t> length) {
  if (constructor == rt.intrinsic(Intrinsic::Array) || !is_constructor(constructor))
    return make(rt, length.value_or(0));
  return ArrayResult(TRY(length ? construct(rt, constructor, {Value::number(*length)}) : construct(rt, constructor)));
}

Result<void> ArrayResult::define_slow(Runtime& rt, uint64_t index, Value value) {
  if (!object_)
    object_ = make_array(rt, packed_kind_for(value), std::clamp(expected_, kMinReservation, kMaxReservation));
  if (is_private() && is_dense(elements_kind(rt, object_))) {
    auto* array = object_->as<Array>();
    if (index < std::min<uint64_t>(array->length + kMaxGap, kMaxDenseLength)) {
      set_dense_element(rt, array, index, value);
      return {};
    }
  }
  TRY(create_data_property(rt, object_, PropertyKey::from_integer(rt, index), value));
  return {};
}

Result<void> ArrayResult::copy(Runtime& rt, uint64_t index, Object* source, uint64_t begin, uint64_t count,
                               Holes holes) {
  if (count == 0) return {};
  if (Array* from = is_private() ? as_fast_array(rt, source) : nullptr) {
    if (!object_)
      object_ = make_array(rt, elements_kind(rt, from), std::min(std::max(count, expected_), kMaxReservation));
    auto* to = object_->as<Array>();
    if (is_dense(elements_kind(rt, to)) && index == to->length && index + count <= kMaxDenseLength &&
        begin + count <= from->length && (holes == Holes::Keep || !is_holey(elements_kind(rt, from)))) {
      append_dense(rt, to, from, begin, count);
      return {};
    }
  } else if (const std::span items = plain_arguments(rt, source);
             !object_ && index == 0 && begin + count <= items.size()) {
    object_ = make_array(rt, items.subspan(begin, count));
    return {};
  }
  for (uint64_t i = 0; i < count; ++i) {
    const Value value =
        TRY(holes == Holes::Keep ? find_element(rt, source, begin + i) : get_element(rt, source, begin + i));
    if (!value.is_hole()) TRY(define(rt, index + i, value));
  }
  return {};
}

Result<Value> ArrayResult::finish(Runtime& rt, uint64_t length) {
  if (!is_private() || object(rt)->as<Array>()->length != length)
    TRY(set(rt, object_, rt.names.length, Value::number(length)));
  return object_;
}

Result<Array*> collect(Runtime& rt, Value iterable) {
  Array* array = make_array(rt);
  TRY(for_each_value(rt, iterable, [&](Value value) { return append_element(rt, array, value); }));
  return array;
}

Result<Array*> collect(Runtime& rt, const IteratorRecord& record) {
  Array* array = make_array(rt);
  TRY(iterate(rt, record, [&](Value value) { return append_element(rt, array, value); }));
  return array;
}

}  // namespace shoal
