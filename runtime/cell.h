// The kinds of cell in the heap.
#pragma once

#include "base/check.h"
#include "base/type_set.h"
#include "gc/cell.h"

namespace shoal {

class Runtime;

enum class CellKind : uint8_t {
  FlatString = cell_kinds::kFirstString,
  SlicedString,
  RopeString,
  Symbol = cell_kinds::kSymbol,
  BigInt = cell_kinds::kBigInt,

  // Cells that no program ever holds.
  ValueArray = cell_kinds::kFirstInternal,
  DoubleArray,
  ByteArray,
  SparseElements,
  Context,
  AccessorPair,
  PropertyCell,
  Shape,
  Assumption,
  ScopeInfo,
  Executable,
  FunctionInfo,
  ConstructorData,
  Script,
  Realm,
  Module,
  HashTable,
  WeakTable,
  RegExpProgram,
  Record,  // Any fixed group of values.

  Ordinary = cell_kinds::kFirstObject,
  Array,
  Arguments,
  MappedArguments,
  Error,
  BooleanObject,
  NumberObject,
  StringObject,
  SymbolObject,
  BigIntObject,
  Date,
  RegExp,
  Map,
  Set,
  WeakMap,
  WeakSet,
  WeakRef,
  FinalizationRegistry,
  Promise,
  ArrayBuffer,
  DataView,
  TypedArray,
  Generator,
  AsyncGenerator,
  AsyncFunctionState,
  AsyncFromSyncIterator,
  ArrayIterator,
  StringIterator,
  MapIterator,
  SetIterator,
  RegExpStringIterator,
  IteratorHelper,
  IteratorWrapper,
  DisposableStack,
  AsyncDisposableStack,
  RawJson,
  ModuleNamespace,
  HostObject,
  Proxy,

  Function = cell_kinds::kFirstCallable,
  NativeFunction,
  BoundFunction,
  CallableProxy,
};

using ShapeId = uint32_t;

// Primitives have shapes too, with no properties, so that inline caches treat them like objects.
inline constexpr ShapeId kStringShape = 1;
inline constexpr ShapeId kSymbolShape = 2;
inline constexpr ShapeId kBigIntShape = 3;
inline constexpr ShapeId kNumberShape = 4;
inline constexpr ShapeId kBooleanShape = 5;
inline constexpr ShapeId kNullishShape = 6;
// No value has this one. It takes the place of a shape that has died in an inline cache, and is deprecated.
inline constexpr ShapeId kDeadShape = 7;

// A subclass says which kinds it covers with `kKind`, or else with `static bool has_kind(CellKind)`.
struct Cell : gc::Cell {
  CellKind kind() const { return static_cast<CellKind>(raw_kind); }

  template <typename T>
  bool is() const {
    if constexpr (requires { T::kKind; }) {
      return kind() == T::kKind;
    } else {
      return T::has_kind(kind());
    }
  }

  template <typename T>
  T* as() {
    SHOAL_ASSERT(is<T>());
    return static_cast<T*>(this);
  }

  template <typename T>
  T* try_as() {
    return is<T>() ? static_cast<T*>(this) : nullptr;
  }
};

}  // namespace shoal
