#pragma once

#include "ir/graph.h"

namespace shoal::ir {

#define PASS(function, ...) void function(Graph& graph);
#include "ir/passes/passes.def"
#undef PASS

}  // namespace shoal::ir
