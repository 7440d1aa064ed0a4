#pragma once

#include <span>
#include <string>

#include "base/listings.h"

namespace shoal::ir {

// The graph after the last of these steps, in Graphviz's language, with a box around each block.
std::string print_dot(std::string_view title, std::span<const listing::Step> steps);

}  // namespace shoal::ir
