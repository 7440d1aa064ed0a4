// Values as text for people, in the way of Node's util.inspect and util.format.
#pragma once

#include <span>
#include <string>

#include "runtime/value.h"

namespace shoal::shell {

inline constexpr int kDefaultInspectDepth = 2;

// Objects nested more than `depth` deep are shown by their class alone.
Result<std::string> inspect(Runtime& rt, Value value, int depth = kDefaultInspectDepth);
// Reads the `depth` option, for which null means no limit.
Result<std::string> inspect_with_options(Runtime& rt, Value value, Value options);

// The line that console.log prints for these arguments.
Result<std::string> format(Runtime& rt, std::span<const Value> arguments);

}  // namespace shoal::shell
