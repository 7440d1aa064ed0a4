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
  const RememberedSet::Entries& remembered = heap.remembered.take();
  for (Cell* cell : remembered.cells) arm_barrier(cell);
  for (const BlockIndex index : remembered.blocks)
    heap.pool.slots().clear_groups(BlockPool::first_word(index), kWordsPerBlock);
  heap.old_listed.insert(heap.old_listed.end(), heap.young_listed.begin(), heap.young_listed.end());
  heap.young_listed.clear();
  return heap.old_space.bytes() - old_bytes;
}

size_t promote_pretenured(HeapState& heap, std::span<const BlockIndex> blocks) {
  for (const BlockIndex index : blocks) {
    heap.pool.for_each_cell(index, [&](Cell* cell) { heap.remembered.add_cell(cell); });
    heap.old_space.adopt_full(index);
  }
  return blocks.size() * kBlockSize;
}

}  // namespace shoal::gc
