// Arguments objects (ECMA-262 10.4.4). function.h declares how they are made.
#pragma once

#include "runtime/function.h"

namespace shoal {

struct MappedArguments : Object {
  static constexpr CellKind kKind = CellKind::MappedArguments;

  void unmap(uint32_t index) { slots->data()[index] = Value::hole(); }

  Context* context;
  // For each argument, the context slot that it is an alias of, or the hole.
  ValueArray* slots;
};

// The elements of an arguments object that is still as it was made. Empty for any other value.
std::span<const Value> plain_arguments(Runtime& rt, Value value);

// Null unless the object is a mapped arguments object and the key is one of its aliases.
inline Value* aliased_variable(Object* object, PropertyKey key) {
  auto* arguments = object->try_as<MappedArguments>();
  if (!arguments || !key.is_index() || key.index() >= arguments->slots->capacity) return nullptr;
  const Value slot = arguments->slots->data()[key.index()];
  return slot.is_hole() ? nullptr : &arguments->context->slots()[slot.as_int32()];
}

}  // namespace shoal
