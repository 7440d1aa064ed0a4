#include "runtime/object.h"

#include <algorithm>
#include <cstring>

#include "runtime/allocation.h"
#include "runtime/shape_tree.h"
#include "runtime/state.h"

namespace shoal {
namespace {

// What `{}` and Object.create leave room for.
constexpr uint32_t kDefaultInlineCapacity = 4;

template <typename T>
T* make_store(Runtime& rt, uint32_t capacity) {
  auto* store = allocate_cell<T>(rt, 0, sizeof(T) + size_t{capacity} * sizeof(Value));
  store->capacity = capacity;
  return store;
}

}  // namespace

ValueArray* ValueArray::make(Runtime& rt, uint32_t capacity) { return make_store<ValueArray>(rt, capacity); }

ValueArray* ValueArray::make(Runtime& rt, std::span<const Value> values) {
  ValueArray* store = make(rt, values.size());
  // A few values have often just been stored one by one, and memmove's wider loads would wait for that.
  constexpr size_t kFew = 4;
  if (values.size() > kFew) {
    std::ranges::copy(values, store->data());
  } else {
    for (size_t i = 0; i < kFew && i < values.size(); ++i) store->data()[i] = values[i];
  }
  return store;
}

void ValueArray::set(Runtime& rt, uint32_t index, Value value) { rt.store(this, data()[index], value); }

DoubleArray* DoubleArray::make(Runtime& rt, uint32_t capacity) {
  auto* store = make_store<DoubleArray>(rt, capacity);
  std::fill_n(reinterpret_cast<uint64_t*>(store->data()), capacity, boxing::kDoubleHole);
  return store;
}

void grow_overflow(Runtime& rt, Object* object, uint32_t capacity) {
  if (object->overflow && object->overflow->capacity >= capacity) return;
  ValueArray* store = ValueArray::make(rt, capacity);
  if (object->overflow) std::ranges::copy(object->overflow->items(), store->data());
  rt.store(object, object->overflow, store);
}

Object* make_object(Runtime& rt) {
  Realm& realm = rt.realm();
  if (!realm.empty_object_shape) [[unlikely]] {
    Shape* shape = Shape::initial(rt, CellKind::Ordinary, realm.intrinsic(Intrinsic::ObjectPrototype),
                                  ElementsKind::None, kDefaultInlineCapacity);
    rt.store(&realm, realm.empty_object_shape, shape);
  }
  return make_object(rt, realm.empty_object_shape);
}

Object* make_object(Runtime& rt, Object* prototype) {
  return make_object(rt, Shape::initial(rt, CellKind::Ordinary, prototype, ElementsKind::None, kDefaultInlineCapacity));
}

Object* make_object(Runtime& rt, Shape* shape) {
  const uint32_t words = shape->object_words ? shape->object_words : tree_shape(shape)->words_for_new_object();
  return static_cast<Object*>(
      rt.heap.allocate(static_cast<uint8_t>(CellKind::Ordinary), shape->id, words * sizeof(Value)));
}

Object* allocate_object(Runtime& rt, CellKind kind, Object* prototype, size_t bytes) {
  Shape*& shape = rt.state().recent_initial_shapes[static_cast<uint8_t>(kind)];
  if (!shape || shape->prototype != prototype) shape = Shape::initial(rt, kind, prototype);
  auto* object = static_cast<Object*>(rt.heap.allocate(static_cast<uint8_t>(kind), shape->id, bytes));
  if (kind == CellKind::Array) object->as<Array>()->elements = rt.empty_store;
  return object;
}

}  // namespace shoal
