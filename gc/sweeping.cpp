// Sweeping turns a block's mark bits into its occupied bits, and takes the start bits of its dead cells away. It reads
// and writes no cell, so it runs beside the program. Allocation uses a block only after it has been swept.
#include <algorithm>
#include <bit>
#include <utility>

#include "gc/old_space.h"

namespace shoal::gc {
namespace {

constexpr size_t kBlocksPerStep = 64;
constexpr size_t kGroupsPerBlock = kWordsPerBlock / Bitmap::kGroupBits;
// A block with less free room than this is not worth searching.
constexpr size_t kMinFreeWords = kWordsPerBlock / 16;
// A block has wide holes if this many of its mark groups are entirely clear.
constexpr size_t kWideGroups = kGroupsPerBlock / 8;
constexpr size_t kMaxSparseWords = kWordsPerBlock / 4;

}  // namespace

void OldSpace::start_sweeping(size_t spare_bytes) {
  forget_blocks_with_holes();
  const std::scoped_lock lock(mutex_);
  pool_.copy_states(to_sweep_);
  sweep_cursor_ = 0;
  spare_bytes_ = spare_bytes;
  is_sweeping_ = !to_sweep_.empty();
}

bool OldSpace::sweep_step() {
  if (!is_sweeping_) return false;
  std::unique_lock lock(mutex_);
  const size_t begin = sweep_cursor_;
  const size_t end = sweep_cursor_ = std::min(begin + kBlocksPerStep, to_sweep_.size());
  if (begin == end) return false;
  ++sweepers_;
  lock.unlock();

  std::array<Holes, kBlocksPerStep> holes;
  std::array<BlockIndex, kBlocksPerStep> dead;
  size_t dead_count = 0;
  holes.fill(kHoleKinds);
  for (BlockIndex index = begin; index < end; ++index) {
    if (!is_old(to_sweep_[index])) continue;
    holes[index - begin] = sweep_block(index);
    if (pool_.block(index).live_words == 0) dead[dead_count++] = index;
  }
  pool_.release(std::span(dead).first(dead_count));

  lock.lock();
  for (BlockIndex index = begin; index < end; ++index) {
    if (holes[index - begin] != kHoleKinds) with_holes_[to_sweep_[index]][holes[index - begin]].push_back(index);
  }
  if (--sweepers_ == 0 && sweep_cursor_ == to_sweep_.size()) {
    pool_.start_unmapping(spare_bytes_);
    is_sweeping_ = false;
  }
  return true;
}

// Returns kHoleKinds for a block that is not to be allocated in.
OldSpace::Holes OldSpace::sweep_block(BlockIndex index) {
  Block& block = pool_.block(index);
  const size_t first = BlockPool::first_word(index);
  if (block.large_bytes) {
    block.live_words = pool_.marks().test(first) ? kWordsPerBlock : 0;
    block.is_born_black = false;
    pool_.marks().clear_groups(first, kWordsPerBlock);
    return kHoleKinds;
  }

  uint64_t* marks = &pool_.marks().group(first / Bitmap::kGroupBits);
  uint64_t* starts = &pool_.starts().group(first / Bitmap::kGroupBits);
  uint64_t* occupied = &pool_.occupied().group(first / Bitmap::kGroupBits);
  size_t live_words = 0;
  size_t clear_groups = 0;
  for (size_t group = 0; group < kGroupsPerBlock; ++group) {
    const uint64_t live = occupied[group] = std::exchange(marks[group], 0);
    starts[group] &= live;
    live_words += std::popcount(live);
    clear_groups += live == 0 ? 1 : 0;
  }
  block.live_words = live_words;
  block.cursor = 0;
  if (live_words == 0) return kHoleKinds;
  for (size_t word = first; pool_.poisons() && word < first + kWordsPerBlock; ++word) {
    if (!pool_.occupied().test(word)) BlockPool::poison(pool_.address_of_word(word), kWordSize);
  }
  if (kWordsPerBlock - live_words < kMinFreeWords) return kHoleKinds;
  if (live_words <= kMaxSparseWords) return Sparse;
  return clear_groups >= kWideGroups ? Wide : Narrow;
}

}  // namespace shoal::gc
