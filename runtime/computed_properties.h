// Data properties that take no slot, because their object knows the value anyway.
#pragma once

#include "runtime/function.h"

namespace shoal {

// The length of an array or a String object; a function's length, name or prototype.
Value read_computed_property(Runtime& rt, Object* object, PropertyKey key);

// The shape of a function that has only its length and name.
Shape* function_shape(Runtime& rt, CellKind kind, Object* prototype);
// The shape must be one of those.
NativeFunction* make_native_function(Runtime& rt, Shape* shape, NativeCode code, String* name, uint32_t length,
                                     std::span<const Value> captured = {});

}  // namespace shoal
