#include "gc/collector.h"

#include <pthread.h>

#include <algorithm>
#include <chrono>

#include "gc/marker.h"
#include "gc/scavenger.h"
#include "gc/verifier.h"
#include "gc/wholesale_promotion.h"

namespace shoal::gc {
namespace {

// Under stress, one collection in this many is major.
constexpr uint64_t kStressMajorInterval = 16;
// Memory outside the heap that young cells may acquire between scavenges.
constexpr size_t kFreshExternalLimit = size_t{16} << 20;

// Leaves room for fragmentation, and for the copies that a scavenge makes.
size_t capacity_for(const HeapOptions& options) { return 3 * options.max_old_space_bytes + (size_t{64} << 20); }

const uintptr_t* current_thread_stack_base() {
  pthread_attr_t attributes;
  void* lowest = nullptr;
  size_t size = 0;
  SHOAL_CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return static_cast<const uintptr_t*>(lowest) + size / sizeof(uintptr_t);
}

}  // namespace

Collector::Collector(Heap& heap, const HeapOptions& options)
    : heap_(heap),
      options_(options),
      state_(capacity_for(options), options.stress_interval != 0 || options.verify, heap.rooted_),
      policy_(options) {}

Collector::~Collector() {
  for (Cell* cell : state_.young_finalizable) state_.layouts.of(cell).finalize(cell);
  for (Cell* cell : state_.old_finalizable) state_.layouts.of(cell).finalize(cell);
}

Cell* Collector::allocate_young(size_t bytes) {
  AllocationBuffer& buffer = heap_.buffer_;
  collect_if_due(buffer.top + bytes > block_end_ ? kBlockSize : 0, 0);
  if (buffer.top + bytes > block_end_) open_nursery_block();
  auto* cell = reinterpret_cast<Cell*>(buffer.top);
  buffer.top += bytes;
  buffer.limit = options_.stress_interval ? buffer.top : block_end_;
  return cell;
}

Cell* Collector::allocate_young_large(size_t bytes) {
  if (bytes > options_.max_old_space_bytes) fail_out_of_memory("an object is larger than the heap");
  collect_if_due(bytes, bytes > policy_.nursery_capacity() ? bytes : 0);
  const BlockIndex index = state_.pool.acquire_large(BlockState::Young, bytes);
  state_.young_blocks.push_back(index);
  fresh_bytes_ += bytes;
  return state_.pool.cell_at(BlockPool::first_word(index));
}

Cell* Collector::allocate_old(size_t bytes) {
  if (bytes > options_.max_old_space_bytes) fail_out_of_memory("an object is larger than the heap");
  collect_if_due(0, bytes);
  if (bytes > kMaxInlineAllocation) return state_.old_space.allocate_large(bytes);
  return static_cast<Cell*>(std::memset(state_.old_space.allocate(bytes), 0, bytes));
}

void Collector::open_nursery_block() {
  close_nursery_block();
  const BlockIndex index = state_.pool.acquire(BlockState::Young, BlockPool::Contents::Zeroed);
  state_.young_blocks.push_back(index);
  fresh_bytes_ += kBlockSize;
  heap_.buffer_.top = state_.pool.start_of(index);
  block_end_ = heap_.buffer_.top + kBlockSize;
}

void Collector::close_nursery_block() {
  if (!block_end_) return;
  const uintptr_t start = block_end_ - kBlockSize;
  state_.pool.block_of(reinterpret_cast<void*>(start)).cursor = (heap_.buffer_.top - start) / kWordSize;
  heap_.buffer_ = {};
  block_end_ = 0;
}

bool Collector::is_major_due(size_t extra_bytes) const {
  const size_t settled_external = external_bytes_ - std::min(external_bytes_, fresh_external_bytes_);
  return state_.old_space.bytes() + settled_external + extra_bytes > policy_.major_threshold();
}

bool Collector::is_external_scavenge_due() const {
  return fresh_external_bytes_ > std::max(kFreshExternalLimit, policy_.nursery_capacity());
}

void Collector::collect_if_due(size_t young_bytes, size_t old_bytes) {
  SHOAL_CHECK(!is_collecting_);
  if (heap_.no_collection_depth_ > 0) return;
  if (options_.stress_interval && ++stress_count_ % options_.stress_interval == 0) {
    const bool is_major = stress_count_ / options_.stress_interval % kStressMajorInterval == 0;
    collect(is_major || is_major_due(0) ? CollectionKind::Major : CollectionKind::Scavenge);
  } else if (is_major_due(old_bytes)) {
    collect(CollectionKind::Major);
  } else if ((young_bytes && fresh_bytes_ + young_bytes > policy_.nursery_capacity()) || is_external_scavenge_due()) {
    collect(CollectionKind::Scavenge);
  }
}

void Collector::report_external(ptrdiff_t bytes) {
  if (bytes < 0) {
    external_bytes_ -= std::min<size_t>(external_bytes_, -bytes);
    return;
  }
  external_bytes_ += bytes;
  fresh_external_bytes_ += bytes;
  if (is_external_scavenge_due()) heap_.buffer_.limit = heap_.buffer_.top;
}

// Returns the number of words scanned.
[[gnu::noinline, clang::no_sanitize("address")]] size_t Collector::find_stack_roots() {
  if (!stack_base_) stack_base_ = current_thread_stack_base();
  // Spills the callee-saved registers into this frame.
  __builtin_unwind_init();
  const uintptr_t* top = nullptr;
  asm volatile("mov %%rsp, %0" : "=r"(top) : : "memory");
  state_.stack_roots.clear();
  for (const uintptr_t* word = top; word < stack_base_; ++word) {
    if (!state_.pool.contains(*word)) continue;
    if (Cell* cell = state_.pool.find_cell(*word)) state_.stack_roots.push_back(cell);
  }
  return stack_base_ - top;
}

void Collector::collect(CollectionKind kind) {
  SHOAL_CHECK(!is_collecting_ && heap_.no_collection_depth_ == 0);
  const auto start = std::chrono::steady_clock::now();
  CollectionReport report{.kind = kind, .before = sizes()};
  is_collecting_ = true;
  close_nursery_block();
  const size_t stack_words = find_stack_roots();
  if (options_.verify) verify(state_);

  const bool is_major = kind == CollectionKind::Major;
  const bool is_wholesale = policy_.promotes_wholesale();
  const ScavengeResult result = is_wholesale ? ScavengeResult{.promoted_bytes = promote_wholesale(state_)}
                                             : scavenge(state_, is_major ? Promotion::Everything : policy_.promotion());
  fresh_bytes_ = fresh_external_bytes_ = 0;
  survivor_bytes_ = result.copied_bytes;
  if (is_major) {
    collect_old_space();
  } else if (is_wholesale) {
    policy_.after_wholesale_promotion();
  } else {
    policy_.after_scavenge(result, stack_words);
  }

  is_collecting_ = false;
  report.promoted_bytes = result.promoted_bytes;
  report.after = sizes();
  report.pause_ms = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  if (observer_) observer_(report);
}

void Collector::collect_old_space() {
  state_.old_space.prepare_marking();
  mark(state_);
  state_.old_space.sweep();
  const size_t old_bytes = state_.old_space.bytes();
  policy_.after_major(old_bytes, external_bytes_);
  // Getting a page back from the system is dear, so twice what the next cycle should fill stays mapped.
  state_.pool.decommit(2 * (policy_.major_threshold() - external_bytes_ - old_bytes + 2 * policy_.nursery_capacity()));
}

HeapSizes Collector::sizes() const {
  return {
      .young_bytes = survivor_bytes_ + fresh_bytes_ - (block_end_ - heap_.buffer_.top),
      .old_bytes = state_.old_space.bytes(),
      .external_bytes = external_bytes_,
      .committed_bytes = state_.pool.committed_bytes(),
      .nursery_capacity = policy_.nursery_capacity(),
  };
}

}  // namespace shoal::gc
