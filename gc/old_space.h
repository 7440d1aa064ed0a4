// The old space: blocks of cells of mixed sizes that are marked and swept, and large cells.
//
// Marking sets a bit for every word of a live cell, so a run of clear mark bits is a hole. There are no free lists:
// allocation bumps through one hole after another, which keeps a promoted structure together.
#pragma once

#include <vector>

#include "base/check.h"
#include "gc/block_pool.h"
#include "gc/heap.h"

namespace shoal::gc {

class OldSpace {
 public:
  explicit OldSpace(BlockPool& pool) : pool_(pool) {}

  // Room for a small cell, not zeroed. Never collects.
  SHOAL_INLINE Cell* allocate(size_t bytes) {
    Allocator& allocator = bytes <= kMaxHoleFiller ? small_ : medium_;
    if (allocator.top + bytes > allocator.limit) [[unlikely]]
      find_hole(allocator, bytes);
    auto* cell = reinterpret_cast<Cell*>(allocator.top);
    allocator.top += bytes;
    pool_.starts().set(pool_.word_of(cell));
    return cell;
  }
  // Zeroed.
  Cell* allocate_large(size_t bytes);

  // Takes over a young block whose start and mark bits describe its cells.
  void adopt(BlockIndex index);
  // The same without mark bits: its holes come into use after the next sweep.
  void adopt_full(BlockIndex index);

  void prepare_marking();
  void sweep();

  // What was live at the last sweep, plus all that has been handed out since.
  size_t bytes() const { return bytes_; }

 private:
  // Larger cells would skip too many holes, so they are placed apart.
  static constexpr size_t kMaxHoleFiller = 256;
  static constexpr BlockIndex kNoBlock = UINT32_MAX;

  struct Allocator : AllocationBuffer {
    BlockIndex block = kNoBlock;
  };

  void find_hole(Allocator& allocator, size_t bytes);
  bool take_next_hole(Allocator& allocator, size_t bytes);
  BlockIndex take_block(bool is_small);
  void sweep_block(BlockIndex index);

  BlockPool& pool_;
  Allocator small_;
  Allocator medium_;
  // Partly filled blocks with only small holes, and those with wide ones.
  std::vector<BlockIndex> fragmented_;
  std::vector<BlockIndex> roomy_;
  size_t bytes_ = 0;
};

}  // namespace shoal::gc
