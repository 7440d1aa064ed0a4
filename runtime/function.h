// Everything that can be called, and how.
#pragma once

#include <span>

#include "runtime/context.h"
#include "runtime/object.h"

namespace shoal {

struct Callable;
struct FunctionInfo;
struct Realm;

// The calling convention of every tier and every native function. The arguments stay in the caller's frame; the callee
// pads missing ones and checks the stack. new_target is undefined in a plain call. Returns Value::thrown() for a throw.
// A constructor written in JavaScript gets the receiver that CreateThis chose, and its caller picks the result.
using Entry = Value (*)(Callable* callee, Value receiver, uint32_t count, const Value* arguments, Value new_target);

// The part of a function that its closures share. A realm's native functions share one too. Never moves.
struct Executable : Cell {
  static bool has_kind(CellKind kind) { return kind == CellKind::Executable || kind == CellKind::FunctionInfo; }

  Entry entry;
  Runtime* runtime;
  Realm* realm;
};

struct Callable : Object {
  static bool has_kind(CellKind kind) { return kind >= CellKind::Function; }

  Executable* executable;
};

// A closure.
struct Function : Callable {
  static constexpr CellKind kKind = CellKind::Function;

  // Only writes the header, with info->closure_shape, and executable and context: compiled code does the same inline.
  static Function* make(Runtime& rt, FunctionInfo* info, Context* context);

  FunctionInfo* info() const { return reinterpret_cast<FunctionInfo*>(executable); }

  Context* context;
  // Its `prototype` and the shape of its instances. Null until one of them is needed.
  Cell* constructor_data;
};

struct NativeFunction;

// One call of a native function.
struct CallInfo {
  Value operator[](uint32_t index) const { return index < count ? data[index] : Value::undefined(); }
  std::span<const Value> arguments(uint32_t from = 0) const {
    return from < count ? std::span(data + from, count - from) : std::span<const Value>();
  }
  bool is_construct() const { return !new_target.is_undefined(); }

  NativeFunction* callee;
  Value receiver;
  Value new_target;
  const Value* data;
  uint32_t count;
};

using NativeCode = Result<Value> (*)(Runtime& rt, const CallInfo& call);

// The native functions that the compiler can replace with inline code.
enum class Known : uint8_t {
  None,
  ArrayConstructor,
  // From here to ArraySome they have stand-ins: see stand_ins.h.
  ArrayEvery,
  ArrayFilter,
  ArrayFind,
  ArrayFindIndex,
  ArrayForEach,
  ArrayMap,
  ArrayReduce,
  ArraySome,
  ArrayAt,
  ArrayEntries,
  ArrayIsArray,
  ArrayIteratorNext,
  ArrayKeys,
  ArrayPop,
  ArrayPush,
  ArrayValues,
  FunctionApply,
  FunctionCall,
  FunctionHasInstance,
  GeneratorNext,
  IteratorSelf,
  MapEntries,
  MapIteratorNext,
  MapKeys,
  MapValues,
  MathAbs,
  MathAcos,
  MathAsin,
  MathAtan,
  MathAtan2,
  MathCeil,
  MathClz32,
  MathCos,
  MathExp,
  MathFloor,
  MathFround,
  MathImul,
  MathLog,
  MathMax,
  MathMin,
  MathPow,
  MathRound,
  MathSin,
  MathSqrt,
  MathTan,
  MathTrunc,
  NumberIsInteger,
  NumberIsNaN,
  ObjectHasOwn,
  ObjectHasOwnProperty,
  SetIteratorNext,
  SetValues,
  StringCharAt,
  StringCharCodeAt,
  StringCodePointAt,
  StringFromCharCode,
  StringIteratorNext,
  StringSlice,  // Also substring.
  StringValues,
  TypedArrayLength,
  // Each is followed by the others of its kind, in the order of ElementType.
  FirstDataViewGet,
  FirstDataViewSet = FirstDataViewGet + 16,
};

// Its realm is that of its executable.
struct NativeFunction : Callable {
  static constexpr CellKind kKind = CellKind::NativeFunction;

  // `captured` is copied behind the function, where its code finds it through call.callee.
  static NativeFunction* make(Runtime& rt, NativeCode code, String* name, uint32_t length,
                              std::span<const Value> captured = {});

  Value* captured() { return reinterpret_cast<Value*>(this + 1); }
  void set_captured(Runtime& rt, uint32_t index, Value value);

  String* name;
  NativeCode code;
  uint32_t length;
  Known known;
  bool is_constructor;
};

struct BoundFunction : Callable {
  static constexpr CellKind kKind = CellKind::BoundFunction;

  // If the shape has a computed length and name, they come from the target's, which must be no bound function.
  static BoundFunction* make(Runtime& rt, Shape* shape, Callable* target, Value receiver,
                             std::span<const Value> arguments);

  Callable* target;
  Value receiver;
  ValueArray* arguments;
};

// One that cannot be called has no executable.
struct Proxy : Object {
  static bool has_kind(CellKind kind) { return kind == CellKind::Proxy || kind == CellKind::CallableProxy; }

  static Proxy* make(Runtime& rt, Object* target, Object* handler);

  Executable* executable;
  // Both null once it is revoked.
  Object* target;
  Object* handler;
  Value is_constructor;
};

// The most arguments that spread and apply will pass.
inline constexpr uint32_t kMaxArguments = 1U << 20;

bool is_constructor(Value value);

// Says what the callee is called at the place in the running script.
SHOAL_COLD Failure throw_not_callable(Runtime& rt, Value callee);

inline Result<Value> call(Runtime& rt, Value callee, Value receiver, std::span<const Value> arguments = {}) {
  if (!callee.is_callable()) [[unlikely]]
    return throw_not_callable(rt, callee);
  auto* callable = callee.as<Callable>();
  return from_word(
      callable->executable->entry(callable, receiver, arguments.size(), arguments.data(), Value::undefined()));
}
inline Result<Value> call(Runtime& rt, Value callee, Value receiver, std::initializer_list<Value> arguments) {
  return call(rt, callee, receiver, std::span(arguments.begin(), arguments.size()));
}

// new_target defaults to the constructor.
Result<Object*> construct(Runtime& rt, Value constructor, std::span<const Value> arguments = {},
                          Value new_target = Value::hole());
inline Result<Object*> construct(Runtime& rt, Value constructor, std::initializer_list<Value> arguments) {
  return construct(rt, constructor, std::span(arguments.begin(), arguments.size()));
}

// The meaning of the CreateThis instruction.
Result<Value> create_this(Runtime& rt, Value callee, Value new_target);

// What `new` and `instanceof` need of a constructor, valid while the assumption holds.
struct Instances {
  Shape* initial_shape = nullptr;  // Null if the function's `prototype` is not an object.
  Assumption* prototype_unchanged = nullptr;
};
// Runs no JavaScript. The function must be a constructor.
Instances instances_of(Runtime& rt, Function* constructor);

// The `prototype` property of a function that has one, made on first use. The setter ignores whether it is writable.
Value function_prototype(Runtime& rt, Function* function);
void set_function_prototype(Runtime& rt, Function* function, Value prototype);

// The unmapped arguments object that entering a function makes, when its code asks for one.
Object* make_arguments(Runtime& rt, Function* callee, std::span<const Value> arguments);

// A sloppy function's arguments object, from its unmapped one. Argument i is an alias of context slot slots[i], unless
// that is negative. With no such slot, indexing it is as fast as indexing an array.
Object* make_mapped_arguments(Runtime& rt, Function* callee, Object* unmapped, Context* context,
                              std::span<const int32_t> slots);

// GetFunctionRealm.
Result<Realm*> realm_of(Runtime& rt, Object* function);

}  // namespace shoal
