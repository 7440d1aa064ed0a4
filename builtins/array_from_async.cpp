// Array.fromAsync (23.1.2.2 of the 2026 edition). It is an async function, so each await ends one of the steps below
// and names the next.
#include "builtins/array_methods.h"
#include "runtime/generator.h"
#include "runtime/promise.h"

namespace shoal {
namespace {

struct Task : Cell {
  Promise* promise;
  Value mapper;
  Value mapper_receiver;
  Object* result;
  Value index;
  IteratorRecord source;  // With no `next`, its iterator is an array-like of this length.
  Value length;
  Value error;  // While the iterator is being closed.
};

using Step = Result<void> (*)(Runtime& rt, Task* task, Value awaited);

Result<void> reject(Runtime& rt, Task* task, Value) {
  task->promise->reject(rt, task->error);
  return {};
}

// Ignores how the await ended.
Result<void> resume_closing(Runtime& rt, Value task, Value, Value) {
  return reject(rt, static_cast<Task*>(task.cell()), {});
}

// 7.4.13 AsyncIteratorClose, with an exception pending, and then rejection.
Result<void> close_and_reject(Runtime& rt, Task* task) {
  rt.store(task, task->error, rt.take_exception());
  const auto begin_closing = [&]() -> Result<bool> {
    const Value method = TRY(get_method(rt, task->source.iterator, rt.names.return_));
    if (!method.is_undefined()) TRY(await(rt, TRY(call(rt, method, task->source.iterator)), resume_closing, task));
    return !method.is_undefined();
  };
  if (!task->source.next.is_hole() && begin_closing().value_or(false)) return {};
  rt.take_exception();
  return reject(rt, task, {});
}

template <Step kStep, bool kClosesOnRejection = false>
Result<void> resume(Runtime& rt, Value state, Value awaited, Value is_rejected) {
  auto* task = static_cast<Task*>(state.cell());
  const Result<void> outcome = is_rejected.is_true() ? throw_value(rt, awaited) : kStep(rt, task, awaited);
  if (outcome) return {};
  if (kClosesOnRejection && is_rejected.is_true()) return close_and_reject(rt, task);
  task->promise->reject(rt, rt.take_exception());
  return {};
}

Result<void> request_next(Runtime& rt, Task* task);

Result<void> finish(Runtime& rt, Task* task) {
  TRY(set(rt, task->result, rt.names.length, task->index));
  task->promise->resolve(rt, task->result);
  return {};
}

Result<void> store(Runtime& rt, Task* task, Value value) {
  const auto index = static_cast<uint64_t>(task->index.as_number());
  if (!ArrayResult(task->result).define(rt, index, value)) return close_and_reject(rt, task);
  task->index = Value::number(index + 1);
  return request_next(rt, task);
}

Result<void> map(Runtime& rt, Task* task, Value value) {
  if (task->mapper.is_undefined()) return store(rt, task, value);
  const Result<Value> mapped = call(rt, task->mapper, task->mapper_receiver, {value, task->index});
  return mapped && await(rt, *mapped, resume<store, true>, task) ? Result<void>() : close_and_reject(rt, task);
}

Result<void> read_iterator_result(Runtime& rt, Task* task, Value result) {
  if (to_boolean(TRY(get(rt, TRY(require_object(rt, result)), rt.names.done)))) return finish(rt, task);
  return map(rt, task, TRY(get(rt, result, rt.names.value)));
}

Result<void> request_next(Runtime& rt, Task* task) {
  const IteratorRecord source = task->source;
  if (!source.next.is_hole())
    return await(rt, TRY(call(rt, source.next, source.iterator)), resume<read_iterator_result>, task);
  if (task->index == task->length) return finish(rt, task);
  return await(rt, TRY(get_element(rt, source.iterator, static_cast<uint64_t>(task->index.as_number()))), resume<map>,
               task);
}

Result<void> start(Runtime& rt, Promise* promise, const CallInfo& info) {
  const Value items = info[0];
  if (!info[1].is_undefined()) TRY(require_callable(rt, info[1]));
  const Value async_method = TRY(get_method(rt, items, rt.symbols.async_iterator));
  const Value method = async_method.is_undefined() ? TRY(get_method(rt, items, rt.symbols.iterator)) : async_method;

  IteratorRecord source{};
  std::optional<uint64_t> length;
  if (method.is_undefined()) {
    const ArrayLike array_like = TRY(ArrayLike::from(rt, items));
    source.iterator = array_like.object;
    length = array_like.length;
  }
  Object* result = TRY(ArrayResult::from_constructor(rt, info.receiver, length)).object(rt);
  if (!length) source = TRY(IteratorRecord::open_with_method(rt, items, method));
  if (!length && async_method.is_undefined()) source = TRY(make_async_from_sync_iterator(rt, source));

  auto* task = make_cell<Task>(rt);
  task->promise = promise;
  task->mapper = info[1];
  task->mapper_receiver = info[2];
  task->result = result;
  task->index = Value::int32(0);
  task->source = source;
  task->length = Value::number(length.value_or(0));
  return request_next(rt, task);
}

}  // namespace

Result<Value> array_from_async(Runtime& rt, const CallInfo& info) {
  Promise* promise = Promise::make(rt);
  if (!start(rt, promise, info)) promise->reject(rt, rt.take_exception());
  return promise;
}

}  // namespace shoal
