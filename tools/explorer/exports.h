// A run in the formats of other tools.
#pragma once

#include "tools/explorer/run.h"

namespace shoal::explorer {

// Chrome's trace events, which Perfetto reads: the sampled stack, compiles, deoptimizations and collections.
std::string trace_events(const Run& run);

// The .cpuprofile of Chrome's DevTools.
std::string cpu_profile(const Run& run);

}  // namespace shoal::explorer
