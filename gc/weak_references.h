#pragma once

#include "gc/heap_state.h"

namespace shoal::gc {

// After marking and evacuation: lets prune hooks and weak callbacks drop the dead and follow the moved, then finalizes
// the dead and frees the ids of dead shapes.
void settle_weak_references(HeapState& heap);

}  // namespace shoal::gc
