#pragma once

#include "ir/graph.h"

namespace shoal::ir {

// The type that follows from a node's operation and its inputs' types.
Type infer_type(const Graph& graph, const Node* node);

// Of a boxed value that is no cell.
TypeSet type_of_bits(uint64_t bits);

// The bounds of an Add, Sub or Mul, checked or not, if it were computed without wrapping.
Range exact_range(Op op, Range left, Range right);
Range exact_range(const Node* node);

}  // namespace shoal::ir
