// The slow side of a Heap: it refills the allocation buffer, decides when to collect, and runs the phases.
#pragma once

#include "gc/heap.h"
#include "gc/heap_state.h"
#include "gc/sizing_policy.h"

namespace shoal::gc {

class Collector {
 public:
  Collector(Heap& heap, const HeapOptions& options);
  ~Collector();

  HeapState& state() { return state_; }
  void set_stack_base(void* base) { stack_base_ = static_cast<const uintptr_t*>(base); }
  void set_observer(std::function<void(const CollectionReport&)> observer) { observer_ = std::move(observer); }

  // Each returns zeroed room for a cell, and may collect first.
  Cell* allocate_young(size_t bytes);
  Cell* allocate_young_large(size_t bytes);
  Cell* allocate_old(size_t bytes);

  void report_external(ptrdiff_t bytes);
  void collect(CollectionKind kind);
  HeapSizes sizes() const;

 private:
  void collect_if_due(size_t young_bytes, size_t old_bytes);
  bool is_major_due(size_t extra_bytes) const;
  bool is_external_scavenge_due() const;
  void open_nursery_block();
  void close_nursery_block();
  size_t find_stack_roots();
  void collect_old_space();

  Heap& heap_;
  const HeapOptions options_;
  HeapState state_;
  SizingPolicy policy_;
  std::function<void(const CollectionReport&)> observer_;
  const uintptr_t* stack_base_ = nullptr;

  // The end of the block being filled. The buffer's limit is lower when the next allocation must come here.
  uintptr_t block_end_ = 0;
  // Handed out since the last scavenge, and left over from it.
  size_t fresh_bytes_ = 0;
  size_t survivor_bytes_ = 0;
  size_t external_bytes_ = 0;
  size_t fresh_external_bytes_ = 0;
  uint64_t stress_count_ = 0;
  bool is_collecting_ = false;
};

}  // namespace shoal::gc
