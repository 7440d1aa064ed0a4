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
  // For a built-in iterator, a faster `step` that makes no result object, or else null. See LeafMethod.
  using QuickStep = Value (*)(Runtime& rt, Value iterator, Value, Value);
  QuickStep find_quick_step(Runtime& rt) const;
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
  // Looking for a quick step costs as much as a few plain ones.
  constexpr uint64_t kPlainSteps = 3;
  IteratorRecord::QuickStep quick_step = nullptr;
  for (uint64_t count = 0;; ++count) {
    if (count == kPlainSteps) quick_step = record.find_quick_step(rt);
    Value value = quick_step ? quick_step(rt, record.iterator, {}, {}) : Value::thrown();
    if (value.is_thrown()) value = TRY(record.step(rt));
    if (value.is_hole()) return {};
    if (!visit(value)) return record.close_after_throw(rt);
  }
}

template <typename Visit>
Result<void> iterate(Runtime& rt, Value iterable, Visit&& visit) {
  return iterate(rt, TRY(IteratorRecord::open(rt, iterable)), visit);
}

}  // namespace shoal
