#include "runtime/elements.h"

#include <algorithm>

#include "runtime/array.h"
#include "runtime/named_properties.h"
#include "runtime/prototypes.h"

namespace shoal {
namespace {

// A dense store may always reach this far past twice its capacity.
constexpr uint32_t kMaxGap = 1024;
// A large store goes sparse when less than one item in kSparseRatio would be used, and dense again at kDenseRatio.
constexpr uint32_t kAlwaysDenseCapacity = 1 << 16;
constexpr uint64_t kSparseRatio = 16;
constexpr uint64_t kDenseRatio = 6;
constexpr uint32_t kMaxDenseIndex = 1U << 30;

// An exotic object's shape says nothing about its store.
void set_store(Runtime& rt, Object* object, Cell* store, ElementsKind kind) {
  if (auto* array = object->try_as<Array>()) {
    rt.store(array, array->elements, store);
  } else {
    grow_overflow(rt, object, overflow_capacity_for(Object::kFirstOverflowSlot));
    object->overflow->set(rt, Object::kElementsItem, store);
  }
  if (elements_kind(rt, object) != ElementsKind::Exotic) change_elements_kind(rt, object, kind);
}

// How far into its dense store an object's elements may reach.
uint32_t dense_extent(Object* object) {
  if (auto* array = object->try_as<Array>()) return array->length;
  Cell* store = elements_store(object);
  return store ? store->as<ElementsStore>()->capacity : 0;
}

uint32_t count_dense(Object* object) {
  uint32_t count = 0;
  for (uint32_t index = 0; index < dense_extent(object); ++index)
    count += read_dense(elements_store(object), index).is_hole() ? 0 : 1;
  return count;
}

bool can_stay_dense(Object* object, uint32_t index) {
  Cell* store = elements_store(object);
  const uint64_t capacity = store ? store->as<ElementsStore>()->capacity : 0;
  if (index < capacity) return true;
  if (index > kMaxDenseIndex || index > 2 * capacity + kMaxGap) return false;
  const bool is_append = object->is<Array>() && index == dense_extent(object);
  return is_append || index < kAlwaysDenseCapacity || count_dense(object) * kSparseRatio >= index;
}

void put_dense(Runtime& rt, Object* object, uint32_t index, Value value) {
  if (auto* array = object->try_as<Array>()) return set_dense_element(rt, array, index, value);
  auto* store = static_cast<ValueArray*>(elements_store(object));
  if (!store || index >= store->capacity) {
    ValueArray* larger = ValueArray::make(rt, grown_capacity(index));
    if (store) std::ranges::copy(store->items(), larger->data());
    set_store(rt, object, larger, ElementsKind::HoleyValues);
    store = larger;
  }
  store->set(rt, index, value);
}

// Moves the elements of a table that has filled up to a dense store, if they would suit one.
bool try_to_make_dense(Runtime& rt, Object* object, SparseElements* sparse, uint32_t new_index) {
  Shape* shape = rt.shape_of(object);
  auto* array = object->try_as<Array>();
  const uint64_t extent =
      std::max<uint64_t>(std::max(sparse->highest_index, new_index) + 1ULL, array ? array->length : 0);
  if (sparse->has_unusual_attributes || !shape->is_extensible || extent > kDenseRatio * sparse->live_count ||
      extent > kMaxDenseIndex || (array && !shape->find(rt.names.length)->attributes.is_writable())) {
    return false;
  }
  ValueArray* store = ValueArray::make(rt, extent);
  for (const SparseElements::Entry& entry : sparse->entries()) {
    if (!entry.value.is_hole()) store->data()[entry.index] = entry.value;
  }
  const bool holds_int32s = array && is_int32(kind_for(store->items(), ElementsKind::HoleyInt32));
  set_store(rt, object, store, holds_int32s ? ElementsKind::HoleyInt32 : ElementsKind::HoleyValues);
  return true;
}

SparseElements* sparse_store(Object* object) {
  Cell* store = elements_store(object);
  return store ? store->try_as<SparseElements>() : nullptr;
}

}  // namespace

void make_elements_sparse(Runtime& rt, Object* object) {
  if (sparse_store(object)) return;
  SparseElements* sparse = SparseElements::make(rt, count_dense(object) + 1);
  for (uint32_t index = 0; index < dense_extent(object); ++index) {
    const Value value = read_dense(elements_store(object), index);
    if (!value.is_hole()) sparse->put(rt, index, {value, kDefaultAttributes});
  }
  set_store(rt, object, sparse, ElementsKind::Dictionary);
}

void put_element(Runtime& rt, Object* object, uint32_t index, Element element) {
  Shape* shape = rt.shape_of(object);
  if (shape->is_prototype) note_new_element(rt, dictionary_shape(shape));
  const bool is_plain = element.attributes == kDefaultAttributes;
  if (!sparse_store(object)) {
    if (is_plain && can_stay_dense(object, index)) return put_dense(rt, object, index, element.value);
    make_elements_sparse(rt, object);
  }
  SparseElements* sparse = sparse_store(object);
  if (sparse->is_full() && sparse->find(index).value.is_hole()) {
    if (is_plain && try_to_make_dense(rt, object, sparse, index)) return put_dense(rt, object, index, element.value);
    sparse = sparse->rebuild(rt);
    set_store(rt, object, sparse, ElementsKind::Dictionary);
  }
  sparse->put(rt, index, element);
  if (auto* array = object->try_as<Array>()) array->length = std::max(array->length, index + 1);
}

void remove_element(Runtime& rt, Object* object, uint32_t index) {
  if (SparseElements* sparse = sparse_store(object)) return sparse->remove(index);
  if (auto* array = object->try_as<Array>()) widen_elements(rt, array, ElementsKind::HoleyInt32);
  Cell* store = elements_store(object);
  if (auto* doubles = store->try_as<DoubleArray>()) {
    doubles->data()[index] = std::bit_cast<double>(boxing::kDoubleHole);
  } else {
    store->as<ValueArray>()->data()[index] = Value::hole();
  }
}

void prepare_to_freeze(Runtime& rt, Object* object) {
  auto* array = object->try_as<Array>();
  if (!array || !is_dense(elements_kind(rt, array)) || count_dense(array) != array->length) return;
  ValueArray* store = ValueArray::make(rt, array->length);
  for (uint32_t index = 0; index < array->length; ++index) store->set(rt, index, read_dense(array->elements, index));
  set_store(rt, array, store, ElementsKind::Frozen);
}

void restrict_elements(Runtime& rt, Object* object, uint8_t attribute_bits) {
  if (!elements_store(object) || elements_kind(rt, object) == ElementsKind::Frozen) return;
  make_elements_sparse(rt, object);
  SparseElements* sparse = sparse_store(object);
  sparse->has_unusual_attributes = true;
  for (SparseElements::Entry& entry : sparse->entries()) entry.attributes.bits &= ~attribute_bits;
}

bool set_array_length(Runtime& rt, Array* array, uint32_t length) {
  if (length == array->length) return true;
  if (!sparse_store(array)) {
    if (length <= std::max(kMaxDenseLength / 4, array->capacity())) {
      set_dense_length(rt, array, length);
      return true;
    }
    make_elements_sparse(rt, array);
  }
  SparseElements* sparse = sparse_store(array);
  const uint32_t wanted = length;
  // Whichever is shorter: the indices being cut off, or the table.
  const auto for_each_doomed = [&](const auto& visit) {
    if (array->length <= length) return;
    if (array->length - length < sparse->capacity) {
      for (uint32_t index = length; index < array->length; ++index) visit(index, sparse->find(index));
    } else {
      for (const SparseElements::Entry& entry : sparse->entries()) {
        if (entry.is_used() && entry.index >= length) visit(entry.index, Element{entry.value, entry.attributes});
      }
    }
  };
  for_each_doomed([&](uint32_t index, Element element) {
    if (!element.value.is_hole() && !element.attributes.is_configurable()) length = std::max(length, index + 1);
  });
  for_each_doomed([&](uint32_t index, Element) { sparse->remove(index); });
  array->length = length;
  return length == wanted;
}

bool may_have_elements(Runtime& rt, Object* object) {
  if (elements_kind(rt, object) >= ElementsKind::Exotic) {
    if (object->kind() != CellKind::StringObject) return true;
    if (object->as<PrimitiveWrapper>()->primitive.as<String>()->length > 0) return true;
  }
  if (SparseElements* sparse = sparse_store(object)) return sparse->live_count > 0;
  return dense_extent(object) > 0;
}

std::vector<uint32_t> element_indices(Object* object, bool only_enumerable) {
  std::vector<uint32_t> indices;
  if (SparseElements* sparse = sparse_store(object)) {
    for (const SparseElements::Entry& entry : sparse->entries()) {
      if (!entry.value.is_hole() && (!only_enumerable || entry.attributes.is_enumerable()))
        indices.push_back(entry.index);
    }
    std::ranges::sort(indices);
    return indices;
  }
  for (uint32_t index = 0; index < dense_extent(object); ++index) {
    if (!read_dense(elements_store(object), index).is_hole()) indices.push_back(index);
  }
  return indices;
}

}  // namespace shoal
