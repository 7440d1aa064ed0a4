#include "runtime/promise.h"

#include <algorithm>

#include "runtime/inline_cache.h"
#include "runtime/library.h"
#include "runtime/properties.h"

namespace shoal {
namespace {

struct Reaction : Cell {
  static constexpr CellKind kKind = CellKind::Record;

  static Reaction* make(Runtime& rt, size_t bytes) {
    return static_cast<Reaction*>(rt.heap.allocate(static_cast<uint8_t>(kKind), 0, bytes));
  }

  Reaction* next;
  // A JobCode, disguised as a double, and its first argument. With no state, that is the reaction itself.
  Value code;
  Value state;
};

struct ThenReaction : Reaction {
  Value on_fulfilled;
  Value on_rejected;
  PromiseCapability capability;
};

Value box_code(JobCode code) { return Value::from_double(std::bit_cast<double>(code)); }

void enqueue_reaction(Runtime& rt, Reaction* reaction, Promise* promise) {
  rt.enqueue_job(std::bit_cast<JobCode>(reaction->code.as_double()),
                 reaction->state.is_hole() ? Value(reaction) : reaction->state, promise->result,
                 Value::boolean(promise->state() == Promise::State::Rejected));
}

void mark_handled(Runtime& rt, Promise* promise) {
  if (promise->is_handled()) return;
  promise->boxed_is_handled = Value::boolean(true);
  auto& rejected = rt.library->rejected_promises;
  if (!rejected.empty() && rejected.back() == promise) rejected.pop_back();
}

void add_reaction(Runtime& rt, Promise* promise, Reaction* reaction) {
  mark_handled(rt, promise);
  if (promise->state() != Promise::State::Pending) return enqueue_reaction(rt, reaction, promise);
  reaction->next = static_cast<Reaction*>(promise->result.cell());
  rt.store(promise, promise->result, reaction);
}

// 27.2.1.4 FulfillPromise, 27.2.1.7 RejectPromise
void settle(Runtime& rt, Promise* promise, Promise::State state, Value result) {
  Reaction* oldest = nullptr;
  for (auto* reaction = static_cast<Reaction*>(promise->result.cell()); reaction;) {
    Reaction* older = reaction->next;
    rt.store(reaction, reaction->next, oldest);
    oldest = std::exchange(reaction, older);
  }
  promise->boxed_state = Value::int32(static_cast<int32_t>(state));
  rt.store(promise, promise->result, result);
  for (; oldest; oldest = oldest->next) enqueue_reaction(rt, oldest, promise);
}

// 27.2.2.1 NewPromiseReactionJob
Result<void> run_then_reaction(Runtime& rt, Value record, Value argument, Value is_rejected) {
  const auto* reaction = static_cast<ThenReaction*>(record.cell());
  const PromiseCapability capability = reaction->capability;
  const Value handler = is_rejected.is_true() ? reaction->on_rejected : reaction->on_fulfilled;
  if (!handler.is_callable())
    return is_rejected.is_true() ? capability.reject(rt, argument) : capability.resolve(rt, argument);
  const Result<Value> result = call(rt, handler, Value::undefined(), {argument});
  return result ? capability.resolve(rt, *result) : capability.reject(rt, rt.take_exception());
}

Result<void> adopt_result(Runtime& rt, Value promise, Value result, Value is_rejected) {
  is_rejected.is_true() ? promise.as<Promise>()->reject(rt, result) : promise.as<Promise>()->resolve(rt, result);
  return {};
}

// 27.2.2.2 NewPromiseResolveThenableJob
Result<void> resolve_with_thenable(Runtime& rt, Value promise, Value thenable, Value then) {
  if (is_plain_promise(rt, thenable) && then == rt.intrinsic(Intrinsic::PromiseThen)) {
    when_settled(rt, thenable.as<Promise>(), adopt_result, promise);
    return {};
  }
  const ResolvingFunctions functions = make_resolving_functions(rt, promise.as<Promise>());
  if (!call(rt, then, thenable, {functions.resolve, functions.reject}))
    TRY(call(rt, functions.reject, Value::undefined(), {rt.take_exception()}));
  return {};
}

// The resolve function captures the promise until either function is called. The reject function captures the other.
Promise* take_promise(NativeFunction* resolve) {
  return static_cast<Promise*>(std::exchange(resolve->captured()[0], Value::hole()).cell());
}

Result<Value> resolve_function(Runtime& rt, const CallInfo& call) {
  if (Promise* promise = take_promise(call.callee)) promise->resolve(rt, call[0]);
  return Value::undefined();
}

Result<Value> reject_function(Runtime& rt, const CallInfo& call) {
  if (Promise* promise = take_promise(call.callee->captured()[0].as<NativeFunction>())) promise->reject(rt, call[0]);
  return Value::undefined();
}

Result<Value> capability_executor(Runtime& rt, const CallInfo& call) {
  const Value* captured = call.callee->captured();
  if (!captured[0].is_undefined() || !captured[1].is_undefined())
    return throw_type_error(rt, "Promise executor has already been invoked with non-undefined arguments");
  call.callee->set_captured(rt, 0, call[0]);
  call.callee->set_captured(rt, 1, call[1]);
  return Value::undefined();
}

}  // namespace

Promise* Promise::make(Runtime& rt, Object* prototype) {
  auto* promise = allocate_object<Promise>(rt, prototype ? prototype : rt.intrinsic(Intrinsic::PromisePrototype));
  promise->boxed_state = Value::int32(static_cast<int32_t>(State::Pending));
  return promise;
}

// 27.2.1.3.2 Promise Resolve Functions
void Promise::resolve(Runtime& rt, Value resolution) {
  if (!resolution.is_object()) return settle(rt, this, State::Fulfilled, resolution);
  const Result<Value> then = resolution == this ? throw_type_error(rt, "Chaining cycle detected for promise #<Promise>")
                                                : cached::load_shared(rt, resolution, rt.names.then);
  if (!then) return reject(rt, rt.take_exception());
  if (!then->is_callable()) return settle(rt, this, State::Fulfilled, resolution);
  rt.enqueue_job(resolve_with_thenable, this, resolution, *then);
}

void Promise::reject(Runtime& rt, Value reason) {
  if (!is_handled()) rt.library->rejected_promises.push_back(this);
  settle(rt, this, State::Rejected, reason);
}

// 27.2.1.3 CreateResolvingFunctions
ResolvingFunctions make_resolving_functions(Runtime& rt, Promise* promise) {
  const Value target = promise;
  const Value resolve = NativeFunction::make(rt, resolve_function, rt.names.empty.string(), 1, {&target, 1});
  return {resolve, NativeFunction::make(rt, reject_function, rt.names.empty.string(), 1, {&resolve, 1})};
}

// 27.2.1.5 NewPromiseCapability
Result<PromiseCapability> PromiseCapability::make(Runtime& rt, Value constructor) {
  if (constructor == rt.intrinsic(Intrinsic::Promise)) {
    Promise* promise = Promise::make(rt);
    return PromiseCapability{promise, make_resolving_functions(rt, promise)};
  }
  if (!is_constructor(constructor)) return throw_type_error(rt, "{} is not a constructor", {describe(rt, constructor)});
  const Value unset[] = {Value::undefined(), Value::undefined()};
  NativeFunction* executor = NativeFunction::make(rt, capability_executor, rt.names.empty.string(), 2, unset);
  Object* promise = TRY(construct(rt, constructor, {executor}));
  const ResolvingFunctions functions{executor->captured()[0], executor->captured()[1]};
  if (!functions.resolve.is_callable() || !functions.reject.is_callable())
    return throw_type_error(rt, "Promise resolve or reject function is not callable");
  return PromiseCapability{promise, functions};
}

Result<PromiseCapability> PromiseCapability::make_private(Runtime& rt, Value constructor) {
  if (constructor == rt.intrinsic(Intrinsic::Promise)) return PromiseCapability{Promise::make(rt), {}};
  return make(rt, constructor);
}

Result<void> PromiseCapability::resolve(Runtime& rt, Value resolution) const {
  if (!functions.resolve.is_hole())
    TRY(call(rt, functions.resolve, Value::undefined(), {resolution}));
  else if (!promise.is_hole())
    promise.as<Promise>()->resolve(rt, resolution);
  return {};
}

Result<void> PromiseCapability::reject(Runtime& rt, Value reason) const {
  if (!functions.reject.is_hole())
    TRY(call(rt, functions.reject, Value::undefined(), {reason}));
  else if (!promise.is_hole())
    promise.as<Promise>()->reject(rt, reason);
  return {};
}

bool is_plain_promise(Runtime& rt, Value value) {
  if (!value.is<Promise>() || !rt.is_intact(Protector::Species)) return false;
  const Shape* shape = rt.shape_of(value.cell());
  return shape->property_count == 0 && shape->prototype == rt.intrinsic(Intrinsic::PromisePrototype);
}

// 27.2.4.7.1 PromiseResolve
Result<Value> promise_resolve(Runtime& rt, Value constructor, Value value) {
  if (value.is<Promise>()) {
    const Value own_constructor =
        is_plain_promise(rt, value) ? rt.intrinsic(Intrinsic::Promise) : TRY(get(rt, value, rt.names.constructor));
    if (own_constructor == constructor) return value;
  }
  const PromiseCapability capability = TRY(PromiseCapability::make_private(rt, constructor));
  TRY(capability.resolve(rt, value));
  return capability.promise;
}

// 27.2.5.4.1 PerformPromiseThen
void perform_then(Runtime& rt, Promise* promise, Value on_fulfilled, Value on_rejected,
                  const PromiseCapability& capability) {
  auto* reaction = static_cast<ThenReaction*>(Reaction::make(rt, sizeof(ThenReaction)));
  reaction->code = box_code(run_then_reaction);
  reaction->on_fulfilled = on_fulfilled;
  reaction->on_rejected = on_rejected;
  reaction->capability = capability;
  add_reaction(rt, promise, reaction);
}

void when_settled(Runtime& rt, Promise* promise, JobCode resume, Value state) {
  Reaction* reaction = Reaction::make(rt, sizeof(Reaction));
  reaction->code = box_code(resume);
  reaction->state = state;
  add_reaction(rt, promise, reaction);
}

// 27.7.5.3 Await
Result<void> await(Runtime& rt, Value value, JobCode resume, Value state) {
  if (!value.is_object()) {
    rt.enqueue_job(resume, state, value, Value::boolean(false));
    return {};
  }
  when_settled(rt, TRY(promise_resolve(rt, rt.intrinsic(Intrinsic::Promise), value)).as<Promise>(), resume, state);
  return {};
}

Promise* take_unhandled_rejection(Runtime& rt) {
  auto& rejected = rt.library->rejected_promises;
  const auto found = std::ranges::find_if_not(rejected, &Promise::is_handled);
  Promise* promise = found == rejected.end() ? nullptr : *found;
  rejected.erase(rejected.begin(), promise ? found + 1 : found);
  return promise;
}

}  // namespace shoal
