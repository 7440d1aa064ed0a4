// Keeps the assumptions about prototype chains and built-in objects true, by hearing of every change to them.
#pragma once

#include "runtime/dictionary.h"

namespace shoal {

// Makes the object an immovable dictionary that reports its changes.
Dictionary& use_as_prototype(Runtime& rt, Object* object);

// For the shape of a string, symbol, BigInt, number or boolean.
Object* prototype_of_primitive(Realm& realm, ShapeId shape);

// Each is called for a dictionary that is about to change.
void note_property_change(Runtime& rt, DictionaryShape* shape, PropertyKey key);
void note_new_element(Runtime& rt, DictionaryShape* shape);
void note_prototype_change(Runtime& rt, DictionaryShape* shape);

// For the shape of an array or a typed array: whether it inherits the built-in @@iterator, and that is unchanged.
bool has_builtin_array_iterator(Runtime& rt, Shape* shape);

// Whether an index that an object of this shape lacks is sure to be missing from its prototypes too.
bool prototypes_lack_elements(Runtime& rt, Shape* shape);
// Holds while that stays true. Null if it is not true now.
Assumption* no_inherited_elements(Runtime& rt, Shape* shape);

}  // namespace shoal
