// Promise (27.2.3 to 27.2.5). runtime/promise.h has the machinery beneath.
#include "runtime/promise.h"

#include "builtins/array_like.h"

namespace shoal {
namespace {

// 27.2.3.1
Result<Value> promise_constructor(Runtime& rt, const CallInfo& info) {
  if (!info.is_construct()) return throw_requires_new(rt, info);
  if (!info[0].is_callable())
    return throw_type_error(rt, "Promise resolver {} is not a function", {describe(rt, info[0])});
  Promise* promise =
      Promise::make(rt, TRY(prototype_from_constructor(rt, info.new_target, Intrinsic::PromisePrototype)));
  const ResolvingFunctions functions = make_resolving_functions(rt, promise);
  if (!call(rt, info[0], kUndefined, {functions.resolve, functions.reject}))
    TRY(call(rt, functions.reject, kUndefined, {rt.take_exception()}));
  return promise;
}

enum class Combinator : uint8_t { All, AllSettled, Any, Race };

// What one call of all, allSettled or any has gathered.
struct Gathering : Cell {
  // The results, once nothing remains; until then null.
  Array* count_down(Runtime& rt) {
    remaining = Value::int32(remaining.as_int32() - 1);
    if (remaining.as_int32() > 0) return nullptr;
    return make_array(rt, {results->values(), results->length});
  }

  PromiseCapability capability;
  Array* results;  // With holes for those still to come. No program sees this array.
  Value remaining;
};

Value make_aggregate_error(Runtime& rt, Array* errors) {
  Object* error = make_error(rt, ErrorType::Error, ascii_string(rt, "All promises were rejected"),
                             rt.intrinsic(Intrinsic::AggregateErrorPrototype));
  add_property(rt, error, rt.names.errors, errors, kNotEnumerable);
  return error;
}

// 27.2.4.1.3, 27.2.4.2.2, 27.2.4.2.3, 27.2.4.3.2: the functions that record one element's outcome.
template <Combinator kCombinator, bool kIsRejected>
Result<Value> record_outcome(Runtime& rt, const CallInfo& info) {
  auto* gathering = static_cast<Gathering*>(info.callee->captured()[0].cell());
  const uint32_t index = info.callee->captured()[1].as_int32();
  auto* results = gathering->results->elements->as<ValueArray>();
  if (!results->data()[index].is_hole()) return kUndefined;

  Value outcome = info[0];
  if (kCombinator == Combinator::AllSettled) {
    Object* record = make_object(rt);
    add_property(rt, record, key_named(rt, "status"), intern(rt, kIsRejected ? "rejected" : "fulfilled"));
    add_property(rt, record, kIsRejected ? key_named(rt, "reason") : rt.names.value, outcome);
    outcome = record;
  }
  results->set(rt, index, outcome);
  Array* complete = gathering->count_down(rt);
  if (!complete) return kUndefined;
  const ResolvingFunctions functions = gathering->capability.functions;
  if (kCombinator == Combinator::Any)
    return call(rt, functions.reject, kUndefined, {make_aggregate_error(rt, complete)});
  return call(rt, functions.resolve, kUndefined, {complete});
}

// 27.2.4.1.2 PerformPromiseAll, and its siblings
template <Combinator kCombinator>
Result<void> combine(Runtime& rt, Value constructor, Value iterable, const PromiseCapability& capability) {
  const Value resolve = TRY(require_callable(rt, TRY(get(rt, constructor, rt.names.resolve))));
  Array* results = make_array(rt, ElementsKind::HoleyValues);
  auto* gathering = make_cell<Gathering>(rt);
  gathering->capability = capability;
  gathering->results = results;
  gathering->remaining = Value::int32(1);

  TRY(for_each_value(rt, iterable, [&](Value item) -> Result<void> {
    const Value promise = TRY(call(rt, resolve, constructor, {item}));
    auto [on_fulfilled, on_rejected] = capability.functions;
    if (kCombinator != Combinator::Race) {
      if (results->length >= kMaxDenseLength) return throw_range_error(rt, "Too many promises to combine");
      const Value index = Value::number(results->length);
      set_dense_length(rt, results, results->length + 1);
      if (kCombinator != Combinator::Any)
        on_fulfilled = make_closure(rt, record_outcome<kCombinator, false>, 1, {gathering, index});
      if (kCombinator != Combinator::All)
        on_rejected = make_closure(rt, record_outcome<kCombinator, true>, 1, {gathering, index});
      gathering->remaining = Value::int32(gathering->remaining.as_int32() + 1);
    }
    TRY(invoke(rt, promise, rt.names.then, {on_fulfilled, on_rejected}));
    return {};
  }));

  Array* complete = kCombinator == Combinator::Race ? nullptr : gathering->count_down(rt);
  if (!complete) return {};
  return kCombinator == Combinator::Any ? throw_value(rt, make_aggregate_error(rt, complete))
                                        : capability.resolve(rt, complete);
}

// 27.2.4.1 all, 27.2.4.2 allSettled, 27.2.4.3 any, 27.2.4.5 race
template <Combinator kCombinator>
Result<Value> promise_combinator(Runtime& rt, const CallInfo& info) {
  const PromiseCapability capability = TRY(PromiseCapability::make(rt, info.receiver));
  if (!combine<kCombinator>(rt, info.receiver, info[0], capability)) TRY(capability.reject(rt, rt.take_exception()));
  return capability.promise;
}

Result<Value> rejected_promise(Runtime& rt, Value constructor, Value reason) {
  const PromiseCapability capability = TRY(PromiseCapability::make_private(rt, constructor));
  TRY(capability.reject(rt, reason));
  return capability.promise;
}

// 27.2.4.6
Result<Value> promise_reject(Runtime& rt, const CallInfo& info) { return rejected_promise(rt, info.receiver, info[0]); }

// 27.2.4.7
Result<Value> promise_static_resolve(Runtime& rt, const CallInfo& info) {
  return promise_resolve(rt, TRY(this_as<Object>(rt, info)), info[0]);
}

// 27.2.4.8
Result<Value> promise_try(Runtime& rt, const CallInfo& info) {
  Object* constructor = TRY(this_as<Object>(rt, info));
  if (const Result<Value> result = call(rt, info[0], kUndefined, info.arguments(1)))
    return promise_resolve(rt, constructor, *result);
  return rejected_promise(rt, constructor, rt.take_exception());
}

// 27.2.4.9
Result<Value> promise_with_resolvers(Runtime& rt, const CallInfo& info) {
  const PromiseCapability capability = TRY(PromiseCapability::make(rt, info.receiver));
  Object* result = make_object(rt);
  add_property(rt, result, rt.names.promise, capability.promise);
  add_property(rt, result, rt.names.resolve, capability.functions.resolve);
  add_property(rt, result, rt.names.reject, capability.functions.reject);
  return result;
}

// 27.2.5.1
Result<Value> promise_catch(Runtime& rt, const CallInfo& info) {
  return invoke(rt, info.receiver, rt.names.then, {kUndefined, info[0]});
}

template <bool kIsRejected>
Result<Value> pass_on_outcome(Runtime& rt, const CallInfo& info) {
  const Value outcome = info.callee->captured()[0];
  return kIsRejected ? throw_value(rt, outcome) : Result<Value>(outcome);
}

template <bool kIsRejected>
Result<Value> run_finally(Runtime& rt, const CallInfo& info) {
  const Value result = TRY(call(rt, info.callee->captured()[0], kUndefined));
  const Value promise = TRY(promise_resolve(rt, info.callee->captured()[1], result));
  return invoke(rt, promise, rt.names.then, {make_closure(rt, pass_on_outcome<kIsRejected>, 0, {info[0]})});
}

// 27.2.5.3
Result<Value> promise_finally(Runtime& rt, const CallInfo& info) {
  Object* promise = TRY(this_as<Object>(rt, info));
  const Value constructor = TRY(species_constructor(rt, promise, Intrinsic::Promise));
  if (!info[0].is_callable()) return invoke(rt, promise, rt.names.then, {info[0], info[0]});
  return invoke(rt, promise, rt.names.then,
                {make_closure(rt, run_finally<false>, 1, {info[0], constructor}),
                 make_closure(rt, run_finally<true>, 1, {info[0], constructor})});
}

// 27.2.5.4
Result<Value> promise_then(Runtime& rt, const CallInfo& info) {
  Promise* promise = TRY(this_as<Promise>(rt, info));
  const Value constructor = is_plain_promise(rt, promise) ? rt.intrinsic(Intrinsic::Promise)
                                                          : TRY(species_constructor(rt, promise, Intrinsic::Promise));
  const PromiseCapability capability = TRY(PromiseCapability::make_private(rt, constructor));
  perform_then(rt, promise, info[0], info[1], capability);
  return capability.promise;
}

constexpr Row kConstructorRows[] = {
    prototype_row(Intrinsic::PromisePrototype),
    Row::method("all", promise_combinator<Combinator::All>, 1),
    Row::method("allSettled", promise_combinator<Combinator::AllSettled>, 1),
    Row::method("any", promise_combinator<Combinator::Any>, 1),
    Row::method("race", promise_combinator<Combinator::Race>, 1),
    Row::method("reject", promise_reject, 1),
    Row::method("resolve", promise_static_resolve, 1),
    Row::method("try", promise_try, 1),
    Row::method("withResolvers", promise_with_resolvers, 0),
    kSpeciesRow,
};

constexpr Row kPrototypeRows[] = {
    constructor_row(Intrinsic::Promise),
    Row::method("catch", promise_catch, 1),
    Row::method("finally", promise_finally, 1),
    Row::link("then", Intrinsic::PromiseThen),
    Row::tag("Promise"),
};

constexpr BuiltinObject kTables[] = {
    constructor_table(Intrinsic::Promise, "Promise", promise_constructor, 1, kConstructorRows),
    object_table(Intrinsic::PromisePrototype, kPrototypeRows),
    function_table(Intrinsic::PromiseThen, "then", promise_then, 2),
};

}  // namespace

void install_promise(Runtime& rt) { rt.add_builtins(kTables); }

}  // namespace shoal
