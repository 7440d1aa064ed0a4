// Young blocks that become old where they stand, dead cells and all. Nothing is copied.
#pragma once

#include "gc/heap_state.h"

namespace shoal::gc {

// The whole young space, with no tracing either. This takes the place of a scavenge while nearly everything survives,
// but not while marking. Returns the size.
size_t promote_wholesale(HeapState& heap);

// Blocks that are not in the heap's list of young ones. The scavenge that must follow scans their cells.
size_t promote_pretenured(HeapState& heap, std::span<const BlockIndex> blocks);

}  // namespace shoal::gc
