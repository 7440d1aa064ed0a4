// Turns bytecode and its feedback into a graph, inlining as it goes. Runs on the engine's thread.
#pragma once

#include "jit/builder/heap_view.h"
#include "runtime/frame.h"
#include "runtime/function_info.h"

namespace shoal::jit {

// How compiled code is called.
enum class Convention : uint8_t {
  Generic,  // Entry.
  Direct,   // DirectEntry.
  Loop,     // LoopEntry.
};

// Whether a caller that knows the function may use its direct entry.
inline bool takes_direct_calls(const bytecode::FunctionCode& code) {
  return code.parameter_count <= kDirectParameters && !code.arguments_register && !code.rest_register;
}

struct BuildRequest {
  // Any closure of the function. It stands in for the real one wherever only its code matters.
  Function* function;
  // To enter at a loop: a frame that is at its JumpLoop.
  InterpreterFrame* frame = nullptr;
  // Nonzero while a call that has just returned has found its caller's code invalidated.
  const int32_t* is_invalidated_return = nullptr;
};

// The caller must keep the heap from collecting until it has rooted the dependencies.
Convention build_graph(Runtime& rt, const BuildRequest& request, ir::Graph& graph, Dependencies& dependencies);

// The header of the loop whose JumpLoop the frame is at.
bytecode::Offset loop_header_of(InterpreterFrame* frame);

}  // namespace shoal::jit
