#include "runtime/named_properties.h"

#include <vector>

#include "runtime/builtin_objects.h"
#include "runtime/computed_properties.h"
#include "runtime/prototypes.h"
#include "runtime/reporting.h"
#include "runtime/state.h"

namespace shoal {
namespace {

using Reliance = DictionaryShape::Reliance;

// Past these an object that needs a new shape becomes a dictionary instead.
constexpr uint32_t kMaxProperties = 1000;
constexpr uint32_t kMaxComputedKeys = 24;
constexpr size_t kMaxTransitions = 1024;
constexpr size_t kMaxComputedTransitions = 128;

void set_shape(Runtime& rt, Object* object, TreeShape* shape) {
  if (shape->id == object->shape_id) return;
  tree_shape(rt.shape_of(object))->note_departure();
  rt.store_shape(object, shape->id);
}

// Takes the object from `root` through the steps that made its shape, with `edit(Property&)` applied to a copy of each
// property on the way. The slots stay as they are.
template <typename Edit>
void replay(Runtime& rt, Object* object, TreeShape* root, Edit edit) {
  std::vector<TreeShape*> path;
  for (TreeShape* shape = tree_shape(rt.shape_of(object)); shape->parent; shape = shape->parent) path.push_back(shape);
  TreeShape* shape = root;
  for (; !path.empty(); path.pop_back()) {
    const TreeShape* step = path.back();
    if (step->step == TreeShape::Step::ChangeElements) {
      shape = shape->with_elements(rt, step->elements_kind);
    } else if (step->step == TreeShape::Step::ForbidExtensions) {
      shape = shape->without_extensions(rt);
    } else {
      Property property = step->added;
      edit(property);
      if (property.storage == Storage::Computed) {
        shape = shape->with_computed_property(rt, property.key, property.attributes);
        continue;
      }
      shape = shape->with_property(rt, property.key, property.attributes, slot_of(object, property));
      // Otherwise an object could leave a shape, change, and come back to a field that claims it never did.
      if (!property.field.is_constant) end_constancy(shape->added.field);
    }
  }
  set_shape(rt, object, shape);
}

TreeShape* root_of(Runtime& rt, Object* object) { return tree_shape(rt.shape_of(object))->root; }

TreeShape* current_tree_shape(Runtime& rt, Object* object) {
  if (rt.shape_of(object)->is_deprecated) migrate(rt, object);
  return tree_shape(rt.shape_of(object));
}

bool should_share_shape(Runtime& rt, TreeShape* shape, PropertyKey key, Value value, Attributes attributes,
                        KeySource source) {
  if (shape->find_property_transition(key, attributes)) return true;
  if (attributes.is_accessor()) {
    // Only a shape of its own lets a cache know an object's getter. So the first object with this accessor, which is
    // often the only one, becomes a dictionary, and leaves a transition for any others.
    if (shape->property_count < kMaxProperties) shape->with_property(rt, key, attributes, value);
    return false;
  }
  const bool is_computed = source == KeySource::Computed && !key.is_symbol();
  return shape->property_count < (is_computed ? kMaxComputedKeys : kMaxProperties) &&
         shape->transition_count() < (is_computed ? kMaxComputedTransitions : kMaxTransitions);
}

}  // namespace

void migrate(Runtime& rt, Object* object) {
  replay(rt, object, root_of(rt, object), [](Property&) {});
}

void write_cell(Runtime& rt, PropertyCell* cell, Value value) {
  Field& field = cell->field;
  if (field.is_constant && (cell->value.is_hole() || cell->value.is_undefined())) {
    notify_watchers(field, "a global variable was initialized");
    if (!value.is_undefined()) field.type = {};
    // Only the first undefined is a placeholder.
    field.is_constant = cell->value.is_hole() || !value.is_undefined();
  } else {
    end_constancy(field);
  }
  generalize(rt, field, value);
  rt.store(cell, cell->value, value);
}

Value read_indirect_property(Runtime& rt, Object* object, Property* property) {
  if (property->lazy_row) make_lazy_property(rt, object, *property);
  if (property->storage == Storage::Computed) return read_computed_property(rt, object, property->key);
  const Value item = object->overflow->data()[property->slot];
  return property->storage == Storage::Cell ? item.as<PropertyCell>()->value : item;
}

void write_property(Runtime& rt, Object* object, Property* property, Value value) {
  Shape* shape = rt.shape_of(object);
  if (property->storage == Storage::Computed) {
    if (!property->lazy_row && property->key == rt.names.prototype)
      return set_function_prototype(rt, object->as<Function>(), value);
    return reconfigure_property(rt, object, property->key, value, property->attributes);
  }
  if (property->storage == Storage::Cell)
    return write_cell(rt, object->overflow->data()[property->slot].as<PropertyCell>(), value);

  Field& field = property->field;
  if (shape->is_dictionary && field.is_constant) {
    // Polyfills often store back what was there.
    if (shape->is_prototype && slot_of(object, *property) == value) return;
    note_property_change(rt, dictionary_shape(shape), property->key);
  }
  end_constancy(field);
  if (!shape->is_dictionary && field.type.types == types::kInt32 && value.is_double()) {
    tree_shape(property->owner)->deprecate(rt);
    slot_of(object, *property) = value;
    return migrate(rt, object);
  }
  generalize(rt, field, value);
  store_in_slot(rt, object, *property, value);
}

void append_property(Runtime& rt, Object* object, PropertyKey key, Value value, Attributes attributes,
                     KeySource source) {
  if (key == rt.symbols.has_instance) rt.state().has_custom_has_instance = true;
  if (!rt.shape_of(object)->is_dictionary) {
    TreeShape* shape = current_tree_shape(rt, object);
    if (should_share_shape(rt, shape, key, value, attributes, source)) {
      TreeShape* next = shape->with_property(rt, key, attributes, value);
      if (next->added.storage == Storage::Overflow)
        grow_overflow(rt, object, overflow_capacity_for(next->overflow_count));
      store_in_slot(rt, object, next->added, value);
      return set_shape(rt, object, next);
    }
  }
  note_property_change(rt, make_dictionary(rt, object), key);
  set_dictionary_value(rt, object, append_to_dictionary(rt, object, key, attributes), value);
}

void reconfigure_property(Runtime& rt, Object* object, PropertyKey key, Value value, Attributes attributes) {
  Property* property = rt.shape_of(object)->find(key);
  // An array's length and a function's prototype have a home of their own for good.
  const bool stays_computed =
      property->storage == Storage::Computed && !property->lazy_row && !property->attributes.is_configurable();
  if (stays_computed && key == rt.names.prototype) set_function_prototype(rt, object->as<Function>(), value);

  if (!rt.shape_of(object)->is_dictionary && (stays_computed || property->storage != Storage::Computed) &&
      !attributes.is_accessor()) {
    const bool changes_value = !stays_computed && slot_of(object, *property) != value;
    if (changes_value) {
      end_constancy(property->field);
      store_in_slot(rt, object, *property, value);
    }
    return replay(rt, object, root_of(rt, object), [&](Property& copy) {
      if (copy.key == key) copy.attributes = attributes;
    });
  }

  make_dictionary(rt, object);
  DictionaryShape* shape = prepare_change(rt, object, Reliance::Presence);
  note_property_change(rt, shape, key);
  property = shape->find(key);
  property->attributes = attributes;
  if (stays_computed) return;
  retire(object, *property);
  set_dictionary_value(rt, object, *property, value);
}

void remove_property(Runtime& rt, Object* object, PropertyKey key) {
  if (!rt.shape_of(object)->is_dictionary) {
    TreeShape* shape = current_tree_shape(rt, object);
    // Undoing the last addition needs no dictionary.
    if (shape->step == TreeShape::Step::AddProperty && shape->added.key == key &&
        shape->added.storage != Storage::Computed) {
      end_constancy(shape->added.field);
      slot_of(object, shape->added) = Value::hole();
      return set_shape(rt, object, shape->parent);
    }
  }
  note_property_change(rt, make_dictionary(rt, object), key);
  remove_from_dictionary(rt, object, key);
}

void restrict_properties(Runtime& rt, Object* object, uint8_t attribute_bits) {
  const auto restrict = [&](Property& property) {
    if (!property.key.is_private()) property.attributes.bits &= ~attribute_bits;
  };
  if (!rt.shape_of(object)->is_dictionary) return replay(rt, object, root_of(rt, object), restrict);

  Dictionary& dictionary = *prepare_change(rt, object, Reliance::Presence)->dictionary;
  if (dictionary.chain_unchanged) dictionary.chain_unchanged->invalidate("a prototype was sealed");
  for (Property& property : dictionary.table.entries()) {
    if (property.key.is_empty()) continue;
    restrict(property);
    if (property.storage != Storage::Cell) continue;
    const Value value = read_property(rt, object, &property);
    retire(object, property);
    set_dictionary_value(rt, object, property, value);
  }
}

void change_elements_kind(Runtime& rt, Object* object, ElementsKind kind) {
  Shape* shape = rt.shape_of(object);
  if (shape->elements_kind == kind) return;
  rt.events().report([&] { return elements_changed(rt, shape->elements_kind, kind); });
  if (shape->is_dictionary) {
    prepare_change(rt, object, Reliance::Presence)->elements_kind = kind;
  } else {
    set_shape(rt, object, current_tree_shape(rt, object)->with_elements(rt, kind));
  }
}

void change_prototype(Runtime& rt, Object* object, Object* prototype) {
  if (prototype) use_as_prototype(rt, prototype);
  if (!rt.shape_of(object)->is_dictionary) {
    TreeShape* root = root_of(rt, object);
    root = TreeShape::root_for(rt, root->object_kind, prototype, root->elements_kind, root->inline_capacity);
    return replay(rt, object, root, [](Property&) {});
  }
  DictionaryShape* shape = prepare_change(rt, object, Reliance::Presence);
  note_prototype_change(rt, shape);
  shape->prototype = prototype;
  rt.heap.write_barrier(shape);
}

void forbid_extensions(Runtime& rt, Object* object) {
  if (rt.shape_of(object)->is_dictionary) {
    prepare_change(rt, object, Reliance::Presence)->is_extensible = false;
  } else {
    set_shape(rt, object, current_tree_shape(rt, object)->without_extensions(rt));
  }
}

}  // namespace shoal
