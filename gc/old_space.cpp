#include "gc/old_space.h"

#include <algorithm>

namespace shoal::gc {

void OldAllocator::find_hole(BlockState space, size_t bytes) {
  Cursor& cursor = cursor_for(space, bytes);
  while (cursor.block == 0 || !take_next_hole(space, bytes))
    cursor.block = old_space_.take_block(space, bytes <= kMaxHoleFiller);
}

bool OldAllocator::take_next_hole(BlockState space, size_t bytes) {
  const BlockPool& pool = old_space_.pool_;
  Cursor& cursor = cursor_for(space, bytes);
  Block& block = pool.block(cursor.block);
  const size_t first = BlockPool::first_word(cursor.block);
  const size_t end = first + kWordsPerBlock;
  const size_t resume = first + block.cursor;
  for (size_t word = resume; word < end;) {
    const size_t hole = pool.occupied().find(false, word, end);
    word = pool.occupied().find(true, hole, end);
    if ((word - hole) * kWordSize < bytes) continue;
    cursor.top = pool.address_of_word(hole);
    cursor.limit = pool.address_of_word(word);
    block.cursor = word - first;
    old_space_.hand_out(space, hole, word - hole);
    return true;
  }
  // What a medium cell could not use may still suit small ones.
  if (bytes > kMaxHoleFiller && resume < end) old_space_.offer_block(space, cursor.block, OldSpace::Narrow);
  return false;
}

OldSpace::OldSpace(BlockPool& pool, uint32_t threads) : pool_(pool), allocators_(threads, OldAllocator(*this)) {}

size_t OldSpace::bytes() const {
  size_t total = 0;
  for (const BlockState space : kOldSpaces) total += bytes_[space];
  return total;
}

// Black allocation marks a whole hole at once, so it costs nothing for each cell.
void OldSpace::hand_out(BlockState space, size_t word, size_t count) {
  bytes_[space] += count * kWordSize;
  if (!allocates_black_ && !(is_marking_ && space == BlockState::Fixed)) return;
  black_bytes_[space] += count * kWordSize;
  pool_.marks().claim_range(word, count);
}

Cell* OldSpace::allocate_fixed(size_t bytes) {
  if (bytes <= kMaxInlineAllocation) {
    Cell* cell = allocators_[0].allocate(BlockState::Fixed, bytes);
    pool_.starts().set(pool_.word_of(cell));
    return static_cast<Cell*>(std::memset(cell, 0, bytes));
  }
  const BlockIndex index = pool_.acquire_large(BlockState::Large, bytes);
  bytes_[BlockState::Large] += bytes;
  if (is_marking_) {
    black_bytes_[BlockState::Large] += bytes;
    pool_.marks().claim_range(BlockPool::first_word(index), kWordsPerBlock);
  }
  return pool_.large_cell(index);
}

BlockIndex OldSpace::take_block(BlockState space, bool is_small) {
  // If the sweeper is behind, help it a little rather than grow the heap.
  constexpr int kMostSweepSteps = 2;
  for (int steps = 0; steps == 0 || (steps <= kMostSweepSteps && sweep_step()); ++steps) {
    const std::scoped_lock lock(mutex_);
    for (std::deque<BlockIndex>& blocks : std::span(with_holes_[space]).subspan(is_small ? Narrow : Wide)) {
      if (blocks.empty()) continue;
      const BlockIndex index = blocks.front();
      blocks.pop_front();
      return index;
    }
  }
  const BlockIndex index = pool_.acquire(space, BlockPool::Contents::Any);
  pool_.block(index).has_start_bits = true;
  pool_.starts().clear_groups(BlockPool::first_word(index), kWordsPerBlock);
  pool_.occupied().clear_groups(BlockPool::first_word(index), kWordsPerBlock);
  return index;
}

void OldSpace::offer_block(BlockState space, BlockIndex index, Holes holes) {
  const std::scoped_lock lock(mutex_);
  with_holes_[space][holes].push_back(index);
}

void OldSpace::adopt_full(BlockIndex index) {
  Block& block = pool_.block(index);
  const BlockState space = block.large_bytes ? BlockState::Large : BlockState::Old;
  if (allocates_black_) {
    block.is_born_black = true;
    size_t words = 0;
    pool_.for_each_cell(index, [&](Cell* cell) {
      pool_.mark(cell, *cell);
      words += pool_.words_of(cell);
    });
    black_bytes_[space] += words * kWordSize;
  }
  // The whole block counts, so that many nearly empty ones bring on a major collection.
  bytes_[space] += std::max(block.large_bytes, kBlockSize);
  pool_.set_state(index, space);
}

void OldSpace::adopt(BlockIndex index) {
  adopt_full(index);
  Block& block = pool_.block(index);
  if (block.large_bytes) return;
  block.cursor = 0;
  offer_block(BlockState::Old, index, Wide);
}

void OldSpace::start_marking(bool black_allocation) {
  for (OldAllocator& allocator : allocators_) allocator.retire();
  is_marking_ = true;
  allocates_black_ = black_allocation;
}

std::vector<BlockIndex> OldSpace::take_sparse_blocks(size_t live_bytes, size_t least_count) {
  // Each block costs some time, however little is in it.
  constexpr size_t kLeastWords = kWordsPerBlock / 32;
  const std::scoped_lock lock(mutex_);
  std::vector<BlockIndex> taken;
  if (with_holes_[BlockState::Old][Sparse].size() + with_holes_[BlockState::Data][Sparse].size() < least_count)
    return taken;
  size_t bytes = 0;
  for (const BlockState space : {BlockState::Old, BlockState::Data}) {
    // The highest, which are the first to go back to the system.
    for (std::deque<BlockIndex>& blocks = with_holes_[space][Sparse]; !blocks.empty() && bytes < live_bytes;) {
      const Block& block = pool_.block(taken.emplace_back(blocks.back()));
      bytes += block.has_immovable_cells ? 0 : std::max<size_t>(block.live_words, kLeastWords) * kWordSize;
      blocks.pop_back();
    }
  }
  return taken;
}

void OldSpace::forget_blocks_with_holes() {
  const std::scoped_lock lock(mutex_);
  for (auto& lists : with_holes_.items) {
    for (std::deque<BlockIndex>& blocks : lists) blocks.clear();
  }
}

void OldSpace::count_survivors(const PerSpace<size_t>& marked_bytes) {
  for (OldAllocator& allocator : allocators_) allocator.retire();
  is_marking_ = allocates_black_ = false;
  for (const BlockState space : kOldSpaces) bytes_[space] = marked_bytes[space] + black_bytes_[space].exchange(0);
}

}  // namespace shoal::gc
