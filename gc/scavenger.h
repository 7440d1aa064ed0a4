#pragma once

#include "gc/heap_state.h"

namespace shoal::gc {

enum class Promotion : uint8_t {
  OnSecondSurvival,
  // For times when nearly all first survivors survive again: copying them twice would be wasted.
  OnFirstSurvival,
  // Pinned cells too, which leaves the young space empty.
  Everything,
};

struct ScavengeResult {
  // Survivors that are still young.
  size_t copied_bytes = 0;
  size_t promoted_bytes = 0;
  // Words of roots, remembered cells and large cells that had to be read.
  size_t scanned_words = 0;
};

// Collects the young space.
ScavengeResult scavenge(HeapState& heap, Promotion promotion);

}  // namespace shoal::gc
