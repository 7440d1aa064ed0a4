// What a for-in loop keeps between its iterations.
#pragma once

#include "runtime/object.h"

namespace shoal {

struct ForInState : Cell {
  static constexpr CellKind kKind = CellKind::Record;

  // Null unless the value's shape already lists its keys. Runs no JavaScript.
  static ForInState* try_make(Runtime& rt, Value value);
  static ForInState* make(Runtime& rt, Object* object, ValueArray* keys);

  bool has_kept_its_shape() const { return Value::number(object->shape_id) == shape_id; }
  // The property of key i, if it is also the object's property i, as it usually is. Else null.
  const Property* find_by_position(Runtime& rt, uint32_t index) const;
  // `base[key]`, if those are the loop's object and its current key, and reading runs no code. Else the hole.
  Value current_value(Runtime& rt, Value base, Value key) const;

  Object* object;
  ValueArray* keys;
  Value next_index;
  // The id of the object's shape if key i is that shape's property i, and the shape to keep the id in use.
  Value shape_id;
  Shape* shape;
};

}  // namespace shoal
