// Objects and their backing stores. properties.h has the operations on them.
//
//   ordinary   header | overflow | inline slots ...
//   array      header | overflow | elements | length, allocation site
//   other      header | overflow | fields of its kind ...
//
// An object that is not an array keeps its elements, if it has any, in item 0 of its overflow store.
#pragma once

#include <span>

#include "runtime/shape.h"

namespace shoal {

struct ElementsStore : Cell {
  static bool has_kind(CellKind kind) { return kind == CellKind::ValueArray || kind == CellKind::DoubleArray; }

  // At most INT32_MAX.
  uint32_t capacity;
  uint32_t padding;
};

// Unused items are holes.
struct ValueArray : ElementsStore {
  static constexpr CellKind kKind = CellKind::ValueArray;

  static ValueArray* make(Runtime& rt, uint32_t capacity);
  static ValueArray* make(Runtime& rt, std::span<const Value> values);

  Value* data() { return reinterpret_cast<Value*>(this + 1); }
  std::span<Value> items() { return {data(), capacity}; }
  void set(Runtime& rt, uint32_t index, Value value);
};

// Unused items are boxing::kDoubleHole, and NaNs are those of arithmetic.
struct DoubleArray : ElementsStore {
  static constexpr CellKind kKind = CellKind::DoubleArray;

  static DoubleArray* make(Runtime& rt, uint32_t capacity);

  double* data() { return reinterpret_cast<double*>(this + 1); }
  bool is_hole(uint32_t index) { return std::bit_cast<uint64_t>(data()[index]) == boxing::kDoubleHole; }
};

struct AccessorPair : Cell {
  static constexpr CellKind kKind = CellKind::AccessorPair;

  // Functions or undefined. A pair is never changed.
  Value getter;
  Value setter;
};

// A global variable, whether declared with let or a property of the global object. Never moves.
struct PropertyCell : Cell {
  static constexpr CellKind kKind = CellKind::PropertyCell;

  // The hole while uninitialized, and for good once deleted, shadowed or made an accessor.
  Value value;
  // Its assumption also breaks whenever a constant's value changes or the cell is retired. The undefined that a `var`
  // starts with counts for nothing once it is replaced.
  Field field;
  bool is_writable;
};

struct Object : Cell {
  static constexpr uint32_t kFirstInlineSlot = 2;
  static constexpr uint32_t kElementsItem = 0;
  static constexpr uint32_t kFirstOverflowSlot = 1;

  static bool has_kind(CellKind kind) { return kind >= CellKind::Ordinary; }

  Value& word(uint32_t index) { return reinterpret_cast<Value*>(this)[index]; }

  // Null until it is needed.
  ValueArray* overflow;
};

// The capacity that an overflow store with `count` items in use is sure to have. It depends on nothing else, so a
// cache knows whether adding a property must grow the store.
constexpr uint32_t overflow_capacity_for(uint32_t count) {
  return count == 0 ? 0 : count <= 4 ? 4 : std::bit_ceil(count);
}

// Makes the store hold at least `capacity` items.
void grow_overflow(Runtime& rt, Object* object, uint32_t capacity);

// With dense elements, length is at most the store's capacity, and the items past it are holes.
struct Array : Object {
  static constexpr CellKind kKind = CellKind::Array;

  Value* values() { return elements->as<ValueArray>()->data(); }
  double* doubles() { return static_cast<DoubleArray*>(elements)->data(); }
  uint32_t capacity() { return elements->as<ElementsStore>()->capacity; }

  // Never null: arrays with no capacity share Runtime::empty_store, whatever their kind.
  Cell* elements;
  uint32_t length;
  // Told when the kind changes, so that it makes its next array right. See Runtime::allocation_sites. 0 for none.
  uint32_t allocation_site;
};

// A Boolean, Number, String, Symbol or BigInt object.
struct PrimitiveWrapper : Object {
  static bool has_kind(CellKind kind) { return kind >= CellKind::BooleanObject && kind <= CellKind::BigIntObject; }

  Value primitive;
};

// `{}` in the current realm.
Object* make_object(Runtime& rt);
Object* make_object(Runtime& rt, Object* prototype);
// An ordinary object of the size that the shape calls for.
Object* make_object(Runtime& rt, Shape* shape);

// An object of any other kind, with holes in its fields.
Object* allocate_object(Runtime& rt, CellKind kind, Object* prototype, size_t bytes);
template <typename T>
T* allocate_object(Runtime& rt, Object* prototype) {
  return static_cast<T*>(allocate_object(rt, T::kKind, prototype, sizeof(T)));
}

// Moves an object off a deprecated shape.
void migrate(Runtime& rt, Object* object);

}  // namespace shoal
