#pragma once

#include <string>

#include "base/result.h"
#include "ir/graph.h"

namespace shoal::ir {

struct Flaw {
  const Node* node;
  std::string message;  // It names the node.
};

// Checks that each node has the inputs that ops.def asks for, that the chain forks only at a Branch or a Switch, and
// that each value is computed before its uses on every path. The error names the node.
tl::expected<void, Flaw> verify(const Graph& graph);

// Only the first of these, for one node.
tl::expected<void, Flaw> verify_inputs(const Node* node);

}  // namespace shoal::ir
