#include "runtime/array.h"

#include <algorithm>
#include <cstring>

#include "runtime/allocation.h"
#include "runtime/elements.h"
#include "runtime/named_properties.h"
#include "runtime/prototypes.h"
#include "runtime/proxy.h"

namespace shoal {
namespace {

Cell* make_store(Runtime& rt, ElementsKind kind, uint32_t capacity) {
  if (capacity == 0) return rt.empty_store;
  if (is_double(kind)) return DoubleArray::make(rt, capacity);
  return ValueArray::make(rt, capacity);
}

uint64_t* words_of(Cell* store) { return reinterpret_cast<uint64_t*>(static_cast<ElementsStore*>(store) + 1); }

// Replaces the store by one of the same kind.
void reallocate(Runtime& rt, Array* array, uint32_t capacity) {
  Cell* store = make_store(rt, elements_kind(rt, array), capacity);
  std::copy_n(words_of(array->elements), std::min(array->length, capacity), words_of(store));
  rt.store(array, array->elements, store);
}

void convert_store(Runtime& rt, Array* array, ElementsKind to) {
  Cell* store = make_store(rt, to, array->capacity());
  for (uint32_t index = 0; index < array->length; ++index) {
    if (is_double(to)) {
      const Value value = array->values()[index];
      if (!value.is_hole()) store->as<DoubleArray>()->data()[index] = value.as_int32();
    } else if (!array->elements->as<DoubleArray>()->is_hole(index)) {
      store->as<ValueArray>()->data()[index] = Value::number(array->doubles()[index]);
    }
  }
  rt.store(array, array->elements, store);
}

}  // namespace

Array* make_array(Runtime& rt, Shape* shape, uint32_t capacity) {
  Cell* store = make_store(rt, shape->elements_kind, capacity);
  auto* array = allocate_cell<Array>(rt, shape->id);
  array->elements = store;
  return array;
}

Array* make_array(Runtime& rt, ElementsKind kind, uint32_t capacity) {
  return make_array(rt, rt.realm().array_shape(kind), capacity);
}

Array* make_array(Runtime& rt, Shape* shape, std::span<const Value> values) {
  Cell* store = make_store(rt, shape->elements_kind, values.size());
  if (is_double(shape->elements_kind)) {
    for (size_t index = 0; index < values.size(); ++index) {
      if (!values[index].is_hole()) store->as<DoubleArray>()->data()[index] = values[index].as_number();
    }
  } else {
    std::ranges::copy(values, store->as<ValueArray>()->data());
  }
  auto* array = allocate_cell<Array>(rt, shape->id);
  array->elements = store;
  array->length = values.size();
  return array;
}

Array* make_array(Runtime& rt, std::span<const Value> values) {
  return make_array(rt, rt.realm().array_shape(kind_for(values, ElementsKind::PackedInt32)), values);
}

Array* make_rest_array(Runtime& rt, std::span<const Value> arguments, uint32_t skipped) {
  return make_array(rt, rt.realm().array_shape(ElementsKind::PackedValues),
                    arguments.subspan(std::min<size_t>(arguments.size(), skipped)));
}

Result<Array*> make_array_of_length(Runtime& rt, uint64_t length, Object* prototype) {
  if (length > UINT32_MAX) return throw_range_error(rt, "Invalid array length");
  const ElementsKind kind = length ? ElementsKind::HoleyInt32 : ElementsKind::PackedInt32;
  Shape* shape = prototype ? Shape::initial(rt, CellKind::Array, prototype, kind) : rt.realm().array_shape(kind);
  const bool is_dense = length <= kMaxDenseLength;
  Array* array = make_array(rt, shape, is_dense ? length : 0);
  if (!is_dense) make_elements_sparse(rt, array);
  array->length = length;
  return array;
}

Array* as_fast_array_slow(Runtime& rt, Array* array) {
  return prototypes_lack_elements(rt, rt.shape_of(array)) ? array : nullptr;
}

Value dense_element(Runtime& /*rt*/, Array* array, uint32_t index) {
  return index < array->length ? read_dense(array->elements, index) : Value::hole();
}

void set_dense_element(Runtime& rt, Array* array, uint32_t index, Value value) {
  ElementsKind kind = elements_kind(rt, array);
  const ElementsKind needed = join(index > array->length ? holey(kind) : kind, packed_kind_for(value));
  if (needed != kind) [[unlikely]]
    widen_elements(rt, array, needed);
  if (index >= array->length) {
    if (index >= array->capacity()) reallocate(rt, array, grown_capacity(index));
    array->length = index + 1;
  }
  if (is_double(needed)) {
    array->doubles()[index] = value.as_number();
  } else {
    rt.store(array->elements, array->values()[index], value);
  }
}

void push_dense_element(Runtime& rt, Array* array, Value value) { set_dense_element(rt, array, array->length, value); }

void set_dense_length(Runtime& rt, Array* array, uint32_t length) {
  // Below this an emptied array is likely to fill again, and too small to matter.
  constexpr uint32_t kMinShrinkCapacity = 256;
  if (length > array->length) {
    widen_elements(rt, array, ElementsKind::HoleyInt32);
    if (length > array->capacity()) reallocate(rt, array, std::max(length, grown_capacity(array->length)));
  } else if (array->capacity() > kMinShrinkCapacity && length < array->capacity() / 8) {
    array->length = length;
    reallocate(rt, array, 2 * length);
  } else {
    const uint64_t hole = array->elements->is<DoubleArray>() ? boxing::kDoubleHole : boxing::kHole;
    std::fill(words_of(array->elements) + length, words_of(array->elements) + array->length, hole);
  }
  array->length = length;
}

void reserve_elements(Runtime& rt, Array* array, uint32_t capacity) {
  if (capacity > array->capacity()) reallocate(rt, array, std::max(capacity, array->length + array->length / 2));
}

void change_dense_kind(Runtime& rt, Array* array, ElementsKind from, ElementsKind to) {
  if (is_double(from) != is_double(to)) convert_store(rt, array, to);
  change_elements_kind(rt, array, to);
  if (const uint32_t site = array->allocation_site) rt.allocation_sites[site] = join(rt.allocation_sites[site], to);
}

Result<bool> is_array(Runtime& rt, Value value) {
  while (auto* proxy = value.try_as<Proxy>()) {
    if (!proxy->target) return proxy::throw_revoked(rt, "IsArray");
    value = proxy->target;
  }
  return value.is<Array>();
}

}  // namespace shoal
