// What each optimizing tier runs, in order.
#pragma once

#include <string_view>

namespace shoal::ir {

// clang-format off
inline constexpr std::string_view kQuickPipeline[] = {
    "inline",
    "unbox-arguments",
    "eliminate-allocations",
    "eliminate-loads",
    "unbox-phis",
    "remove-stack-check",
    "simplify",
    "lower",
};

inline constexpr std::string_view kLlvmPipeline[] = {
    "inline",
    "unroll",
    "unbox-arguments",
    "simplify",
    "eliminate-allocations",
    "eliminate-loads",
    "simplify",
    "unbox-phis",       // Of the variables, and of the fields that the passes above made variables.
    "simplify",
    "hoist",
    "hoist-branches",
    "eliminate-loads",  // Hoisting puts loads from all over a loop side by side.
    "simplify",
    "eliminate-guards",
    "simplify",
    "hoist",            // With equal values merged, more is invariant.
    "carry-loads",
    "eliminate-loads",
    "unbox-phis",
    "simplify",
    "integer-phis",
    "predicate-loops",
    "if-convert",
    "remove-stack-check",
    "simplify",
    "eliminate-guards",
    "simplify",
    "eliminate-stores",
    "vectorize",
    "lower",
};
// clang-format on

}  // namespace shoal::ir
