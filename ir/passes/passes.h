#pragma once

#include "ir/graph.h"

namespace shoal::ir {

// Inlining needs the engine, so it is over by the time that passes run: see jit/builder/inlining.cpp.
inline void inline_calls(Graph& /*graph*/) {}

#define PASS(function, ...) void function(Graph& graph);
#include "ir/passes/passes.def"
#undef PASS

}  // namespace shoal::ir
