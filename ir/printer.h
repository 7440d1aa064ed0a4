#pragma once

#include <string>

#include "ir/graph.h"

namespace shoal::ir {

// The scheduled graph as text. docs/ir.md describes the format.
std::string print(const Graph& graph);

}  // namespace shoal::ir
