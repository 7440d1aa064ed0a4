// The shapes that objects share. Each is its parent plus one step, and a parent does not keep its children alive.
#pragma once

#include <unordered_map>

#include "gc/visitor.h"
#include "runtime/object.h"
#include "runtime/property_table.h"

namespace shoal {

struct FunctionInfo;

// What tree shapes and dictionary shapes have in common beyond what the compiler reads.
struct ShapeBase : Shape {
  // Call before any object leaves this shape.
  void note_departure() {
    if (!has_departures) end_stability();
  }
  void end_stability();

  bool has_departures;
  Assumption* stable;
};

// Allocates a shape that differs from `like` in nothing but its identity.
ShapeBase* allocate_shape(Runtime& rt, const Shape& like, size_t bytes);

struct TreeShape : ShapeBase {
  enum class Step : uint8_t { Root, AddProperty, ChangeElements, ForbidExtensions };

  struct TableEntry {
    PropertyKey key;
    Property* property;
  };

  // The shared root for these parameters.
  static TreeShape* root_for(Runtime& rt, CellKind kind, Object* prototype, ElementsKind elements,
                             uint32_t inline_capacity);
  // A root of its own, which finds out from its first objects how many inline slots they need.
  static TreeShape* root_for_constructor(Runtime& rt, const FunctionInfo* constructor, Object* prototype);

  // The shape with one more property, whose field now admits the value. Re-encodes the value as the field requires.
  TreeShape* with_property(Runtime& rt, PropertyKey key, Attributes attributes, Value& value);
  TreeShape* with_computed_property(Runtime& rt, PropertyKey key, Attributes attributes);
  // Unlike with_elements_kind, these do not take it that an object is leaving.
  TreeShape* with_elements(Runtime& rt, ElementsKind kind);
  TreeShape* without_extensions(Runtime& rt);

  // Null if no object has taken that step, or the shape has since died.
  TreeShape* find_property_transition(PropertyKey key, Attributes attributes);
  size_t transition_count() const { return transitions ? transitions->size() : only_transition ? 1 : 0; }

  // Retires this shape and its descendants.
  void deprecate(Runtime& rt);

  // The size of a new object, which counts toward the end of a trial.
  uint32_t words_for_new_object();
  void end_trial();

  // As Shape::at.
  Property* property_at(uint32_t index) { return table->entries()[index].property; }

  void trace(gc::Visitor& visitor);
  void prune(gc::WeakVisitor& visitor);

  Step step;
  TreeShape* parent;
  TreeShape* root;
  // For AddProperty.
  Property added;
  // Shared along a path of the tree: a shape uses the first property_count entries.
  std::shared_ptr<PropertyTable<TableEntry>> table;
  uint32_t inline_count;
  // Some property is private, or has other than the default attributes.
  bool has_unusual_property;

  // The key under which the parent lists this shape.
  uint64_t edge;
  TreeShape* only_transition;
  std::unique_ptr<std::unordered_map<uint64_t, TreeShape*>> transitions;

  // Its enumerable string keys, once they have been asked for.
  ValueArray* enumerable_keys;
  // Holds while its prototypes have nothing for for-in to visit.
  Assumption* no_inherited_keys;

  // In a root only.
  uint32_t inline_capacity;
  uint32_t most_inline_used;
  uint32_t trial_objects;
  bool is_on_trial;
  // The condition of entries that add a property: the prototypes are unchanged, and no shape has been deprecated.
  Assumption* additions_unchanged;

 private:
  TreeShape* find_transition(uint64_t key);
  TreeShape* add_transition(Runtime& rt, Step kind, uint64_t key);
  TreeShape* add_property_transition(Runtime& rt, uint64_t key, const Property& property);
};

// The shape's enumerable string keys, in an array that is shared and must not be changed.
ValueArray* enumerable_keys(Runtime& rt, TreeShape* shape);

inline TreeShape* tree_shape(Shape* shape) {
  SHOAL_ASSERT(!shape->is_dictionary);
  return static_cast<TreeShape*>(shape);
}

// Widens the field's type until it admits the value, and re-encodes the value if it must be.
void generalize(Runtime& rt, Field& field, Value& value);
void end_constancy(Field& field);
// Breaks the field's assumption.
void notify_watchers(Field& field, std::string_view reason);
void trace(Field& field, gc::Visitor& visitor);
void prune(Field& field, gc::WeakVisitor& visitor);

// For a shape that a cache, a field's type or compiled code mentions, and that its holder forgets if it dies. It stays
// only while objects could still come to have it, which is while its prototype lives.
void visit_mentioned_shape(gc::Visitor& visitor, gc::Cell* shape);

}  // namespace shoal
