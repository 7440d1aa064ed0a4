// The prototypes of generators and of async functions and iterators (ECMA-262 27.1.4, 27.1.6, 27.3 to 27.7).
#include "runtime/generator.h"

#include "builtins/support.h"
#include "runtime/promise.h"

namespace shoal {
namespace {

bool has_kind(Value value, CellKind kind) { return value.is_cell() && value.cell()->kind() == kind; }

// Runs start(promise), and rejects the promise if that throws.
template <typename Start>
Value with_promise(Runtime& rt, Start start) {
  Promise* promise = Promise::make(rt);
  if (!start(promise)) promise->reject(rt, rt.take_exception());
  return promise;
}

template <ResumeMode kMode>
Result<Value> resume_generator(Runtime& rt, const CallInfo& info) {
  if (!has_kind(info.receiver, CellKind::Generator)) return throw_incompatible_receiver(rt, info);
  return info.receiver.as<Generator>()->resume(rt, kMode, info[0]);
}

template <ResumeMode kMode>
Result<Value> resume_async_generator(Runtime& rt, const CallInfo& info) {
  if (has_kind(info.receiver, CellKind::AsyncGenerator))
    return info.receiver.as<Generator>()->enqueue(rt, kMode, info[0]);
  return with_promise(rt, [&](Promise*) -> Result<void> { return throw_incompatible_receiver(rt, info); });
}

// The state is the promise to settle, whether the iterator is done, and the iterator to close on rejection, if any.
Result<void> unwrap_value(Runtime& rt, Value state, Value value, Value is_rejected) {
  const Value* parts = state.as<ValueArray>()->data();
  auto* promise = parts[0].as<Promise>();
  if (!is_rejected.is_true()) {
    promise->resolve(rt, make_iterator_result(rt, value, parts[1].is_true()));
    return {};
  }
  if (parts[2].is_object() && !IteratorRecord{parts[2].as<Object>(), {}}.close(rt)) rt.take_exception();
  promise->reject(rt, value);
  return {};
}

// 27.1.6.4 AsyncFromSyncIteratorContinuation
Result<void> continue_from_sync(Runtime& rt, const IteratorRecord& record, Value result, Promise* promise,
                                bool closes_on_rejection) {
  if (!result.is_object()) return throw_type_error(rt, "Iterator result {} is not an object", {describe(rt, result)});
  const bool done = to_boolean(TRY(get(rt, result, rt.names.done)));
  const Value value = TRY(get(rt, result, rt.names.value));
  const bool closes = closes_on_rejection && !done;
  const Value state[] = {promise, Value::boolean(done), closes ? Value(record.iterator) : kUndefined};
  if (await(rt, value, unwrap_value, ValueArray::make(rt, state))) return {};
  return closes ? record.close_after_throw(rt) : Failure(Thrown{});
}

template <ResumeMode kMode>
Result<Value> resume_sync_iterator(Runtime& rt, const CallInfo& info) {
  return with_promise(rt, [&](Promise* promise) -> Result<void> {
    const IteratorRecord record = info.receiver.as<AsyncFromSyncIterator>()->record;
    Value method = record.next;
    if (kMode != ResumeMode::Next) {
      method = TRY(get_method(rt, record.iterator, kMode == ResumeMode::Throw ? rt.names.throw_ : rt.names.return_));
      if (method.is_undefined() && kMode == ResumeMode::Return) {
        promise->resolve(rt, make_iterator_result(rt, info[0], true));
        return {};
      }
      if (method.is_undefined()) {
        TRY(record.close(rt));
        return throw_type_error(rt, "The iterator does not provide a 'throw' method");
      }
    }
    const Value result = TRY(call(rt, method, record.iterator, info.arguments().first(std::min(info.count, 1U))));
    return continue_from_sync(rt, record, result, promise, kMode != ResumeMode::Return);
  });
}

Result<void> finish_disposal(Runtime& rt, Value promise, Value result, Value is_rejected) {
  is_rejected.is_true() ? promise.as<Promise>()->reject(rt, result) : promise.as<Promise>()->resolve(rt, kUndefined);
  return {};
}

// %AsyncIteratorPrototype%[@@asyncDispose]
Result<Value> dispose_async_iterator(Runtime& rt, const CallInfo& info) {
  return with_promise(rt, [&](Promise* promise) -> Result<void> {
    const Value method = TRY(get_method(rt, info.receiver, rt.names.return_));
    if (!method.is_undefined()) return await(rt, TRY(call(rt, method, info.receiver)), finish_disposal, promise);
    promise->resolve(rt, kUndefined);
    return {};
  });
}

constexpr Row read_only_link(std::string_view name, Intrinsic target) {
  return Row::link(name, target, kOnlyConfigurable);
}

constexpr Row kGeneratorFunctionRows[] = {
    read_only_link("prototype", Intrinsic::GeneratorPrototype),
    read_only_link("constructor", Intrinsic::GeneratorFunction),
    Row::tag("GeneratorFunction"),
};

constexpr Row kAsyncGeneratorFunctionRows[] = {
    read_only_link("prototype", Intrinsic::AsyncGeneratorPrototype),
    read_only_link("constructor", Intrinsic::AsyncGeneratorFunction),
    Row::tag("AsyncGeneratorFunction"),
};

constexpr Row kAsyncFunctionRows[] = {
    read_only_link("constructor", Intrinsic::AsyncFunction),
    Row::tag("AsyncFunction"),
};

constexpr Row kGeneratorRows[] = {
    read_only_link("constructor", Intrinsic::GeneratorFunctionPrototype),
    Row::method("next", resume_generator<ResumeMode::Next>, 1, Known::GeneratorNext),
    Row::method("return", resume_generator<ResumeMode::Return>, 1),
    Row::method("throw", resume_generator<ResumeMode::Throw>, 1),
    Row::tag("Generator"),
};

constexpr Row kAsyncGeneratorRows[] = {
    read_only_link("constructor", Intrinsic::AsyncGeneratorFunctionPrototype),
    Row::method("next", resume_async_generator<ResumeMode::Next>, 1),
    Row::method("return", resume_async_generator<ResumeMode::Return>, 1),
    Row::method("throw", resume_async_generator<ResumeMode::Throw>, 1),
    Row::tag("AsyncGenerator"),
};

constexpr Row kAsyncIteratorRows[] = {
    Row::method("@@asyncIterator", return_this, 0),
    Row::method("@@asyncDispose", dispose_async_iterator, 0),
};

constexpr Row kAsyncFromSyncRows[] = {
    Row::method("next", resume_sync_iterator<ResumeMode::Next>, 1),
    Row::method("return", resume_sync_iterator<ResumeMode::Return>, 1),
    Row::method("throw", resume_sync_iterator<ResumeMode::Throw>, 1),
};

constexpr BuiltinObject kTables[] = {
    object_table(Intrinsic::GeneratorFunctionPrototype, kGeneratorFunctionRows, Intrinsic::FunctionPrototype),
    object_table(Intrinsic::AsyncGeneratorFunctionPrototype, kAsyncGeneratorFunctionRows, Intrinsic::FunctionPrototype),
    object_table(Intrinsic::AsyncFunctionPrototype, kAsyncFunctionRows, Intrinsic::FunctionPrototype),
    object_table(Intrinsic::GeneratorPrototype, kGeneratorRows, Intrinsic::IteratorPrototype),
    object_table(Intrinsic::AsyncGeneratorPrototype, kAsyncGeneratorRows, Intrinsic::AsyncIteratorPrototype),
    object_table(Intrinsic::AsyncIteratorPrototype, kAsyncIteratorRows),
    object_table(Intrinsic::AsyncFromSyncIteratorPrototype, kAsyncFromSyncRows, Intrinsic::AsyncIteratorPrototype),
};

}  // namespace

void install_generator(Runtime& rt) { rt.add_builtins(kTables); }

}  // namespace shoal
