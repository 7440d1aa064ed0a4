// The heap's memory: one reservation, cut into aligned blocks that every space draws from.
//
// All that the collector knows about an address is in side tables, found by shifting its offset:
//
//   for each block   its state, and a Block record
//   for each word    a start bit      a valid cell begins here
//                    a mark bit       the marking under way has found this word's cell alive
//                    an occupied bit  the last marking did, so this word is no part of a hole
//                    a slot bit       this word of an old cell was written since the last scavenge, or points to a
//                    young one
//
// So a block changes space by a store to its state, sweeping reads no cell, and threads that take different blocks
// never share a word of a bitmap. Any thread may acquire and release blocks, and read their states.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <mutex>
#include <span>
#include <vector>

#include "gc/bitmap.h"
#include "gc/cell.h"
#include "gc/reservation.h"

namespace shoal::gc {

inline constexpr size_t kBlockSize = size_t{32} << 10;
inline constexpr size_t kWordsPerBlock = kBlockSize / kWordSize;

using BlockIndex = uint32_t;

enum class BlockState : uint8_t {
  Free,
  // Free, but a thread is getting its memory from the system or giving it back.
  InTransit,
  // Continues a large cell that starts in an earlier block.
  Tail,
  // The old spaces: see OldSpace.
  Old,
  Data,
  Fixed,
  Large,
  // An Old or Data block that the marking under way is to empty when it ends.
  Evacuating,
  Young,
  // Young blocks during a scavenge: survivors are copied within the young space, or promoted.
  Copying,
  Promoting,
};

constexpr bool is_old(BlockState state) { return state >= BlockState::Old && state <= BlockState::Evacuating; }

struct Block {
  // Nonzero in the first block of a large cell.
  size_t large_bytes;
  // How far into this block that cell now starts: see Heap::trim_front.
  uint16_t trimmed_words;
  // In a young block, the words allocated. In an old one, how far its holes have been handed out.
  uint16_t cursor;
  // In a tail block, where the large cell starts.
  BlockIndex head;
  // Differs on each use of the block, so that cells born at one address get different identity hashes.
  uint32_t salt;
  // Barrier calls since the last scavenge on big cells that start here.
  uint32_t writes;
  // In an evacuating block, how many slots the markers have found that point into it.
  uint32_t incoming_slots;
  // As of the last sweep.
  uint16_t live_words;
  // Scavenges that a young block's cells have survived.
  uint8_t age;
  // A young block's start bits are computed only once a stack word points into it.
  bool has_start_bits;
  bool has_slot_bits;
  // Cells that stay in this young block at the next scavenge become old.
  bool tenures;
  // For the collection under way.
  bool has_pinned_cells;
  bool has_immovable_cells;
  // Its large cell became old during this marking and was marked at once, so no marker reads it.
  bool is_born_black;
  // It occupies memory; it may not read as zero.
  bool committed;
  bool is_dirty;
};

// The words that a small cell occupies.
inline size_t footprint_words(const Cell* cell) {
  return cell->size_in_words + ((cell->gc_flags & Cell::kHashAppended) ? 1 : 0);
}

// Cells that were allocated or copied together lie together, and tend to be reached together.
inline void prefetch_neighbours(const Cell* cell) {
  constexpr ptrdiff_t kLine = 64;
  for (const ptrdiff_t lines : {-8, -4, -2, -1, 1, 2, 4, 8})
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(cell) + lines * kLine));
}

// What a tracing loop needs to know of an address. Held in a local, it stays in registers across the loop's stores.
struct AddressMap {
  // The state of the block that a value (base/boxing.h) points into. Free for a value that is no cell: numbers and
  // oddballs all lie outside the reservation, so one range check stands in for the tag test.
  BlockState state_of(uint64_t value) const {
    return value - base < bytes ? load_shared(states[(value - base) / kBlockSize]) : BlockState::Free;
  }
  size_t word_of(const void* address) const { return (reinterpret_cast<uintptr_t>(address) - base) / kWordSize; }

  uintptr_t base;
  size_t bytes;
  const BlockState* states;
};

class BlockPool {
 public:
  enum class Contents : uint8_t { Any, Zeroed };

  // With `poison`, freed blocks are overwritten so that a dangling pointer fails at once. With `commits_ahead`, some
  // thread calls commit_step.
  BlockPool(size_t capacity_bytes, bool poison, bool commits_ahead);

  // Its mark and slot bits are clear.
  BlockIndex acquire(BlockState state, Contents contents) { return acquire_run(state, kBlockSize, 0, contents); }
  BlockIndex acquire_large(BlockState state, size_t bytes) {
    return acquire_run(state, bytes, bytes, Contents::Zeroed);
  }
  // Frees each block, or all the blocks of the large cell that starts in it.
  void release(std::span<const BlockIndex> blocks);

  // A page fault can take longer than a scavenge, so a growing heap has a worker touch its next pages. Each step
  // returns false if there is nothing to do.
  bool wants_memory() const;
  bool commit_step();
  // For the program's thread, when the worker has not kept up: touches one of the blocks that the next scavenge would.
  void commit_one_block();
  // The steps give free memory back to the system, from the top down, until only this much is left.
  void start_unmapping(size_t spare_bytes);
  bool unmap_step();

  bool contains(uintptr_t address) const { return address - base_ < capacity_ * kBlockSize; }
  BlockIndex index_of(const void* address) const { return offset_of(address) / kBlockSize; }
  size_t word_of(const void* address) const { return offset_of(address) / kWordSize; }
  static size_t first_word(BlockIndex index) { return size_t{index} * kWordsPerBlock; }
  uintptr_t address_of_word(size_t word) const { return base_ + word * kWordSize; }
  uintptr_t start_of(BlockIndex index) const { return address_of_word(first_word(index)); }
  Cell* cell_at(size_t word) const { return reinterpret_cast<Cell*>(address_of_word(word)); }

  // Blocks from here on have never been used.
  BlockIndex used_blocks() const { return used_blocks_; }
  size_t committed_bytes() const { return committed_blocks_ * kBlockSize; }
  bool poisons() const { return poison_; }

  Block& block(BlockIndex index) const { return blocks_.as<Block>()[index]; }
  Block& block_of(const void* address) const { return block(index_of(address)); }
  BlockState state(BlockIndex index) const { return load_shared(states_.as<BlockState>()[index]); }
  void set_state(BlockIndex index, BlockState state) { store_shared(states_.as<BlockState>()[index], state); }
  // Of all the used blocks.
  void copy_states(std::vector<BlockState>& copy);

  AddressMap map() const { return {base_, capacity_ * kBlockSize, states_.as<BlockState>()}; }
  BlockState state_of_value(uint64_t value) const { return map().state_of(value); }
  bool is_young_value(uint64_t value) const { return state_of_value(value) >= BlockState::Young; }

  size_t words_of(const Cell* cell) const {
    if (cell->size_in_words) return cell->size_in_words;
    return block_of(cell).large_bytes / kWordSize - block_of(cell).trimmed_words;
  }
  Cell* large_cell(BlockIndex index) const { return cell_at(first_word(index) + block(index).trimmed_words); }

  Bitmap starts() const { return Bitmap(starts_.as<uint64_t>()); }
  Bitmap marks() const { return Bitmap(marks_.as<uint64_t>()); }
  Bitmap occupied() const { return Bitmap(occupied_.as<uint64_t>()); }
  Bitmap slots() const { return Bitmap(slots_.as<uint64_t>()); }

  // Marks all of a small cell's words, or a large cell's whole first block. False if it was marked already.
  bool mark(Cell* cell, const Cell& header) const {
    if (header.size_in_words) [[likely]]
      return marks().claim_range(word_of(cell), footprint_words(&header));
    return marks().claim_range(first_word(index_of(cell)), kWordsPerBlock);
  }
  bool is_marked(uint64_t address) const { return marks().test_shared((address - base_) / kWordSize); }

  // The valid cell that an arbitrary word points into, or null. Blocks in a state below `least` are ignored; old ones
  // must be while they are swept.
  Cell* find_cell(uintptr_t address, BlockState least = BlockState::Old);

  template <typename Function>
  void for_each_cell(BlockIndex index, Function function) {
    if (block(index).large_bytes) return function(large_cell(index));
    ensure_start_bits(index);
    const size_t end = first_word(index + 1);
    for (size_t word = first_word(index); (word = starts().find(true, word, end)) < end; ++word)
      function(cell_at(word));
  }

  static void poison(uintptr_t address, size_t bytes);

 private:
  size_t offset_of(const void* address) const { return reinterpret_cast<uintptr_t>(address) - base_; }
  BlockIndex acquire_run(BlockState state, size_t bytes, size_t large_bytes, Contents contents);
  size_t next_free(size_t from) const;
  BlockIndex find_free_run(size_t count);
  bool is_free(BlockIndex index, bool committed) const {
    return state(index) == BlockState::Free && block(index).committed == committed;
  }
  void change_commitment(std::unique_lock<std::mutex>& lock, BlockIndex begin, BlockIndex end, bool commits);
  void choose_page_size(size_t begin, size_t end, bool is_huge) const;
  void ensure_start_bits(BlockIndex index);

  const size_t capacity_;
  Reservation memory_;
  Reservation states_;
  Reservation blocks_;
  Reservation starts_;
  Reservation marks_;
  Reservation occupied_;
  Reservation slots_;
  const uintptr_t base_;
  const bool poison_;
  const bool commits_ahead_;

  // Guards every change below, and the states and records of free blocks. Apart from what the markers keep reading.
  alignas(64) std::mutex mutex_;
  std::atomic<BlockIndex> used_blocks_ = 0;
  std::atomic<size_t> committed_blocks_ = 0;
  // Committed, but free.
  std::atomic<size_t> spare_blocks_ = 0;
  // How often commit_one_block is still to look, since a block last had to be committed.
  std::atomic<uint32_t> lookouts_ = 0;
  // No block below the first is free, and commit_step has passed all below the second.
  BlockIndex lowest_free_ = 0;
  BlockIndex lowest_uncommitted_ = 0;
  // Unmapping has dealt with the blocks from here on.
  BlockIndex unmapped_from_ = 0;
  size_t wanted_spare_blocks_ = 0;
  uint32_t next_salt_ = 0;
};

}  // namespace shoal::gc
