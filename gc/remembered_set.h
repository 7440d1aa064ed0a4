// The parts of old cells that the next scavenge must read: those that point to young cells, and those that the program
// has written since the last one. While marking, the scavenge also shades what they point to.
//
// An old cell either has its barrier bit set or is in the list of whole cells, never both. A small cell goes there on
// its first write, so further writes cost only the inline test. A big one has single slots recorded in the bitmap of
// their block. So nothing is recorded twice, and threads that take different blocks share nothing.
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

  struct Entries {
    std::vector<Cell*> cells;
    // Those with slot bits.
    std::vector<BlockIndex> blocks;
  };

  explicit RememberedSet(BlockPool& pool) : pool_(pool) {}

  void add_cell(Cell* cell) {
    clear_flags(cell, Cell::kNeedsBarrier);
    entries_.cells.push_back(cell);
  }

  void add_slot(const void* slot) {
    pool_.slots().set(pool_.word_of(slot));
    if (!std::exchange(pool_.block_of(slot).has_slot_bits, true)) entries_.blocks.push_back(pool_.index_of(slot));
  }

  // How many words of a big cell, or of its neighbours, have been written since the last scavenge.
  size_t count_writes(const Cell* cell, size_t count) {
    uint32_t& writes = pool_.block_of(cell).writes;
    if (writes == 0 && count > 0) written_.push_back(pool_.index_of(cell));
    return writes += count;
  }

  // For a cell whose header has moved up over `dropped`, which was a slot.
  void note_trimmed(Cell* before, Cell* after, const void* dropped) {
    const size_t word = pool_.word_of(dropped);
    pool_.slots().group(word / Bitmap::kGroupBits) &= ~(uint64_t{1} << (word % Bitmap::kGroupBits));
    if (after->needs_barrier()) return;
    // Moving it to the end makes the next search short.
    std::vector<Cell*>& cells = entries_.cells;
    const auto entry = std::find(cells.rbegin(), cells.rend(), before);
    if (entry == cells.rend()) return;
    *entry = cells.back();
    cells.back() = after;
  }

  // Forgets the entries, which stay valid until the next call. The caller sets the cells' barrier bits, and takes each
  // block's slots.
  const Entries& take() {
    taken_.cells.clear();
    taken_.blocks.clear();
    std::swap(entries_, taken_);
    for (const BlockIndex index : taken_.blocks) pool_.block(index).has_slot_bits = false;
    for (const BlockIndex index : written_) pool_.block(index).writes = 0;
    written_.clear();
    return taken_;
  }

  void take_slots(BlockIndex index, std::vector<uint64_t*>& slots) const {
    slots.clear();
    const size_t end = BlockPool::first_word(index + 1);
    for (size_t word = BlockPool::first_word(index); word < end; word += Bitmap::kGroupBits) {
      auto* first = reinterpret_cast<uint64_t*>(pool_.address_of_word(word));
      for (uint64_t bits = std::exchange(pool_.slots().group(word / Bitmap::kGroupBits), 0); bits; bits &= bits - 1)
        slots.push_back(first + std::countr_zero(bits));
    }
  }

 private:
  BlockPool& pool_;
  Entries entries_;
  Entries taken_;
  std::vector<BlockIndex> written_;
};

}  // namespace shoal::gc
