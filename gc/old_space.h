// The old generation. It has four spaces, each with blocks of its own:
//
//   Old     cells that hold references
//   Data    cells that hold none, such as flat strings, and so are never scanned
//   Fixed   cells that never move: shapes, property cells, functions' code objects, interned strings
//   Large   a run of blocks for each cell over 16 KB, which never moves
//
// Marking sets a bit for every word of a live cell, so a run of clear bits is a hole. There are no free lists:
// allocation bumps through one hole after another, which keeps a promoted structure together.
#pragma once

#include <array>
#include <deque>

#include "base/check.h"
#include "gc/block_pool.h"
#include "gc/heap.h"

namespace shoal::gc {

// A number for each of the old states.
template <typename T>
struct PerSpace {
  T& operator[](BlockState space) { return items[index(space)]; }
  const T& operator[](BlockState space) const { return items[index(space)]; }
  static size_t index(BlockState space) { return static_cast<size_t>(space) - static_cast<size_t>(BlockState::Old); }

  std::array<T, 5> items{};
};

inline constexpr BlockState kOldSpaces[] = {BlockState::Old, BlockState::Data, BlockState::Fixed, BlockState::Large};

class OldSpace;

// One thread's way into the old spaces. No other thread allocates in the blocks that it has.
class alignas(64) OldAllocator {
 public:
  explicit OldAllocator(OldSpace& old_space) : old_space_(old_space) {}

  // Room for a small cell, not zeroed. The caller sets its start bit, or gives it back. Never collects.
  SHOAL_INLINE Cell* allocate(BlockState space, size_t bytes) {
    Cursor& cursor = cursor_for(space, bytes);
    if (cursor.top + bytes > cursor.limit) [[unlikely]]
      find_hole(space, bytes);
    cursor.top += bytes;
    return reinterpret_cast<Cell*>(cursor.top - bytes);
  }
  void give_back(BlockState space, size_t bytes) { cursor_for(space, bytes).top -= bytes; }
  // Leaves what remains of its blocks to the next sweep.
  void retire() { cursors_ = {}; }

 private:
  // Larger cells would skip too many holes, so they are placed apart.
  static constexpr size_t kMaxHoleFiller = 256;

  struct Cursor : AllocationBuffer {
    BlockIndex block = 0;
  };

  Cursor& cursor_for(BlockState space, size_t bytes) { return cursors_[space][bytes <= kMaxHoleFiller ? 0 : 1]; }
  void find_hole(BlockState space, size_t bytes);
  bool take_next_hole(BlockState space, size_t bytes);

  OldSpace& old_space_;
  PerSpace<std::array<Cursor, 2>> cursors_;
};

class OldSpace {
 public:
  OldSpace(BlockPool& pool, uint32_t threads);

  OldAllocator& allocator(uint32_t thread) { return allocators_[thread]; }
  // Zeroed, for the program's thread.
  Cell* allocate_fixed(size_t bytes);

  // Takes over a young block, whose remaining cells have start and occupied bits.
  void adopt(BlockIndex index);
  // The same without occupied bits: its holes come into use after the next sweep.
  void adopt_full(BlockIndex index);

  // While marking, fixed cells are born marked, and with `black_allocation` all other old cells too.
  void start_marking(bool black_allocation);
  bool allocates_black() const { return allocates_black_; }
  // Gives up blocks that are mostly empty and that allocation has not needed, with about this much in them.
  std::vector<BlockIndex> take_sparse_blocks(size_t live_bytes, size_t least_count);
  void forget_blocks_with_holes();

  // Ends the marking. Free memory beyond `spare_bytes` goes back to the system once the sweep is over.
  void count_survivors(const PerSpace<size_t>& marked_bytes);
  void start_sweeping(size_t spare_bytes);
  // Any thread may sweep. False if no block is left to take.
  bool sweep_step();
  bool is_sweeping() const { return is_sweeping_; }

  // What was live at the last marking, plus all that has been handed out since.
  size_t bytes(BlockState space) const { return bytes_[space]; }
  size_t bytes() const;

 private:
  friend class OldAllocator;

  // In the order in which small cells use them. Larger cells skip the first.
  enum Holes : uint8_t { Narrow, Wide, Sparse, kHoleKinds };

  BlockIndex take_block(BlockState space, bool is_small);
  void offer_block(BlockState space, BlockIndex index, Holes holes);
  void hand_out(BlockState space, size_t word, size_t count);
  Holes sweep_block(BlockIndex index);

  BlockPool& pool_;
  std::vector<OldAllocator> allocators_;
  bool is_marking_ = false;
  bool allocates_black_ = false;
  PerSpace<std::atomic<size_t>> bytes_;
  PerSpace<std::atomic<size_t>> black_bytes_;

  // Guards the rest.
  std::mutex mutex_;
  PerSpace<std::array<std::deque<BlockIndex>, kHoleKinds>> with_holes_;
  // Each block's state when the marking ended, and how many of them sweepers have taken.
  std::vector<BlockState> to_sweep_;
  size_t sweep_cursor_ = 0;
  uint32_t sweepers_ = 0;
  size_t spare_bytes_ = 0;
  std::atomic<bool> is_sweeping_ = false;
};

}  // namespace shoal::gc
