// The shape of an object that shares it with no other. Property i has item i + 1 of the object's overflow store.
#pragma once

#include "gc/heap.h"
#include "runtime/intrinsics.h"
#include "runtime/shape_tree.h"

namespace shoal {

// Passes from shape to shape as the object's is replaced.
struct Dictionary {
  explicit Dictionary(gc::Heap& owner) : heap(owner) {}
  Dictionary(const Dictionary&) = delete;
  Dictionary& operator=(const Dictionary&) = delete;
  ~Dictionary() { heap.report_external(-reported_bytes); }

  PropertyTable<Property> table;
  uint32_t deleted_count = 0;
  // How often the shape has been replaced. Caches give up on an object that keeps changing.
  uint32_t generation = 0;
  // For a global object: data properties live in PropertyCells.
  bool uses_cells = false;

  // For a built-in object: its table, and its name once changes to it matter to the protectors.
  std::span<const BuiltinProperty> rows;
  Realm* realm = nullptr;
  Intrinsic intrinsic = Intrinsic::None;

  // For a prototype: the roots of the shapes that inherit from it, and the condition for the chain that starts here.
  std::vector<TreeShape*> roots;
  Assumption* chain_unchanged = nullptr;

  gc::Heap& heap;
  ptrdiff_t reported_bytes = 0;
};

struct DictionaryShape : ShapeBase {
  // What a cache or the compiler relies on: that the shape's properties stay as they are, or also that none is added.
  enum class Reliance : uint8_t { None, Presence, Absence };

  void rely_on(Reliance level) { reliance = std::max(reliance, level); }
  void trace(gc::Visitor& visitor);
  void prune(gc::WeakVisitor& visitor);

  // Null once the shape has been replaced.
  std::unique_ptr<Dictionary> dictionary;
  Reliance reliance;
};

inline DictionaryShape* dictionary_shape(Shape* shape) {
  SHOAL_ASSERT(shape->is_dictionary);
  return static_cast<DictionaryShape*>(shape);
}

// Gives the object a shape of its own, unless it has one.
DictionaryShape* make_dictionary(Runtime& rt, Object* object);

// The object's shape, replaced first if anything relies on it as much as `broken`.
DictionaryShape* prepare_change(Runtime& rt, Object* object, DictionaryShape::Reliance broken);

// Makes room for this many more properties.
void reserve_dictionary(Runtime& rt, Object* object, uint32_t count);
// Adds a Computed property, for set_dictionary_value to give storage to.
Property& append_to_dictionary(Runtime& rt, Object* object, PropertyKey key, Attributes attributes);
// Stores the first value, or the AccessorPair, of a property that is new or has been retired.
void set_dictionary_value(Runtime& rt, Object* object, Property& property, Value value);
// Tells all that relied on the property's field or cell that it is gone.
void retire(Object* object, Property& property);
void remove_from_dictionary(Runtime& rt, Object* object, PropertyKey key);

}  // namespace shoal
