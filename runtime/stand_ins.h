// Stand-ins: JavaScript copies of the array methods that take a callback.
//
// A native `map` is opaque to the optimizer, and one written in JavaScript would pool its feedback over all callers.
// So a call site that has become warm gets a copy to itself, and calls that instead whenever the receiver is a plain
// array. The copy sees one callback and few kinds of array, and the optimizer inlines it like any other function.
// Stack traces show the native method. builtins/array_stand_ins.cpp has the source text.
#pragma once

#include "runtime/feedback.h"
#include "runtime/function_info.h"
#include "runtime/runtime.h"

namespace shoal {

inline constexpr Known kFirstWithStandIn = Known::ArrayEvery;
inline constexpr Known kLastWithStandIn = Known::ArraySome;
constexpr bool has_stand_in(Known known) { return known >= kFirstWithStandIn && known <= kLastWithStandIn; }

// A stand-in serves only calls with this many arguments. Its own second argument is otherwise the realm's Array.
constexpr size_t stand_in_argument_count(Known known) { return known == Known::ArrayReduce ? 2 : 1; }

// With Protector::Species, this is all that a stand-in needs of its receiver.
inline bool is_plain_array_shape(Realm& realm, const Shape* shape) {
  return is_dense(shape->elements_kind) && shape == realm.array_shapes[static_cast<size_t>(shape->elements_kind)];
}

// For the interpreter: makes a call of a method that has a stand-in, by either. Returns Value::thrown() for a throw.
Value call_method_or_stand_in(Runtime& rt, FunctionInfo* caller, CallSite& site, NativeFunction* method, Value receiver,
                              std::span<const Value> arguments);

}  // namespace shoal
