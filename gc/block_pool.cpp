#include "gc/block_pool.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

namespace shoal::gc {
namespace {

constexpr size_t kHugePageSize = size_t{2} << 20;
constexpr size_t kBitmapBytesPerBlock = kWordsPerBlock / 8;

size_t blocks_for(size_t bytes) { return (bytes + kBlockSize - 1) / kBlockSize; }

}  // namespace

BlockPool::BlockPool(size_t capacity_bytes, bool poison)
    : capacity_(blocks_for(capacity_bytes + kHugePageSize)),
      memory_(capacity_ * kBlockSize + kHugePageSize),
      states_(capacity_),
      blocks_(capacity_ * sizeof(Block)),
      starts_(capacity_ * kBitmapBytesPerBlock),
      marks_(capacity_ * kBitmapBytesPerBlock),
      slots_(capacity_ * kBitmapBytesPerBlock),
      base_((reinterpret_cast<uintptr_t>(memory_.as<void>()) + kHugePageSize - 1) & ~(kHugePageSize - 1)),
      poison_(poison) {
  // The base address is often in a register, where it would keep a cell at that address alive.
  state(0) = BlockState::Tail;
  // Huge pages spare most page faults and TLB misses. The first stays small, for programs that need little.
  madvise(reinterpret_cast<void*>(base_ + kHugePageSize), capacity_ * kBlockSize - kHugePageSize, MADV_HUGEPAGE);
}

// Lowest address first: that keeps the heap dense, and hands the nursery the same cached blocks again.
BlockIndex BlockPool::find_free_run(size_t count) {
  const BlockState* states = states_.as<BlockState>();
  const auto next_free = [&](size_t from) -> size_t {
    const void* found = std::memchr(states + from, static_cast<int>(BlockState::Free), capacity_ - from);
    return found ? static_cast<const BlockState*>(found) - states : capacity_;
  };
  lowest_free_ = next_free(lowest_free_);
  for (size_t first = lowest_free_; first + count <= capacity_;) {
    size_t end = first + 1;
    while (end < first + count && states[end] == BlockState::Free) ++end;
    if (end == first + count) return first;
    first = next_free(end);
  }
  fail_out_of_memory("the heap has no room left");
}

BlockIndex BlockPool::acquire_run(BlockState new_state, size_t bytes, Contents contents) {
  const size_t count = blocks_for(bytes);
  const BlockIndex first = find_free_run(count);
  for (BlockIndex index = first; index < first + count; ++index) {
    if (!block(index).committed) {
      ++committed_blocks_;
    } else if (contents == Contents::Zeroed) {
      const size_t remaining = bytes - (index - first) * kBlockSize;
      std::memset(reinterpret_cast<void*>(start_of(index)), 0, std::min(remaining, kBlockSize));
    }
    block(index) = {.head = first, .salt = ++next_salt_, .committed = true};
    state(index) = BlockState::Tail;
  }
  state(first) = new_state;
  used_blocks_ = std::max<BlockIndex>(used_blocks_, first + count);
  return first;
}

BlockIndex BlockPool::acquire_large(BlockState new_state, size_t bytes) {
  const BlockIndex index = acquire_run(new_state, bytes, Contents::Zeroed);
  block(index).large_bytes = bytes;
  return index;
}

void BlockPool::release(BlockIndex index) {
  const Block& record = block(index);
  if (poison_) {
    const size_t small_bytes = state(index) == BlockState::Old ? kBlockSize : record.cursor * kWordSize;
    poison(start_of(index), record.large_bytes ? record.large_bytes : small_bytes);
  }
  std::fill_n(&state(index), std::max<size_t>(1, blocks_for(record.large_bytes)), BlockState::Free);
  lowest_free_ = std::min(lowest_free_, index);
}

void BlockPool::decommit(size_t keep_bytes) {
  const auto is_idle = [&](BlockIndex index) { return state(index) == BlockState::Free && block(index).committed; };
  size_t keep = blocks_for(keep_bytes);
  BlockIndex index = lowest_free_;
  for (; index < used_blocks_ && keep > 0; ++index) keep -= is_idle(index) ? 1 : 0;
  for (; index < used_blocks_; ++index) {
    const BlockIndex first = index;
    for (; index < used_blocks_ && is_idle(index); ++index) block(index).committed = false;
    if (index == first) continue;
    madvise(reinterpret_cast<void*>(start_of(first)), (index - first) * kBlockSize, MADV_DONTNEED);
    committed_blocks_ -= index - first;
  }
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

Cell* BlockPool::find_cell(uintptr_t address) {
  if (!contains(address)) return nullptr;
  BlockIndex index = (address - base_) / kBlockSize;
  if (state(index) == BlockState::Free) return nullptr;
  index = block(index).head;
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
