// One thread's share of a scavenge. It copies each young cell that it reaches, depth first, so that a structure ends up
// contiguous. Threads copy into blocks of their own; if two copy one cell, the first to swap its header wins.
#pragma once

#include "gc/tracer.h"

namespace shoal::gc {

class Evacuator;

// What the threads of one scavenge share.
class EvacuatorTeam {
 public:
  // Called now and then by an evacuator that has work to spare.
  virtual void offer_work(Evacuator& evacuator) = 0;

 protected:
  ~EvacuatorTeam() = default;
};

class alignas(64) Evacuator final : public Visitor {
 public:
  // With a tracer, it shades what the old cells that it scans point to.
  Evacuator(HeapState& heap, EvacuatorTeam& team, uint32_t thread, Tracer* tracer)
      : Visitor(false),
        heap_(heap),
        pool_(heap.pool),
        team_(team),
        old_(heap.old_space.allocator(thread)),
        tracer_(tracer) {}

  void visit_pinned(Cell* cell) override;
  // Each also finishes all the work that follows from it.
  void scan_remembered_cell(Cell* cell);
  void scan_remembered_slots(BlockIndex index);
  void drain();
  void close_survivor_block();

  size_t work() const { return copied_bytes + promoted_bytes + scanned_words * kWordSize; }

  // Other threads are evacuating too.
  bool is_racing = false;
  // Cells to scan, with the low bit set for those that are now old.
  Worklist worklist;

  // What it leaves for the program's thread to enter in the heap's lists.
  std::vector<BlockIndex> survivor_blocks;
  std::vector<Cell*> pinned;
  std::vector<Cell*> cells_to_remember;
  std::vector<uint64_t*> slots_to_remember;
  size_t copied_bytes = 0;
  size_t promoted_bytes = 0;
  size_t scanned_words = 0;

 private:
  void visit_slot(uint64_t* slot) override;

  // What a slot, or any of a cell's, points to after its evacuation. A cell promoted just now counts as neither.
  enum Finding : uint8_t { Nothing = 0, Young = 1, Old = 2 };

  Finding evacuate(AddressMap map, uint64_t* slot);
  Finding evacuate_flagged(uint64_t* slot, Cell* cell, BlockState state);
  Finding keep_in_place(Cell* cell);
  template <bool kIsHashed>
  uint64_t copy(AddressMap map, Cell* cell, uint64_t header, BlockState state);
  Cell* allocate_survivor(size_t bytes);
  void open_survivor_block();
  void scan_in_general(Cell* cell, bool is_old);
  void poll();

  static constexpr uint32_t kCellsPerPoll = 128;

  HeapState& heap_;
  BlockPool& pool_;
  EvacuatorTeam& team_;
  OldAllocator& old_;
  Tracer* const tracer_;
  AllocationBuffer survivors_;
  std::vector<uint64_t*> slots_;
  uint32_t until_poll_ = kCellsPerPoll;
  uint8_t hook_findings_ = 0;
};

}  // namespace shoal::gc
