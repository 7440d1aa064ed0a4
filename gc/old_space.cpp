#include "gc/old_space.h"

#include <algorithm>
#include <bit>

namespace shoal::gc {
namespace {

constexpr size_t kGroupsPerBlock = kWordsPerBlock / Bitmap::kGroupBits;
// A block with less free room than this is not worth searching.
constexpr size_t kMinFreeWords = kWordsPerBlock / 16;
// A block is roomy if this many of its mark groups are entirely clear.
constexpr size_t kRoomyGroups = kGroupsPerBlock / 8;

}  // namespace

Cell* OldSpace::allocate_large(size_t bytes) {
  bytes_ += bytes;
  return pool_.cell_at(BlockPool::first_word(pool_.acquire_large(BlockState::Old, bytes)));
}

void OldSpace::find_hole(Allocator& allocator, size_t bytes) {
  while (allocator.block == kNoBlock || !take_next_hole(allocator, bytes))
    allocator.block = take_block(&allocator == &small_);
}

bool OldSpace::take_next_hole(Allocator& allocator, size_t bytes) {
  Block& block = pool_.block(allocator.block);
  const size_t first = BlockPool::first_word(allocator.block);
  const size_t end = first + kWordsPerBlock;
  const size_t resume = first + block.cursor;
  for (size_t word = resume; word < end;) {
    const size_t hole = pool_.marks().find(false, word, end);
    word = pool_.marks().find(true, hole, end);
    if ((word - hole) * kWordSize < bytes) continue;
    allocator.top = pool_.address_of_word(hole);
    allocator.limit = pool_.address_of_word(word);
    block.cursor = word - first;
    bytes_ += allocator.limit - allocator.top;
    return true;
  }
  // What a medium cell could not use may still suit small ones.
  if (&allocator == &medium_ && resume < end) fragmented_.push_back(allocator.block);
  return false;
}

BlockIndex OldSpace::take_block(bool is_small) {
  std::vector<BlockIndex>& candidates = is_small && !fragmented_.empty() ? fragmented_ : roomy_;
  if (!candidates.empty()) {
    const BlockIndex index = candidates.back();
    candidates.pop_back();
    return index;
  }
  const BlockIndex index = pool_.acquire(BlockState::Old, BlockPool::Contents::Any);
  pool_.block(index).has_start_bits = true;
  pool_.starts().clear_groups(BlockPool::first_word(index), kWordsPerBlock);
  pool_.marks().clear_groups(BlockPool::first_word(index), kWordsPerBlock);
  return index;
}

void OldSpace::adopt_full(BlockIndex index) {
  pool_.state(index) = BlockState::Old;
  // The whole block counts, so that many nearly empty ones bring on a major collection.
  bytes_ += std::max(pool_.block(index).large_bytes, kBlockSize);
}

void OldSpace::adopt(BlockIndex index) {
  adopt_full(index);
  Block& block = pool_.block(index);
  if (block.large_bytes) return;
  block.cursor = 0;
  roomy_.push_back(index);
}

void OldSpace::prepare_marking() {
  small_ = medium_ = {};
  fragmented_.clear();
  roomy_.clear();
  for (BlockIndex index = 0; index < pool_.used_blocks(); ++index) {
    if (pool_.state(index) == BlockState::Old) pool_.marks().clear_groups(BlockPool::first_word(index), kWordsPerBlock);
  }
}

void OldSpace::sweep() {
  bytes_ = 0;
  // Downward, so that the lowest blocks are filled first and the highest get a chance to empty.
  for (BlockIndex index = pool_.used_blocks(); index-- > 0;) {
    if (pool_.state(index) != BlockState::Old) continue;
    const size_t large_bytes = pool_.block(index).large_bytes;
    if (!large_bytes) {
      sweep_block(index);
    } else if (pool_.marks().test(pool_.word_of(pool_.large_cell(index)))) {
      bytes_ += large_bytes;
    } else {
      pool_.release(index);
    }
  }
}

void OldSpace::sweep_block(BlockIndex index) {
  const size_t first = BlockPool::first_word(index);
  const uint64_t* marks = &pool_.marks().group(first / Bitmap::kGroupBits);
  uint64_t* starts = &pool_.starts().group(first / Bitmap::kGroupBits);
  size_t live_words = 0;
  size_t clear_groups = 0;
  for (size_t group = 0; group < kGroupsPerBlock; ++group) {
    starts[group] &= marks[group];
    live_words += std::popcount(marks[group]);
    clear_groups += marks[group] == 0 ? 1 : 0;
  }
  if (live_words == 0) return pool_.release(index);

  bytes_ += live_words * kWordSize;
  pool_.block(index).cursor = 0;
  if (kWordsPerBlock - live_words >= kMinFreeWords)
    (clear_groups >= kRoomyGroups ? roomy_ : fragmented_).push_back(index);
  if (pool_.poisons()) {
    for (size_t word = first; word < first + kWordsPerBlock; ++word) {
      if (!pool_.marks().test(word)) BlockPool::poison(pool_.address_of_word(word), kWordSize);
    }
  }
}

}  // namespace shoal::gc
