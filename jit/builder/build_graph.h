// Turns bytecode and its feedback into a graph, inlining as it goes. Runs on the engine's thread.
#pragma once

#include "base/tier.h"
#include "ir/pass_table.h"
#include "ir/policies.h"
#include "jit/builder/heap_view.h"
#include "runtime/frame.h"
#include "runtime/function_info.h"

namespace shoal::jit {

using ir::Convention;

// Whether a caller that knows the function may use its direct entry.
inline bool takes_direct_calls(const bytecode::FunctionCode& code) {
  return code.parameter_count <= kDirectParameters && !code.arguments_register && !code.rest_register;
}

class Code;

// Code that has a tier above it counts these down as it runs.
struct HeatCounters {
  // In place of the header of an inlined loop.
  static constexpr uint32_t kInlined = UINT32_MAX;

  int32_t calls = 0;
  int32_t iterations = 0;
  int32_t calls_wound_to = 0;
  Code* code = nullptr;
};

struct BuildRequest {
  // Any closure of the function. It stands in for the real one wherever only its code matters.
  Function* function;
  // To enter at a loop: a frame that is at its JumpLoop.
  InterpreterFrame* frame = nullptr;
  Tier tier = Tier::Llvm;
  // The cold entry of Value poll(Runtime&, HeatCounters&, uint32_t header, LoopSite*). It is called when a counter runs
  // out, on entry with no site, and returns true if the code should exit, to move up. The highest tier has neither.
  uint64_t poll = 0;
  HeatCounters* counters = nullptr;
  // Nonzero while a call that has just returned has found its caller's code invalidated.
  const int32_t* is_invalidated_return = nullptr;
  // Null if the pipeline has no `inline`, no `unroll`, or no `unbox-arguments`.
  const ir::Step* inlining = nullptr;
  const ir::Step* unrolling = nullptr;
  const ir::Step* unboxing = nullptr;
  const ir::Policies* policies = nullptr;
};

// The caller must keep the heap from collecting until it has rooted the dependencies.
Convention build_graph(Runtime& rt, const BuildRequest& request, ir::Graph& graph, Dependencies& dependencies);

// The header of the loop whose JumpLoop the frame is at.
bytecode::Offset loop_header_of(InterpreterFrame* frame);

}  // namespace shoal::jit
