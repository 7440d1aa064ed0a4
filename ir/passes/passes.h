#pragma once

#include "ir/graph.h"

namespace shoal::ir {

// Inlining needs the engine, so it is over by the time that passes run: see jit/builder/inlining.cpp.
inline void inline_calls(Graph& /*graph*/) {}
inline void unroll(Graph& /*graph*/) {}
inline void unbox_arguments(Graph& /*graph*/) {}
// The work is done once the graph is lowered: see ir/vector_plan.h.
inline void vectorize(Graph& graph) { graph.wants_vectors = true; }

#define PASS(function, ...) void function(Graph& graph);
#include "ir/passes/passes.def"
#undef PASS

}  // namespace shoal::ir
