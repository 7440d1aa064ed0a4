#pragma once

#include "gc/heap_state.h"

namespace shoal::gc {

// Marks the live cells of the old space, clears weak references to the others and finalizes them. The young space must
// be empty.
void mark(HeapState& heap);

}  // namespace shoal::gc
