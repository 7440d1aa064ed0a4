// One thread's share of marking. A cell is white while it has no mark bits and is on no worklist, grey on a worklist,
// and black once a tracer has set its bits and shaded what it points to. Shading does not touch the cell.
//
// A tracer reads old cells while the program and the scavenger change them. It relies on three things. An old cell
// stays valid and in place until marking ends. Its header and each of its values are read in one load. Whoever changes
// a value has the new one shaded. What a header does not describe, it hands over to the program's thread.
#pragma once

#include "gc/heap_state.h"
#include "gc/work_pool.h"

namespace shoal::gc {

// A block that more slots than this point into stays where it is, since updating them would take too long.
inline uint32_t most_incoming_slots(const Block& block) { return 512 + 2 * block.live_words; }

class alignas(64) Tracer {
 public:
  // `shaded_shapes` has a byte for each shape id, which saves most cells a trip through the shape table.
  Tracer(HeapState& heap, uint8_t* shaded_shapes)
      : heap_(heap), pool_(heap.pool), marks_(heap.pool.marks()), shaded_shapes_(shaded_shapes) {}

  bool is_white(uint64_t value) const { return is_old(pool_.state_of_value(value)) && !pool_.is_marked(value); }
  void shade(uint64_t value) {
    if (is_white(value)) grey.push_back(value);
  }
  void shade_shape(uint32_t id) {
    if (load_shared(shaded_shapes_[id])) return;
    store_shared<uint8_t>(shaded_shapes_[id], 1);
    shade(reinterpret_cast<uint64_t>(heap_.shapes.table()[id]));
  }

  void shade_slot(uint64_t* slot) { shade_slot(pool_.map(), slot); }
  SHOAL_INLINE void shade_slot(AddressMap map, uint64_t* slot) {
    const uint64_t value = load_shared(*slot);
    const BlockState state = map.state_of(value);
    if (!is_old(state)) return;
    if (state == BlockState::Evacuating) [[unlikely]]
      record_slot(slot, value);
    // The value may have been young when it was read, in a block that has since been freed and made old. Then the slot
    // has changed.
    if (!marks_.test_shared((value - map.base) / kWordSize) && load_shared(*slot) == value) grey.push_back(value);
  }
  // For a slot that points into an evacuating block.
  void record_slot(uint64_t* slot, uint64_t value);

  // Shades all that an old cell points to, whatever its own colour.
  void rescan(Cell* cell);
  // Blackens grey cells until there are none, or `work` reaches the limit.
  void drain(size_t work_limit);

  // A cell; or an address in a large cell from which it is still to be scanned, with the low bit set.
  Worklist grey;
  // Cells with a trace hook or ephemerons, and keys that ephemerons wait for.
  std::vector<Cell*> handed_over;
  std::vector<uint64_t*> slots_to_update;
  PerSpace<size_t> marked_bytes;
  // Roughly the bytes that it has read.
  size_t work = 0;

 private:
  template <bool kIsAlone>
  void drain_as(size_t work_limit);
  void scan_in_general(uintptr_t entry);
  void scan_piece(uint64_t* begin, const uint64_t* end);

  HeapState& heap_;
  BlockPool& pool_;
  Bitmap marks_;
  uint8_t* shaded_shapes_;
};

}  // namespace shoal::gc
