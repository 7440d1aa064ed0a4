// A function has three entries, of which at most one is its optimized code. These fill the others.
//
//   generic   a count and a list of arguments             what every tier and the runtime can call
//   direct    each argument boxed, in a register          for optimized code that knows the function
//   unboxed   the same, with raw numbers: see Signature   for such code that also knows the arguments' types
#pragma once

#include "jit/signature.h"

namespace shoal::jit {

Value generic_to_direct(Callable* callee, Value receiver, uint32_t count, const Value* arguments, Value new_target);
Value direct_to_generic(Function* callee, Value receiver, Value first, Value second, Value third, Value fourth);

// The first two check the arguments. One that does not fit invalidates the code, and abandons the signature.
struct UnboxingAdapters {
  Entry generic_to_unboxed;
  DirectEntry direct_to_unboxed;
  const void* unboxed_to_direct;
};
UnboxingAdapters adapters_for(Signature signature);

}  // namespace shoal::jit
