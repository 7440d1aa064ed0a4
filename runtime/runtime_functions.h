// The functions that the CallRuntime instruction reaches.
#pragma once

#include <span>

#include "bytecode/opcodes.h"
#include "runtime/value.h"

namespace shoal {

// They may be called from optimized code, where there is no interpreter frame to look at.
using RuntimeCode = Result<Value> (*)(Runtime& rt, std::span<const Value> arguments);

namespace runtime_functions {
using Arguments = std::span<const Value>;

#define RUNTIME(Name, function, ...) Result<Value> function(Runtime& rt, Arguments arguments);
#include "bytecode/runtime_functions.def"
#undef RUNTIME
}  // namespace runtime_functions

RuntimeCode code_of(bytecode::RuntimeFunction function);

}  // namespace shoal
