// Runs a graph, lowered or not, on a model heap, with no engine. docs/ir.md describes its arguments and its trace.
#pragma once

#include "base/result.h"
#include "ir/graph.h"

namespace shoal::ir {

struct Trace {
  // A line for each call, for each write that a call or the caller can see, and then for the return or the exit.
  // Passes must preserve it, except that a hoisted guard exits earlier.
  std::string lines;
  // Why the run stopped short, if it did, and at which node.
  std::string fault;
  const Node* node = nullptr;
};

// The graph must be valid. The error is a complaint about the arguments.
tl::expected<Trace, std::string> run(const Graph& graph, std::span<const std::string> arguments);

}  // namespace shoal::ir
