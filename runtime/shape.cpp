#include "runtime/shape.h"

#include "runtime/allocation.h"
#include "runtime/dictionary.h"

namespace shoal {

std::string_view name_of(ElementsKind kind) {
  constexpr std::string_view kNames[] = {"packed int32",  "holey int32",  "packed double", "holey double",
                                         "packed values", "holey values", "dictionary",    "frozen",
                                         "none",          "exotic"};
  return is_typed(kind) ? "typed" : kNames[static_cast<size_t>(kind)];
}

Assumption* Field::watch(Runtime& rt, Cell* owner) {
  if (!unchanged) {
    unchanged = Assumption::make(rt);
    rt.heap.write_barrier(owner);
  }
  return unchanged;
}

void notify_watchers(Field& field, std::string_view reason) {
  if (field.unchanged) std::exchange(field.unchanged, nullptr)->invalidate(reason);
}

void generalize(Runtime& rt, Field& field, Value& value) {
  FieldType& type = field.type;
  if (type.admit(value)) {
    // A cell without a shape passes admit's first test whatever the field's type.
    if (value.type() == types::kInternal) type.types |= types::kInternal;
    return;
  }
  if (value.is_object()) {
    const bool is_first_object = !type.types.may_be(types::kObject);
    type.shape = is_first_object && !rt.shape_of(value.cell())->is_dictionary ? value.cell()->shape_id : 0;
  }
  type.types |= value.type();
  notify_watchers(field, "a field got a new type of value");
}

void end_constancy(Field& field) {
  if (std::exchange(field.is_constant, false)) notify_watchers(field, "a constant field changed");
}

void trace(Field& field, gc::Visitor& visitor) {
  visit_mentioned_shape(visitor, visitor.shape(field.type.shape));
  visitor.visit(field.unchanged);
}

// Code that relies on the shape mentions it too, and so goes with it.
void prune(Field& field, gc::WeakVisitor& visitor) {
  if (field.type.shape && !visitor.is_shape_alive(field.type.shape)) field.type.shape = 0;
}

void visit_mentioned_shape(gc::Visitor& visitor, gc::Cell* cell) {
  auto* shape = static_cast<Shape*>(cell);
  // A dictionary's current shape is of use only to its one object.
  if (shape && (!shape->is_dictionary || shape->is_deprecated)) visitor.visit_dependent(shape->prototype, shape);
}

ShapeBase* allocate_shape(Runtime& rt, const Shape& like, size_t bytes) {
  auto* shape = allocate_fixed<ShapeBase>(rt, 0, bytes);
  shape->id = rt.heap.register_shape(shape);
  shape->object_kind = like.object_kind;
  shape->elements_kind = like.elements_kind;
  shape->is_extensible = like.is_extensible;
  shape->is_prototype = like.is_prototype;
  shape->prototype = like.prototype;
  shape->property_count = like.property_count;
  shape->overflow_count = like.overflow_count;
  return shape;
}

void ShapeBase::end_stability() {
  has_departures = true;
  if (stable) std::exchange(stable, nullptr)->invalidate("an object left a stable shape");
}

Shape* Shape::initial(Runtime& rt, CellKind kind, Object* prototype, ElementsKind elements, uint32_t inline_capacity) {
  switch (kind) {
    case CellKind::Array:
      return TreeShape::root_for(rt, kind, prototype, ElementsKind::PackedInt32, 0)
          ->with_computed_property(rt, rt.names.length, kOnlyWritable)
          ->with_elements(rt, elements == ElementsKind::None ? ElementsKind::PackedInt32 : elements);
    case CellKind::StringObject:
      return TreeShape::root_for(rt, kind, prototype, ElementsKind::Exotic, 0)
          ->with_computed_property(rt, rt.names.length, kFrozen);
    case CellKind::Proxy:
    case CellKind::CallableProxy:
    case CellKind::ModuleNamespace:
      return TreeShape::root_for(rt, kind, nullptr, ElementsKind::Exotic, 0);
    default:
      return TreeShape::root_for(rt, kind, prototype, elements, inline_capacity);
  }
}

Property* Shape::find(PropertyKey key) {
  if (property_count == 0) return nullptr;
  if (!is_dictionary) {
    const TreeShape::TableEntry* entry = tree_shape(this)->table->find(key, property_count);
    return entry ? entry->property : nullptr;
  }
  Property* property = dictionary_shape(this)->dictionary->table.find(key, property_count);
  // Set here, so that replacing a dictionary's shape takes constant time.
  if (property) property->owner = this;
  return property;
}

Property* Shape::at(uint32_t index) {
  if (!is_dictionary) return tree_shape(this)->table->entries()[index].property;
  Property* property = &dictionary_shape(this)->dictionary->table.entries()[index];
  property->owner = this;
  return property;
}

Shape* Shape::with_elements_kind(Runtime& rt, ElementsKind kind) {
  SHOAL_CHECK(!is_dictionary);
  if (kind == elements_kind) return this;
  tree_shape(this)->note_departure();
  return tree_shape(this)->with_elements(rt, kind);
}

uint32_t Shape::settled_size_in_words() {
  tree_shape(this)->end_trial();
  return tree_shape(this)->words_for_new_object();
}

Assumption* Shape::stability(Runtime& rt) {
  auto* base = static_cast<ShapeBase*>(this);
  if (base->has_departures) return nullptr;
  if (is_dictionary) dictionary_shape(this)->rely_on(DictionaryShape::Reliance::Absence);
  if (!base->stable) base->stable = Assumption::make(rt);
  return base->stable;
}

}  // namespace shoal
