// Where an object keeps its named properties, and the changes of shape that go with changing them. Nothing here checks
// what the language permits or runs JavaScript: properties.h does that.
#pragma once

#include "runtime/runtime.h"

namespace shoal {

// For Inline and Overflow storage.
inline Value& slot_of(Object* object, const Property& property) {
  return property.storage == Storage::Inline ? object->word(property.slot) : object->overflow->data()[property.slot];
}

inline void store_in_slot(Runtime& rt, Object* object, const Property& property, Value value) {
  Cell* holder = property.storage == Storage::Inline ? static_cast<Cell*>(object) : object->overflow;
  rt.store(holder, slot_of(object, property), value);
}

Value read_indirect_property(Runtime& rt, Object* object, Property* property);

// The value, or the AccessorPair, of a property of the object's shape.
inline Value read_property(Runtime& rt, Object* object, Property* property) {
  if (property->storage <= Storage::Overflow) [[likely]]
    return slot_of(object, *property);
  return read_indirect_property(rt, object, property);
}

// For any data property but an array's length.
void write_property(Runtime& rt, Object* object, Property* property, Value value);

void write_cell(Runtime& rt, PropertyCell* cell, Value value);

// Keys that a program computes are often data rather than fields, so an object takes fewer of them before it becomes a
// dictionary.
enum class KeySource : uint8_t { Written, Computed };

void append_property(Runtime& rt, Object* object, PropertyKey key, Value value, Attributes attributes,
                     KeySource source = KeySource::Written);
// Gives an existing property new attributes and a new value or AccessorPair.
void reconfigure_property(Runtime& rt, Object* object, PropertyKey key, Value value, Attributes attributes);
void remove_property(Runtime& rt, Object* object, PropertyKey key);
// Clears these attribute bits in every named property but the private ones.
void restrict_properties(Runtime& rt, Object* object, uint8_t attribute_bits);

// These change only the shape.
void change_elements_kind(Runtime& rt, Object* object, ElementsKind kind);
void change_prototype(Runtime& rt, Object* object, Object* prototype);
void forbid_extensions(Runtime& rt, Object* object);

}  // namespace shoal
