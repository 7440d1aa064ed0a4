// Shapes (hidden classes). Two objects with one shape id have the same cell kind, prototype, extensibility, kind of
// elements, and properties with the same attributes in the same slots.
//
// Shapes form a tree: adding a property, or changing the elements' kind, follows a transition. An object that has lost
// a property, has very many, or serves as a prototype is a dictionary, with a shape of its own that is changed in
// place until a cache or the compiler has looked at it, and is replaced by a fresh one after that.
//
// A shape also knows what its fields have held so far. Learning more only breaks an assumption, with one exception.
// When a field of int32s gets a double, the shapes that have the field are deprecated in favour of ones where it always
// holds a boxed double, so that it can be unboxed with no check. Objects migrate, in place, when a cache misses on
// them.
#pragma once

#include <memory>

#include "runtime/assumption.h"
#include "runtime/property_key.h"

namespace shoal {

struct Object;
struct Shape;

enum class ElementsKind : uint8_t {
  // In a ValueArray, a DoubleArray and a ValueArray. The low bit says whether there may be holes.
  PackedInt32,
  HoleyInt32,
  PackedDouble,
  HoleyDouble,
  PackedValues,
  HoleyValues,
  // In SparseElements, which also holds any element with unusual attributes.
  Dictionary,
  // Of a frozen array with no holes: read like PackedValues, and never changed again.
  Frozen,
  // The object has no elements store yet.
  None,
  // Indices mean something else: a proxy, a String object, mapped arguments, a view of a resizable buffer.
  Exotic,
  // A typed array over a buffer of fixed size, in the order of ElementType.
  FirstTyped,
};

constexpr bool is_dense(ElementsKind kind) { return kind <= ElementsKind::HoleyValues; }
constexpr bool is_holey(ElementsKind kind) { return is_dense(kind) && (static_cast<int>(kind) & 1) != 0; }
constexpr bool is_int32(ElementsKind kind) { return kind <= ElementsKind::HoleyInt32; }
constexpr bool is_double(ElementsKind kind) {
  return kind == ElementsKind::PackedDouble || kind == ElementsKind::HoleyDouble;
}
constexpr bool is_typed(ElementsKind kind) { return kind >= ElementsKind::FirstTyped; }
constexpr ElementsKind holey(ElementsKind kind) { return static_cast<ElementsKind>(static_cast<int>(kind) | 1); }

std::string_view name_of(ElementsKind kind);

// The least dense kind that includes both.
constexpr ElementsKind join(ElementsKind a, ElementsKind b) {
  const ElementsKind wider = a > b ? a : b;
  return is_holey(a) || is_holey(b) ? holey(wider) : wider;
}

constexpr ElementsKind packed_kind_for(Value value) {
  return value.is_int32()    ? ElementsKind::PackedInt32
         : value.is_number() ? ElementsKind::PackedDouble
                             : ElementsKind::PackedValues;
}

template <typename Bits>
struct BasicAttributes {
  static constexpr uint8_t kWritable = 1 << 0;
  static constexpr uint8_t kEnumerable = 1 << 1;
  static constexpr uint8_t kConfigurable = 1 << 2;
  static constexpr uint8_t kAccessor = 1 << 3;  // The slot holds an AccessorPair.

  bool is_writable() const { return (bits & kWritable) != 0; }
  bool is_enumerable() const { return (bits & kEnumerable) != 0; }
  bool is_configurable() const { return (bits & kConfigurable) != 0; }
  bool is_accessor() const { return (bits & kAccessor) != 0; }
  template <typename Other>
  bool operator==(BasicAttributes<Other> other) const {
    return bits == other.bits;
  }
  template <typename Other>
  constexpr operator BasicAttributes<Other>() const {
    return {static_cast<Other>(bits)};
  }

  Bits bits;
};

using Attributes = BasicAttributes<uint8_t>;
// To go beside a value. A struct with padding is not passed in registers well.
using WideAttributes = BasicAttributes<uint64_t>;

inline constexpr Attributes kDefaultAttributes{Attributes::kWritable | Attributes::kEnumerable |
                                               Attributes::kConfigurable};
inline constexpr Attributes kNotEnumerable{Attributes::kWritable | Attributes::kConfigurable};
inline constexpr Attributes kOnlyConfigurable{Attributes::kConfigurable};
inline constexpr Attributes kOnlyWritable{Attributes::kWritable};
inline constexpr Attributes kFrozen{0};

struct FieldType {
  // Exactly kDouble: every number is stored as a boxed double.
  bool is_double() const { return types == types::kDouble; }

  // Whether the field can take the value as it is described now. Re-encodes an int32 for a double field.
  bool admit(Value& value) const {
    if (value.is_int32()) {
      if (is_double()) value = Value::from_double(value.as_int32());
      return types.may_be(types::kInt32) || is_double();
    }
    if (value.is_cell() && value.cell()->shape_id == shape) return true;
    return value.type().is(shape ? types - types::kObject : types);
  }

  TypeSet types;
  // If not 0, the shape that each object had when it was stored. While that shape is stable, it still has it.
  ShapeId shape = 0;
};

// What one field has held, in all objects that share it.
struct Field {
  // Breaks when type or is_constant next changes. `owner` is the cell that holds this record.
  Assumption* watch(Runtime& rt, Cell* owner);

  FieldType type;
  // No object's value has changed since the property was added to it.
  bool is_constant = true;
  Assumption* unchanged = nullptr;
};

enum class Storage : uint8_t {
  Inline,    // Word `slot` of the object, counted from its header.
  Overflow,  // Item `slot` of Object::overflow.
  Cell,      // In a PropertyCell, which is item `slot` of Object::overflow: a global variable.
  Computed,  // Nowhere: an array's length; a function's name, length or prototype.
};

struct Property {
  PropertyKey key;
  Attributes attributes;
  Storage storage;
  // In a built-in object, the table row (from 1) whose value is yet to be made. Such a property counts as Computed.
  uint16_t lazy_row;
  uint32_t slot;
  Field field;
  // The shape that holds this record: the one that added the property, or the dictionary.
  Shape* owner;
};

// Never moves.
struct Shape : Cell {
  static constexpr CellKind kKind = CellKind::Shape;

  // The shape of a new object. Only ordinary objects have inline slots.
  static Shape* initial(Runtime& rt, CellKind kind, Object* prototype, ElementsKind elements = ElementsKind::None,
                        uint32_t inline_capacity = 0);

  // Named properties only. The record is valid until the next change to a dictionary.
  Property* find(PropertyKey key);
  // In order of creation, below property_count. In a dictionary, a deleted one has an empty key.
  Property* at(uint32_t index);

  Shape* with_elements_kind(Runtime& rt, ElementsKind kind);

  // The words, header included, to allocate for a new object. A constructor's first objects get spare inline slots;
  // after them the tree keeps only as many as were used. Asking ends that trial.
  uint32_t settled_size_in_words();

  // Holds while no object has left this shape. Null if one has.
  Assumption* stability(Runtime& rt);

  ShapeId id;
  CellKind object_kind;
  ElementsKind elements_kind;
  bool is_extensible;
  bool is_dictionary;
  bool is_deprecated;
  bool is_prototype;
  // What settled_size_in_words returns, once an object has been made at that size; until then 0.
  uint16_t object_words;
  Object* prototype;  // Null for none. Never moves.
  uint32_t property_count;
  // The items of Object::overflow in use. An object's store has at least overflow_capacity_for() this many.
  uint32_t overflow_count;
};

}  // namespace shoal
