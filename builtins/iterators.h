// Iterator helpers (27.1.2): iterators that behave like generators, written as a step function over a few fields.
#pragma once

#include "builtins/array_like.h"

namespace shoal {

struct IteratorHelper : Object {
  static constexpr CellKind kKind = CellKind::IteratorHelper;

  enum class State : uint8_t { NotStarted, Suspended, Running, Done };

  // The next value, or the hole at the end. A failure ends the helper too, and has closed what it must.
  using Step = Result<Value> (*)(Runtime& rt, IteratorHelper* helper);
  // Closes the iterators beneath it, for `return`.
  using Close = Result<void> (*)(Runtime& rt, IteratorHelper* helper);

  static IteratorHelper* make(Runtime& rt, Step step, Close close);

  Step step;
  Close close;
  double count;
  State state;

  // Each kind of helper uses some of these.
  IteratorRecord source;
  IteratorRecord inner;
  Value operand;
  Array* list;
  Array* padding;
};

// 7.4.5 GetIteratorFlattenable
Result<IteratorRecord> open_flattenable(Runtime& rt, Value value, bool allows_strings = false);

// 7.4.9 IteratorStep, which does not read the value. Returns whether the iterator is done.
Result<bool> skip_value(Runtime& rt, const IteratorRecord& record);

// Closes the iterator if the result is a failure.
template <typename T>
Result<T> closing_on_throw(Runtime& rt, const IteratorRecord& record, Result<T> result) {
  if (!result) return record.close_after_throw(rt);
  return result;
}

// iterator_helpers.cpp: the methods of Iterator.prototype that give a helper.
Result<Value> iterator_chunks(Runtime& rt, const CallInfo& info);
Result<Value> iterator_drop(Runtime& rt, const CallInfo& info);
Result<Value> iterator_filter(Runtime& rt, const CallInfo& info);
Result<Value> iterator_flat_map(Runtime& rt, const CallInfo& info);
Result<Value> iterator_map(Runtime& rt, const CallInfo& info);
Result<Value> iterator_take(Runtime& rt, const CallInfo& info);
Result<Value> iterator_windows(Runtime& rt, const CallInfo& info);

// iterator_combining.cpp: the functions of Iterator that give one.
Result<Value> iterator_concat(Runtime& rt, const CallInfo& info);
Result<Value> iterator_zip(Runtime& rt, const CallInfo& info);
Result<Value> iterator_zip_keyed(Runtime& rt, const CallInfo& info);

// The first steps of a method of Iterator.prototype. If check() fails, the receiver is closed before its `next` is
// read.
template <typename Check>
Result<IteratorRecord> this_iterator(Runtime& rt, const CallInfo& info, Check check) {
  Object* object = TRY(this_as<Object>(rt, info));
  TRY(closing_on_throw(rt, {object, kUndefined}, check()));
  return IteratorRecord::adopt(rt, object);
}

inline Result<IteratorRecord> this_iterator_with_callback(Runtime& rt, const CallInfo& info) {
  return this_iterator(rt, info, [&] { return require_callable(rt, info[0]); });
}

}  // namespace shoal
