// Promises and their reactions (ECMA-262 27.2). builtins/promise.cpp has the methods that programs call.
#pragma once

#include "runtime/runtime.h"

namespace shoal {

struct Promise : Object {
  static constexpr CellKind kKind = CellKind::Promise;

  enum class State : uint8_t { Pending, Fulfilled, Rejected };

  // Null means the realm's Promise.prototype.
  static Promise* make(Runtime& rt, Object* prototype = nullptr);

  State state() const { return static_cast<State>(boxed_state.as_int32()); }
  bool is_handled() const { return boxed_is_handled.is_true(); }

  // What the resolving functions do. The caller must call only one of these, once.
  void resolve(Runtime& rt, Value resolution);
  void reject(Runtime& rt, Value reason);

  // While pending, the newest reaction or the hole.
  Value result;
  Value boxed_state;
  Value boxed_is_handled;
};

struct ResolvingFunctions {
  Value resolve;
  Value reject;
};
ResolvingFunctions make_resolving_functions(Runtime& rt, Promise* promise);

// A promise of any constructor, with the means to settle it.
struct PromiseCapability {
  // NewPromiseCapability.
  static Result<PromiseCapability> make(Runtime& rt, Value constructor);
  // Leaves out the functions if the constructor is the realm's own, for a caller that will not give them away.
  static Result<PromiseCapability> make_private(Runtime& rt, Value constructor);

  Result<void> resolve(Runtime& rt, Value resolution) const;
  Result<void> reject(Runtime& rt, Value reason) const;

  Value promise;                 // The hole for a reaction whose result nobody wants.
  ResolvingFunctions functions;  // Holes if the promise is a Promise to settle directly.
};

// Whether the value is a promise whose `constructor` and species are sure to be the realm's Promise.
bool is_plain_promise(Runtime& rt, Value value);

// PromiseResolve.
Result<Value> promise_resolve(Runtime& rt, Value constructor, Value value);

// PerformPromiseThen.
void perform_then(Runtime& rt, Promise* promise, Value on_fulfilled, Value on_rejected,
                  const PromiseCapability& capability = {});

// Once the promise has settled, runs the job resume(rt, state, result, Value::boolean(is_rejected)).
void when_settled(Runtime& rt, Promise* promise, JobCode resume, Value state);

// Await: when_settled on PromiseResolve(%Promise%, value). Throws only if reading the value's `constructor` does.
Result<void> await(Runtime& rt, Value value, JobCode resume, Value state);

// The oldest rejected promise that still has no handler, or null. Each is given out once.
Promise* take_unhandled_rejection(Runtime& rt);

}  // namespace shoal
