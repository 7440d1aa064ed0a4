// Empties blocks that hold little. They are chosen before marking, so that the tracers can record the slots that point
// into them. When marking ends, threads first move the cells, a block each, and then update the slots.
#pragma once

#include "gc/marker.h"

namespace shoal::gc {

class Compactor {
 public:
  Compactor(HeapState& heap, Marker& marker) : heap_(heap), pool_(heap.pool), marker_(marker) {}

  // The budget is in bytes to move. Under stress it takes every block that it may.
  void choose_blocks(size_t budget);
  // Once marking is finished. Returns the bytes moved, whose old places keep forwarding addresses and mark bits.
  size_t evacuate();
  // Leaves those places to the sweeper.
  void free_blocks();

 private:
  struct Candidate {
    BlockIndex index;
    BlockState space;
  };

  void drop_pinned_blocks();
  void move_cells(const Candidate& block, uint32_t thread, std::vector<Cell*>& moved);
  void update_slot(uint64_t* slot) const;
  void for_each_index(size_t count, const std::function<void(size_t index, uint32_t thread)>& function);

  HeapState& heap_;
  BlockPool& pool_;
  Marker& marker_;
  std::vector<Candidate> blocks_;
};

}  // namespace shoal::gc
