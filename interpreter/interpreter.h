// Runs bytecode and gathers feedback.
#pragma once

#include <span>

#include "runtime/frame.h"

namespace shoal::interpreter {

// An Entry, for a function that has bytecode.
Value enter(Callable* callee, Value receiver, uint32_t count, const Value* arguments, Value new_target);

// An interpreter frame, as the deoptimizer describes it.
struct FrameImage {
  std::span<const Value> registers;  // All of them, the callee first.
  Value accumulator;
  bytecode::Offset offset;
};

enum class Resumption : uint8_t {
  At,     // Execute the instruction at the offset.
  After,  // It is done: go on with the next. If it writes the accumulator, that takes `result`.
  Throw,  // It threw the pending exception.
};

// Runs on the last frame before it resumes, and may execute instructions and advance its pc. It takes the accumulator
// and returns it, or Value::thrown().
using Prelude = std::function<Value(InterpreterFrame& frame, Value acc)>;

// Finishes a chain of calls and returns the outermost's result, or Value::thrown(). The frames come outermost first,
// and all are on the stack before any runs. The last resumes as `how` says. Each other one is in the middle of its
// instruction, and resumes After it with its callee's result, or by Throw. The stack limit is not checked.
Value resume(Runtime& rt, std::span<const FrameImage> frames, Resumption how, Value result, const Prelude& prelude);

}  // namespace shoal::interpreter
