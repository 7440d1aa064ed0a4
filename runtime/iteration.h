// The iterator protocol, for native code (ECMA-262 7.4).
#pragma once

#include "runtime/object.h"

namespace shoal {

struct IteratorRecord {
  static Result<IteratorRecord> open(Runtime& rt, Value iterable);
  static Result<IteratorRecord> open_with_method(Runtime& rt, Value iterable, Value method);
  // GetIteratorDirect.
  static Result<IteratorRecord> adopt(Runtime& rt, Object* iterator);

  // The next value, or the hole at the end.
  Result<Value> step(Runtime& rt) const;
  Result<void> close(Runtime& rt) const;
  // With an exception pending, which outlives anything that closing throws.
  Failure close_after_throw(Runtime& rt) const;

  Object* iterator;
  Value next;
};

// `{ value, done }`.
Object* make_iterator_result(Runtime& rt, Value value, bool done);

// Whether iterating the value is sure to be a walk over its indices, with nothing else to observe.
bool iterates_by_index(Runtime& rt, Value value);

// Calls visit(Value) -> Result<void> on each value, and closes the iterator if that fails.
template <typename Visit>
Result<void> iterate(Runtime& rt, const IteratorRecord& record, Visit&& visit) {
  for (;;) {
    const Value value = TRY(record.step(rt));
    if (value.is_hole()) return {};
    if (!visit(value)) return record.close_after_throw(rt);
  }
}

template <typename Visit>
Result<void> iterate(Runtime& rt, Value iterable, Visit&& visit) {
  return iterate(rt, TRY(IteratorRecord::open(rt, iterable)), visit);
}

}  // namespace shoal
