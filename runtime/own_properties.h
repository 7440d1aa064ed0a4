// The own properties of every object but a proxy, seen alike: ordinary ones, and those that strings, typed arrays,
// mapped arguments and module namespaces make up.
#pragma once

#include "runtime/elements.h"
#include "runtime/named_properties.h"
#include "runtime/properties.h"

namespace shoal {

using OwnProperty = Element;

// Whether the key names an element of a typed array, in range or not: an index or any other canonical numeric string.
// Such a key is never looked for in the prototypes.
bool is_typed_element_key(Object* object, PropertyKey key);

// Whether a named key's lookup in an object of this shape is anything but Shape::find.
bool intercepts(Shape* shape, PropertyKey key);

// Fails only for a module's export that is not yet initialized.
Result<OwnProperty> find_own(Runtime& rt, Object* object, PropertyKey key);

// Assigns to a writable data property, which is not an element of a typed array.
Result<bool> overwrite_own(Runtime& rt, Object* object, PropertyKey key, Value value, OnRefusal on_refusal);
// Adds a property that the object lacks, if it may.
Result<bool> add_own(Runtime& rt, Object* object, PropertyKey key, OwnProperty property, OnRefusal on_refusal);
Result<bool> define_own(Runtime& rt, Object* object, PropertyKey key, const PropertyDescriptor& descriptor,
                        OnRefusal on_refusal);
Result<bool> delete_own(Runtime& rt, Object* object, PropertyKey key, OnRefusal on_refusal);

// Converts the value, then stores it if the key is in range.
Result<void> set_typed_element(Runtime& rt, Object* array, PropertyKey key, Value value);

PropertyDescriptor descriptor_of(OwnProperty property);
// Whether an existing property may be redefined so (the validating half of ValidateAndApplyPropertyDescriptor).
bool may_redefine(Runtime& rt, const PropertyDescriptor& current, const PropertyDescriptor& descriptor);

// The key may be empty.
SHOAL_COLD Failure throw_nullish_access(Runtime& rt, Value base, PropertyKey key, bool is_store);

// False, or a TypeError whose message has the key for its first {} and the object for the next.
SHOAL_COLD Result<bool> refuse(Runtime& rt, OnRefusal on_refusal, std::string_view message, PropertyKey key = {},
                               Value object = Value::undefined());

}  // namespace shoal
