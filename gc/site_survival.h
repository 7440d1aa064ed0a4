// Finds the allocation sites whose cells keep surviving. A site is known by the shape that its cells have, so a cell
// needs no tag: a scavenge that has had work to do walks one nursery block and counts the forwarding addresses.
#pragma once

#include <vector>

#include "gc/forwarding.h"

namespace shoal::gc {

class SiteSurvival {
 public:
  // For a fresh block during a scavenge. True if nearly all its cells survived.
  bool sample(const BlockPool& pool, BlockIndex index) {
    Tally all;
    const size_t end = BlockPool::first_word(index) + pool.block(index).cursor;
    for (size_t word = BlockPool::first_word(index); word < end;) {
      const uint64_t header = header_word(pool.cell_at(word));
      const bool survived = is_forwarded(header);
      const Cell cell =
          survived ? load_header(reinterpret_cast<Cell*>(forwarding_address(header))) : std::bit_cast<Cell>(header);
      word += std::max<size_t>(cell.size_in_words, 1);
      if (header == 0) continue;
      all.add(survived);
      if (cell.shape_id >= tallies_.size()) tallies_.resize(cell.shape_id + 1);
      tallies_[cell.shape_id].add(survived);
    }
    return all.is_high();
  }

  bool keeps_surviving(uint32_t shape_id) const { return shape_id < tallies_.size() && tallies_[shape_id].is_high(); }
  void forget(uint32_t shape_id) {
    if (shape_id < tallies_.size()) tallies_[shape_id] = {};
  }

 private:
  struct Tally {
    static constexpr uint16_t kLeastSeen = 64;
    static constexpr uint16_t kMostSeen = 2048;

    void add(bool has_survived) {
      survived += has_survived ? 1 : 0;
      if (++seen < kMostSeen) return;
      seen /= 2;
      survived /= 2;
    }
    bool is_high() const { return seen >= kLeastSeen && survived >= seen - seen / 8; }

    uint16_t seen = 0;
    uint16_t survived = 0;
  };

  std::vector<Tally> tallies_;
};

}  // namespace shoal::gc
