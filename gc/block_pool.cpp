#include "gc/block_pool.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <utility>

namespace shoal::gc {
namespace {

constexpr size_t kHugePageSize = size_t{2} << 20;
constexpr size_t kPageSize = 4096;
constexpr BlockIndex kBlocksPerHugePage = kHugePageSize / kBlockSize;
constexpr size_t kBitmapBytesPerBlock = kWordsPerBlock / 8;
constexpr BlockIndex kBlocksAlwaysHuge = 32 * kBlocksPerHugePage;
// About what a scavenge takes when the nursery is sized for short pauses.
constexpr size_t kBlocksPerScavenge = 40;
constexpr uint32_t kLookouts = 256;
// A heap of at least the first size has a quarter as much ready to grow into, up to the second.
constexpr size_t kLeastBlocksToCommitAhead = (size_t{16} << 20) / kBlockSize;
constexpr size_t kMostBlocksAhead = (size_t{24} << 20) / kBlockSize;

size_t blocks_for(size_t bytes) { return (bytes + kBlockSize - 1) / kBlockSize; }

// Gives back the whole pages in this range, which then read as zero.
void discard(uintptr_t begin, uintptr_t end) {
  begin = (begin + kPageSize - 1) & ~(kPageSize - 1);
  end &= ~(kPageSize - 1);
  if (begin < end) madvise(reinterpret_cast<void*>(begin), end - begin, MADV_DONTNEED);
}

}  // namespace

BlockPool::BlockPool(size_t capacity_bytes, bool poison, bool commits_ahead)
    : capacity_(blocks_for(capacity_bytes + kHugePageSize)),
      memory_(capacity_ * kBlockSize + kHugePageSize),
      states_(capacity_),
      blocks_(capacity_ * sizeof(Block)),
      starts_(capacity_ * kBitmapBytesPerBlock),
      marks_(capacity_ * kBitmapBytesPerBlock),
      occupied_(capacity_ * kBitmapBytesPerBlock),
      slots_(capacity_ * kBitmapBytesPerBlock),
      base_((reinterpret_cast<uintptr_t>(memory_.as<void>()) + kHugePageSize - 1) & ~(kHugePageSize - 1)),
      poison_(poison),
      commits_ahead_(commits_ahead) {
  // The base address is often in a register, where it would keep a cell at that address alive.
  set_state(0, BlockState::Tail);
  // The first pages stay small, for programs that need little.
  choose_page_size(0, capacity_, false);
  choose_page_size(kBlocksPerHugePage, commits_ahead ? kBlocksAlwaysHuge : capacity_, true);
}

// Huge pages spare most page faults and TLB misses, but one fault can take milliseconds. So a large heap gets them only
// where a worker touches them first, or for a cell that takes that long to fill anyway.
void BlockPool::choose_page_size(size_t begin, size_t end, bool is_huge) const {
  begin = (begin + kBlocksPerHugePage - 1) / kBlocksPerHugePage * kBlocksPerHugePage;
  end = std::min(end, capacity_) / kBlocksPerHugePage * kBlocksPerHugePage;
  if (begin >= end) return;
  madvise(reinterpret_cast<void*>(start_of(begin)), (end - begin) * kBlockSize,
          is_huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

size_t BlockPool::next_free(size_t from) const {
  const BlockState* states = states_.as<BlockState>();
  const void* found = std::memchr(states + from, static_cast<int>(BlockState::Free), capacity_ - from);
  return found ? static_cast<const BlockState*>(found) - states : capacity_;
}

// Lowest address first: that keeps the heap dense, and hands the nursery the same cached blocks again.
BlockIndex BlockPool::find_free_run(size_t count) {
  const BlockState* states = states_.as<BlockState>();
  lowest_free_ = next_free(lowest_free_);
  for (size_t first = lowest_free_; first + count <= capacity_;) {
    size_t end = first + 1;
    while (end < first + count && states[end] == BlockState::Free) ++end;
    if (end == first + count) return first;
    first = next_free(end);
  }
  fail_out_of_memory("the heap has no room left");
}

BlockIndex BlockPool::acquire_run(BlockState new_state, size_t bytes, size_t large_bytes, Contents contents) {
  const size_t count = blocks_for(bytes);
  std::unique_lock lock(mutex_);
  const BlockIndex first = find_free_run(count);
  size_t committed = 0;
  for (BlockIndex index = first; index < first + count; ++index) {
    committed += block(index).committed ? 1 : 0;
    block(index) = {.head = first, .salt = ++next_salt_, .committed = true, .is_dirty = block(index).is_dirty};
    if (index > first) set_state(index, BlockState::Tail);
  }
  block(first).large_bytes = large_bytes;
  set_state(first, new_state);
  spare_blocks_ -= committed;
  if (committed < count) {
    committed_blocks_ += count - committed;
    if (first >= kBlocksAlwaysHuge) lookouts_ = kLookouts;
  }
  if (first + count > used_blocks_) used_blocks_ = first + count;
  lock.unlock();

  if (count - committed >= kBlocksPerHugePage) choose_page_size(first, first + count, true);
  for (size_t offset = 0; offset < bytes; offset += kBlockSize) {
    if (std::exchange(block(first + offset / kBlockSize).is_dirty, true) && contents == Contents::Zeroed)
      std::memset(reinterpret_cast<void*>(start_of(first) + offset), 0, std::min(bytes - offset, kBlockSize));
  }
  return first;
}

void BlockPool::release(std::span<const BlockIndex> blocks) {
  for (const BlockIndex index : poison_ ? blocks : blocks.first(0)) {
    const size_t small_bytes = is_old(state(index)) ? kBlockSize : block(index).cursor * kWordSize;
    poison(start_of(index), block(index).large_bytes ? block(index).large_bytes : small_bytes);
  }
  const std::scoped_lock lock(mutex_);
  size_t released = 0;
  for (const BlockIndex first : blocks) {
    const size_t count = std::max<size_t>(1, blocks_for(block(first).large_bytes));
    for (BlockIndex index = first; index < first + count; ++index) set_state(index, BlockState::Free);
    released += count;
    lowest_free_ = std::min(lowest_free_, first);
  }
  spare_blocks_ += released;
}

void BlockPool::copy_states(std::vector<BlockState>& copy) {
  const std::scoped_lock lock(mutex_);
  copy.assign(states_.as<BlockState>(), states_.as<BlockState>() + used_blocks_);
}

// The lock is not held meanwhile, so that the program never waits for the system.
void BlockPool::change_commitment(std::unique_lock<std::mutex>& lock, BlockIndex begin, BlockIndex end, bool commits) {
  for (BlockIndex index = begin; index < end; ++index) set_state(index, BlockState::InTransit);
  if (!commits) spare_blocks_ -= end - begin;
  lock.unlock();
  if (commits_ahead_ && begin >= kBlocksAlwaysHuge) choose_page_size(begin, end, commits);
  if (commits) {
    for (uintptr_t page = start_of(begin); page < start_of(end); page += kPageSize)
      *reinterpret_cast<volatile char*>(page) = 0;
  } else {
    discard(start_of(begin), start_of(end));
    for (const Reservation* bitmap : {&starts_, &marks_, &occupied_, &slots_}) {
      const auto bits = reinterpret_cast<uintptr_t>(bitmap->as<void>());
      discard(bits + begin * kBitmapBytesPerBlock, bits + end * kBitmapBytesPerBlock);
    }
  }
  lock.lock();
  for (BlockIndex index = begin; index < end; ++index) {
    block(index).committed = commits;
    block(index).is_dirty = false;
    set_state(index, BlockState::Free);
  }
  lowest_free_ = std::min(lowest_free_, begin);
  if (commits) {
    committed_blocks_ += end - begin;
    spare_blocks_ += end - begin;
    used_blocks_ = std::max<BlockIndex>(used_blocks_, end);
  } else {
    committed_blocks_ -= end - begin;
    lowest_uncommitted_ = std::min(lowest_uncommitted_, begin);
  }
}

bool BlockPool::wants_memory() const {
  const size_t in_use = committed_blocks_ - std::min<size_t>(committed_blocks_, spare_blocks_);
  return commits_ahead_ && in_use >= kLeastBlocksToCommitAhead &&
         spare_blocks_ + kBlocksPerHugePage < std::min(in_use / 4, kMostBlocksAhead);
}

bool BlockPool::commit_step() {
  if (!wants_memory()) return false;
  std::unique_lock lock(mutex_);
  while (lowest_uncommitted_ < capacity_ && !is_free(lowest_uncommitted_, false)) ++lowest_uncommitted_;
  BlockIndex begin = lowest_uncommitted_;
  // If the program has got there first, it keeps the rest of that huge page.
  if (begin >= used_blocks_) begin = (begin + kBlocksPerHugePage - 1) / kBlocksPerHugePage * kBlocksPerHugePage;
  if (begin >= capacity_) return false;
  lowest_uncommitted_ = begin;
  BlockIndex end = begin + 1;
  while (end % kBlocksPerHugePage != 0 && end < capacity_ && is_free(end, false)) ++end;
  change_commitment(lock, begin, end, true);
  return true;
}

void BlockPool::commit_one_block() {
  if (lookouts_ == 0) return;
  --lookouts_;
  std::unique_lock lock(mutex_);
  size_t index = next_free(lowest_free_);
  for (size_t passed = 0; index < capacity_ && block(index).committed; index = next_free(index + 1)) {
    if (++passed == kBlocksPerScavenge) return;
  }
  if (index == capacity_) return;
  lookouts_ = kLookouts;
  change_commitment(lock, index, index + 1, true);
}

void BlockPool::start_unmapping(size_t spare_bytes) {
  const std::scoped_lock lock(mutex_);
  unmapped_from_ = used_blocks_;
  wanted_spare_blocks_ = blocks_for(spare_bytes);
}

bool BlockPool::unmap_step() {
  std::unique_lock lock(mutex_);
  if (spare_blocks_ <= wanted_spare_blocks_) unmapped_from_ = 0;
  if (unmapped_from_ == 0) return false;
  const BlockIndex huge_page = (unmapped_from_ - 1) / kBlocksPerHugePage * kBlocksPerHugePage;
  while (unmapped_from_ > huge_page && !is_free(unmapped_from_ - 1, true)) --unmapped_from_;
  const BlockIndex end = unmapped_from_;
  while (unmapped_from_ > huge_page && is_free(unmapped_from_ - 1, true)) --unmapped_from_;
  if (unmapped_from_ < end) change_commitment(lock, unmapped_from_, end, false);
  return true;
}

// Such a block was filled from its start, and nothing in it has been freed, so all its cells are valid.
void BlockPool::ensure_start_bits(BlockIndex index) {
  constexpr size_t kPrefetchWords = 128;
  Block& record = block(index);
  if (record.has_start_bits) return;
  record.has_start_bits = true;
  starts().clear_groups(first_word(index), kWordsPerBlock);
  const size_t end = first_word(index) + record.cursor;
  for (size_t word = first_word(index); word < end;) {
    __builtin_prefetch(cell_at(word + kPrefetchWords));
    const size_t words = footprint_words(cell_at(word));
    // Compiled code may claim room for several cells at once and leave some of it zero.
    if (words) starts().set(word);
    word += std::max<size_t>(words, 1);
  }
}

Cell* BlockPool::find_cell(uintptr_t address, BlockState least) {
  if (!contains(address)) return nullptr;
  BlockIndex index = (address - base_) / kBlockSize;
  if (state(index) == BlockState::Tail) index = block(index).head;
  if (state(index) < least) return nullptr;
  if (const size_t bytes = block(index).large_bytes)
    return address - start_of(index) < bytes ? large_cell(index) : nullptr;

  ensure_start_bits(index);
  const size_t word = (address - base_) / kWordSize;
  const size_t start = starts().find_backward(word, first_word(index));
  if (start == Bitmap::kNone) return nullptr;
  return word - start < cell_at(start)->size_in_words ? cell_at(start) : nullptr;
}

void BlockPool::poison(uintptr_t address, size_t bytes) {
  // Read as a value, this is a pointer to unmapped memory. Read as a header, it has no plausible shape.
  constexpr uint64_t kPoison = 0x0000'dead'dead'dea8;
  std::fill_n(reinterpret_cast<uint64_t*>(address), bytes / kWordSize, kPoison);
}

}  // namespace shoal::gc
