#pragma once

#include "gc/heap_state.h"

namespace shoal::gc {

// Makes every young block old where it stands, dead cells and all, and returns their size. It traces and copies
// nothing, so it takes the place of a scavenge while nearly everything survives.
size_t promote_wholesale(HeapState& heap);

}  // namespace shoal::gc
