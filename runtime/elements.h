// Where any object keeps its ordinary indexed properties: dense while they are close together and plain, else sparse.
// Nothing here checks what the language permits or runs JavaScript: properties.h does that.
#pragma once

#include <vector>

#include "runtime/object.h"
#include "runtime/sparse_elements.h"

namespace shoal {

// A ValueArray, a DoubleArray, SparseElements or null.
inline Cell* elements_store(Object* object) {
  if (auto* array = object->try_as<Array>()) return array->elements;
  return object->overflow ? object->overflow->data()[Object::kElementsItem].cell() : nullptr;
}

// The index must be below the capacity of the store, which is dense.
inline Value read_dense(Cell* store, uint32_t index) {
  if (auto* values = store->try_as<ValueArray>()) return values->data()[index];
  auto* doubles = store->as<DoubleArray>();
  return doubles->is_hole(index) ? Value::hole() : Value::from_double(doubles->data()[index]);
}

// The attributes do not allow for ElementsKind::Frozen.
inline Element find_element(Object* object, uint32_t index) {
  Cell* store = elements_store(object);
  if (!store) return {};
  if (auto* sparse = store->try_as<SparseElements>()) return sparse->find(index);
  if (index >= store->as<ElementsStore>()->capacity) return {};
  return {read_dense(store, index), kDefaultAttributes};
}

// The capacity of a dense store that has had to grow to take this index.
constexpr uint32_t grown_capacity(uint32_t index) {
  return index < 4 ? 4 : index < 8 ? 16 : index < 4096 ? 2 * index : index + index / 2;
}

// Adds or overwrites, and extends an array's length.
void put_element(Runtime& rt, Object* object, uint32_t index, Element element);
void remove_element(Runtime& rt, Object* object, uint32_t index);
void make_elements_sparse(Runtime& rt, Object* object);
// The first step of freezing an object. It keeps a dense array with no holes out of a sparse store.
void prepare_to_freeze(Runtime& rt, Object* object);
// Clears these attribute bits in every element.
void restrict_elements(Runtime& rt, Object* object, uint8_t attribute_bits);

// Gets as close to the length as undeletable elements allow. False if that is not all the way.
bool set_array_length(Runtime& rt, Array* array, uint32_t length);

// Counts the indices that an exotic object makes up, too.
bool may_have_elements(Runtime& rt, Object* object);
// In ascending order.
std::vector<uint32_t> element_indices(Object* object, bool only_enumerable);

}  // namespace shoal
