#pragma once

#include "ir/graph.h"

namespace shoal::ir {

// Removes the paths that constant conditions rule out, with their inputs to merges and phis, and then the branches,
// merges and loops that are left with one path. Returns whether there were any.
bool remove_dead_paths(Graph& graph);

}  // namespace shoal::ir
