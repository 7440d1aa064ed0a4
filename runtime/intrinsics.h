// The built-in objects that the engine reaches by name, and the constant tables that they are made from.
#pragma once

#include <span>
#include <string_view>

#include "runtime/function.h"

namespace shoal {

// clang-format off
// Each of these gives the intrinsics Name and NamePrototype. Errors and typed arrays keep the order of their enums.
#define SHOAL_INTRINSIC_CONSTRUCTORS(X) \
  X(Object) X(Function) X(Array) X(Boolean) X(Number) X(String) X(Symbol) X(BigInt) X(Date) X(RegExp) X(Error) \
  X(EvalError) X(RangeError) X(ReferenceError) X(SyntaxError) X(TypeError) X(URIError) X(AggregateError) \
  X(SuppressedError) X(Map) X(Set) X(WeakMap) X(WeakSet) X(WeakRef) X(FinalizationRegistry) X(Promise) \
  X(ArrayBuffer) X(SharedArrayBuffer) X(DataView) X(TypedArray) X(Int8Array) X(Uint8Array) X(Uint8ClampedArray) \
  X(Int16Array) X(Uint16Array) X(Int32Array) X(Uint32Array) X(Float32Array) X(Float64Array) X(Float16Array) \
  X(BigInt64Array) X(BigUint64Array) X(Iterator) X(GeneratorFunction) X(AsyncFunction) X(AsyncGeneratorFunction) \
  X(DisposableStack) X(AsyncDisposableStack)

// The functions among these are the ones that stand in two places, or whose identity the engine tests.
#define SHOAL_OTHER_INTRINSICS(X) \
  X(Proxy) X(Math) X(Json) X(Reflect) X(Atomics) X(ArrayIteratorPrototype) X(StringIteratorPrototype) \
  X(MapIteratorPrototype) X(SetIteratorPrototype) X(RegExpStringIteratorPrototype) X(IteratorHelperPrototype) \
  X(IteratorWrapperPrototype) X(AsyncIteratorPrototype) X(AsyncFromSyncIteratorPrototype) X(GeneratorPrototype) \
  X(AsyncGeneratorPrototype) X(ArrayUnscopables) X(Eval) X(ThrowTypeError) X(ParseInt) X(ParseFloat) X(ArrayValues) \
  X(ArrayToString) X(TypedArrayValues) X(MapEntries) X(SetValues) X(StringTrimStart) X(StringTrimEnd) \
  X(DateToUtcString) X(ObjectToString) X(RegExpExec) X(PromiseThen) X(Global)
// clang-format on

enum class Intrinsic : uint8_t {
#define X(Name) Name, Name##Prototype,
  SHOAL_INTRINSIC_CONSTRUCTORS(X)
#undef X
#define X(Name) Name,
      SHOAL_OTHER_INTRINSICS(X)
#undef X
          None,
};

inline constexpr size_t kIntrinsicCount = static_cast<size_t>(Intrinsic::None);

// A row of a built-in object's table. A name such as "@@iterator" means that well-known symbol.
struct BuiltinProperty {
  enum class Kind : uint8_t { Method, Accessor, Number, String, Intrinsic, Undefined };

  static constexpr BuiltinProperty method(std::string_view name, NativeCode code, uint8_t length,
                                          Known known = Known::None) {
    return {.name = name,
            .kind = Kind::Method,
            .attributes = kNotEnumerable,
            .length = length,
            .known = known,
            .code = code};
  }
  static constexpr BuiltinProperty accessor(std::string_view name, NativeCode getter, NativeCode setter = nullptr,
                                            Known known = Known::None) {
    return {.name = name,
            .kind = Kind::Accessor,
            .attributes = kOnlyConfigurable,
            .known = known,
            .code = getter,
            .setter = setter};
  }
  static constexpr BuiltinProperty constant(std::string_view name, double number) {
    return {.name = name, .kind = Kind::Number, .attributes = kFrozen, .number = number};
  }
  static constexpr BuiltinProperty string(std::string_view name, std::string_view text,
                                          Attributes attributes = kNotEnumerable) {
    return {.name = name, .kind = Kind::String, .attributes = attributes, .text = text};
  }
  static constexpr BuiltinProperty tag(std::string_view text) {
    return string("@@toStringTag", text, kOnlyConfigurable);
  }
  static constexpr BuiltinProperty link(std::string_view name, Intrinsic intrinsic,
                                        Attributes attributes = kNotEnumerable) {
    return {.name = name, .kind = Kind::Intrinsic, .attributes = attributes, .intrinsic = intrinsic};
  }
  constexpr BuiltinProperty with(Attributes other) const {
    BuiltinProperty copy = *this;
    copy.attributes = other;
    return copy;
  }

  std::string_view name;
  Kind kind;
  Attributes attributes;
  uint8_t length = 0;
  Known known = Known::None;
  Intrinsic intrinsic = Intrinsic::None;
  NativeCode code = nullptr;
  NativeCode setter = nullptr;
  double number = 0;
  std::string_view text;
};

// An object is made when it is first touched, with all of its properties in table order. Their functions and linked
// intrinsics are made when they are first read.
struct BuiltinObject {
  Intrinsic id;
  Intrinsic prototype = Intrinsic::ObjectPrototype;  // None for null.
  // Ordinary, Array, or a wrapper's kind; ignored for a function.
  CellKind kind = CellKind::Ordinary;

  // With code it is a function, and `length` and `name` come before the table's properties.
  NativeCode code = nullptr;
  std::string_view name;
  uint8_t length = 0;
  bool is_constructor = false;
  Known known = Known::None;

  std::span<const BuiltinProperty> properties;
  // For what a table cannot say.
  void (*finish)(Runtime& rt, Object* object) = nullptr;
};

}  // namespace shoal
