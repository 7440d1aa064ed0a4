// Makes a graph count what it does, so that a pass's effect shows without timing noise.
#pragma once

#include <array>

#include "ir/graph.h"

namespace shoal::ir {

inline constexpr std::string_view kCountedOperations[] = {"guards", "allocations", "calls", "loads", "stores"};
using OperationCounts = std::array<uint64_t, std::size(kCountedOperations)>;

// It runs just before `lower`, so that no pass sees the counting. The counts must outlive the code.
void count_operations(Graph& graph, OperationCounts& counts);

}  // namespace shoal::ir
