#pragma once

#include "gc/heap_state.h"

namespace shoal::gc {

// Aborts unless every root and every valid cell points only to valid cells, and every reference from an old cell to a
// young one is remembered.
void verify(HeapState& heap);

}  // namespace shoal::gc
