// DisposableStack and AsyncDisposableStack (27.3 and 27.4 of the 2026 edition).
#include "builtins/support.h"
#include "runtime/promise.h"

namespace shoal {
namespace {

// Disposing of it calls method with the receiver and, unless it is the hole, the argument.
struct Resource : Cell {
  Value method;  // Undefined for a null or undefined that was used asynchronously.
  Value receiver;
  Value argument;
  Value is_synchronous;  // Only its failure counts, not what it returns.
  Resource* older;
};

template <bool kAsync>
struct Stack : Object {
  static constexpr CellKind kKind = kAsync ? CellKind::AsyncDisposableStack : CellKind::DisposableStack;
  static constexpr Intrinsic kPrototype =
      kAsync ? Intrinsic::AsyncDisposableStackPrototype : Intrinsic::DisposableStackPrototype;

  Resource* newest;
  Value is_disposed;
};

// One run of DisposeResources.
struct Disposal : Cell {
  // A later error suppresses an earlier one.
  void add_error(Runtime& rt, Value later) {
    if (!error.is_hole()) {
      const Result<Object*> both = construct(rt, rt.intrinsic(Intrinsic::SuppressedError), {later, error});
      later = both ? *both : rt.take_exception();
    }
    rt.store(this, error, later);
  }

  Result<Value> dispose_next(Runtime& rt) {
    const Resource* resource = remaining;
    rt.store(this, remaining, resource->older);
    return call(rt, resource->method, resource->receiver,
                {&resource->argument, resource->argument.is_hole() ? 0U : 1U});
  }

  Resource* remaining;
  Value error;
  Promise* promise;
  Value needs_await;
  Value has_awaited;
};

template <bool kAsync>
Result<Stack<kAsync>*> this_open_stack(Runtime& rt, const CallInfo& info) {
  auto* stack = TRY(this_as<Stack<kAsync>>(rt, info));
  if (stack->is_disposed.is_true()) return throw_error(rt, ErrorType::ReferenceError, "The stack is already disposed");
  return stack;
}

template <bool kAsync>
void push(Runtime& rt, Stack<kAsync>* stack, Value method, Value receiver, Value argument,
          bool is_synchronous = !kAsync) {
  auto* resource = make_cell<Resource>(rt);
  resource->method = method;
  resource->receiver = receiver;
  resource->argument = argument;
  resource->is_synchronous = Value::boolean(is_synchronous);
  resource->older = stack->newest;
  rt.store(stack, stack->newest, resource);
}

template <bool kAsync>
Disposal* begin_disposal(Runtime& rt, Stack<kAsync>* stack) {
  auto* disposal = make_cell<Disposal>(rt);
  disposal->remaining = std::exchange(stack->newest, nullptr);
  stack->is_disposed = Value::boolean(true);
  return disposal;
}

template <bool kAsync>
Result<Value> stack_constructor(Runtime& rt, const CallInfo& info) {
  return create_from_constructor<Stack<kAsync>>(rt, info, Stack<kAsync>::kPrototype);
}

template <bool kAsync>
Result<Value> stack_adopt(Runtime& rt, const CallInfo& info) {
  auto* stack = TRY(this_open_stack<kAsync>(rt, info));
  push(rt, stack, TRY(require_callable(rt, info[1])), kUndefined, info[0]);
  return info[0];
}

template <bool kAsync>
Result<Value> stack_defer(Runtime& rt, const CallInfo& info) {
  auto* stack = TRY(this_open_stack<kAsync>(rt, info));
  push(rt, stack, TRY(require_callable(rt, info[0])), kUndefined, Value::hole());
  return kUndefined;
}

template <bool kAsync>
Result<Value> stack_disposed(Runtime& rt, const CallInfo& info) {
  return Value::boolean(TRY(this_as<Stack<kAsync>>(rt, info))->is_disposed.is_true());
}

template <bool kAsync>
Result<Value> stack_move(Runtime& rt, const CallInfo& info) {
  auto* stack = TRY(this_open_stack<kAsync>(rt, info));
  auto* moved = allocate_object<Stack<kAsync>>(rt, rt.intrinsic(Stack<kAsync>::kPrototype));
  moved->newest = std::exchange(stack->newest, nullptr);
  stack->is_disposed = Value::boolean(true);
  return moved;
}

template <bool kAsync>
Result<Value> stack_use(Runtime& rt, const CallInfo& info) {
  auto* stack = TRY(this_open_stack<kAsync>(rt, info));
  const Value value = info[0];
  if (value.is_nullish()) {
    if (kAsync) push(rt, stack, kUndefined, kUndefined, Value::hole());
    return value;
  }
  TRY(require_object(rt, value));
  Value method = kAsync ? TRY(get_method(rt, value, rt.symbols.async_dispose)) : kUndefined;
  const bool is_synchronous = method.is_undefined();
  if (is_synchronous) method = TRY(get_method(rt, value, rt.symbols.dispose));
  if (method.is_undefined()) return throw_is_not(rt, value, "disposable");
  push(rt, stack, method, value, Value::hole(), is_synchronous);
  return value;
}

Result<Value> stack_dispose(Runtime& rt, const CallInfo& info) {
  Disposal* disposal = begin_disposal(rt, TRY(this_as<Stack<false>>(rt, info)));
  while (disposal->remaining)
    if (!disposal->dispose_next(rt)) disposal->add_error(rt, rt.take_exception());
  if (!disposal->error.is_hole()) return throw_value(rt, disposal->error);
  return kUndefined;
}

// Runs up to the next await, and again after each.
Result<void> continue_disposal(Runtime& rt, Value state, Value result, Value is_rejected) {
  auto* disposal = static_cast<Disposal*>(state.cell());
  if (is_rejected.is_true()) disposal->add_error(rt, result);
  while (const Resource* resource = disposal->remaining) {
    if (resource->method.is_undefined()) {
      disposal->needs_await = Value::boolean(true);
      rt.store(disposal, disposal->remaining, resource->older);
      continue;
    }
    Result<Value> returned = disposal->dispose_next(rt);
    if (resource->is_synchronous.is_true()) {
      Promise* promise = Promise::make(rt);
      returned ? promise->resolve(rt, kUndefined) : promise->reject(rt, rt.take_exception());
      returned = promise;
    }
    if (returned) disposal->has_awaited = Value::boolean(true);
    if (returned && await(rt, *returned, continue_disposal, state)) return {};
    disposal->add_error(rt, rt.take_exception());
  }
  if (disposal->needs_await.is_true() && !std::exchange(disposal->has_awaited, Value::boolean(true)).is_true())
    return await(rt, kUndefined, continue_disposal, state);
  disposal->error.is_hole() ? disposal->promise->resolve(rt, kUndefined)
                            : disposal->promise->reject(rt, disposal->error);
  return {};
}

Result<Value> stack_dispose_async(Runtime& rt, const CallInfo& info) {
  Promise* promise = Promise::make(rt);
  if (const Result<Stack<true>*> stack = this_as<Stack<true>>(rt, info)) {
    Disposal* disposal = begin_disposal(rt, *stack);
    disposal->promise = promise;
    TRY(continue_disposal(rt, disposal, kUndefined, Value::boolean(false)));
  } else {
    promise->reject(rt, rt.take_exception());
  }
  return promise;
}

// The symbol names the same function as the second row.
template <bool kAsync>
void add_symbol_alias(Runtime& rt, Object* prototype) {
  const Value method = own_data_value(rt, prototype, key_named(rt, kAsync ? "disposeAsync" : "dispose"));
  add_property(rt, prototype, kAsync ? rt.symbols.async_dispose : rt.symbols.dispose, method, kNotEnumerable);
}

template <bool kAsync>
constexpr Row kConstructorRows[] = {prototype_row(Stack<kAsync>::kPrototype)};

template <bool kAsync>
constexpr Row kPrototypeRows[] = {
    constructor_row(kAsync ? Intrinsic::AsyncDisposableStack : Intrinsic::DisposableStack),
    kAsync ? Row::method("disposeAsync", stack_dispose_async, 0) : Row::method("dispose", stack_dispose, 0),
    Row::method("adopt", stack_adopt<kAsync>, 2),
    Row::method("defer", stack_defer<kAsync>, 1),
    Row::accessor("disposed", stack_disposed<kAsync>),
    Row::method("move", stack_move<kAsync>, 0),
    Row::method("use", stack_use<kAsync>, 1),
    Row::tag(kAsync ? "AsyncDisposableStack" : "DisposableStack"),
};

constexpr BuiltinObject kTables[] = {
    constructor_table(Intrinsic::DisposableStack, "DisposableStack", stack_constructor<false>, 0,
                      kConstructorRows<false>),
    {.id = Intrinsic::DisposableStackPrototype, .properties = kPrototypeRows<false>, .finish = add_symbol_alias<false>},
    constructor_table(Intrinsic::AsyncDisposableStack, "AsyncDisposableStack", stack_constructor<true>, 0,
                      kConstructorRows<true>),
    {.id = Intrinsic::AsyncDisposableStackPrototype,
     .properties = kPrototypeRows<true>,
     .finish = add_symbol_alias<true>},
};

}  // namespace

void install_disposable_stack(Runtime& rt) { rt.add_builtins(kTables); }

}  // namespace shoal
