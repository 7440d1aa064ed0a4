#include "gc/wholesale_promotion.h"

namespace shoal::gc {

size_t promote_wholesale(HeapState& heap) {
  const size_t old_bytes = heap.old_space.bytes();
  const auto arm_barrier = [](Cell* cell) { cell->gc_flags |= Cell::kNeedsBarrier; };
  for (const BlockIndex index : heap.young_blocks) {
    heap.pool.for_each_cell(index, arm_barrier);
    heap.old_space.adopt_full(index);
  }
  heap.young_blocks.clear();

  // Nothing is young now, so nothing needs remembering.
  heap.remembered.drain_cells(arm_barrier);
  heap.remembered.drain_slots([](const uint64_t* /*slot*/) {});
  heap.old_finalizable.insert(heap.old_finalizable.end(), heap.young_finalizable.begin(), heap.young_finalizable.end());
  heap.young_finalizable.clear();
  return heap.old_space.bytes() - old_bytes;
}

}  // namespace shoal::gc
