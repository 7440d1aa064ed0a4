// The arguments of an evaluation, from text such as `5`, `undefined` or `{7, +16=#1}`.
#pragma once

#include "base/result.h"
#include "ir/graph.h"
#include "ir/model_heap.h"

namespace shoal::ir {

// A value for each of the graph's parameters. One that has no argument gets the simplest value of its type.
tl::expected<std::vector<uint64_t>, std::string> make_arguments(const Graph& graph, std::span<const std::string> texts,
                                                                ModelHeap& heap);

}  // namespace shoal::ir
