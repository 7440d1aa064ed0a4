#pragma once

#include "gc/marker.h"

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
  uint32_t threads = 1;
};

// Collects the young space. `marker` is null unless a marking is under way. `inspect` runs when the survivors have
// left, while their old places can still be read.
ScavengeResult scavenge(HeapState& heap, Promotion promotion, Marker* marker, const std::function<void()>& inspect);

}  // namespace shoal::gc
