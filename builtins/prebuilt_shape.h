// Making an object directly in its final shape, which an earlier object reached one property at a time.
#pragma once

#include "runtime/named_properties.h"
#include "runtime/shape_tree.h"

namespace shoal {

// Whether the shape's properties from `first` on can hold these values as they stand. It re-encodes those that belong
// in fields of doubles.
inline bool shape_admits(Shape* shape, uint32_t first, std::span<Value> values) {
  if (shape->is_deprecated) return false;
  for (Value& value : values)
    if (!tree_shape(shape)->property_at(first++)->field.type.admit(value)) return false;
  return true;
}

// For an object that was allocated with a shape that admits the values.
inline void initialize_properties(Runtime& rt, Object* object, uint32_t first, std::span<const Value> values) {
  Shape* shape = rt.shape_of(object);
  if (shape->overflow_count > 0) grow_overflow(rt, object, overflow_capacity_for(shape->overflow_count));
  for (const Value value : values) slot_of(object, *tree_shape(shape)->property_at(first++)) = value;
  rt.heap.write_barrier(object);
}

}  // namespace shoal
