// The meaning of the pure operations, on bits.
#pragma once

#include <optional>

#include "ir/node.h"

namespace shoal::ir {

// The node's result for these inputs, each as a Constant's payload. None if it is not a function of its inputs alone.
std::optional<uint64_t> evaluate_pure(const Node* node, std::span<const uint64_t> inputs);

}  // namespace shoal::ir
