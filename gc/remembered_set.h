// Where old cells may point to young ones.
//
// An old cell either has its barrier bit set or is in the list of whole cells, never both. A small cell goes there on
// its first write, so further writes cost only the inline test. A big one has single slots recorded in the side bitmap.
#pragma once

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "gc/block_pool.h"

namespace shoal::gc {

class RememberedSet {
 public:
  static constexpr size_t kMaxSmallWords = 64;

  explicit RememberedSet(BlockPool& pool) : pool_(pool) {}

  void add_cell(Cell* cell) {
    cell->gc_flags &= ~Cell::kNeedsBarrier;
    cells_.push_back(cell);
  }

  void add_slot(const void* slot) {
    pool_.slots().set(pool_.word_of(slot));
    if (!std::exchange(pool_.block_of(slot).has_slot_bits, true)) blocks_.push_back(pool_.index_of(slot));
  }

  // For a cell whose header has moved up over `dropped`, which was a slot.
  void note_trimmed(Cell* before, Cell* after, const void* dropped) {
    const size_t word = pool_.word_of(dropped);
    pool_.slots().group(word / Bitmap::kGroupBits) &= ~(uint64_t{1} << (word % Bitmap::kGroupBits));
    if (after->needs_barrier()) return;
    // Moving it to the end makes the next search short.
    const auto entry = std::find(cells_.rbegin(), cells_.rend(), before);
    if (entry == cells_.rend()) return;
    *entry = cells_.back();
    cells_.back() = after;
  }

  // Both forget each entry before they pass it on, so `function` may add it again.
  template <typename Function>
  void drain_cells(Function function) {
    cells_.swap(draining_cells_);
    for (Cell* cell : draining_cells_) function(cell);
    draining_cells_.clear();
  }

  template <typename Function>
  void drain_slots(Function function) {
    blocks_.swap(draining_blocks_);
    for (const BlockIndex index : draining_blocks_) {
      pool_.block(index).has_slot_bits = false;
      const size_t end = BlockPool::first_word(index + 1);
      for (size_t word = BlockPool::first_word(index); word < end; word += Bitmap::kGroupBits) {
        auto* slots = reinterpret_cast<uint64_t*>(pool_.address_of_word(word));
        for (uint64_t bits = std::exchange(pool_.slots().group(word / Bitmap::kGroupBits), 0); bits; bits &= bits - 1)
          function(slots + std::countr_zero(bits));
      }
    }
    draining_blocks_.clear();
  }

 private:
  BlockPool& pool_;
  std::vector<Cell*> cells_;
  std::vector<Cell*> draining_cells_;
  std::vector<BlockIndex> blocks_;
  std::vector<BlockIndex> draining_blocks_;
};

}  // namespace shoal::gc
