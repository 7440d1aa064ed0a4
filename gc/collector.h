// The slow side of a Heap: it refills the allocation buffers, decides when to pause, and runs the phases.
#pragma once

#include "gc/heap.h"
#include "gc/major_collection.h"
#include "gc/site_survival.h"
#include "gc/verifier.h"

namespace shoal::gc {

// What a pause does after its scavenge.
enum class Goal : uint8_t {
  Nothing,
  StartMarking,
  // Ends the marking if little is left to do.
  TryToFinishMarking,
  FinishMarking,
  // A whole major collection.
  Everything,
};

class Collector {
 public:
  enum class Lane : uint8_t { Ordinary, Pretenured };

  Collector(Heap& heap, const HeapOptions& options);
  ~Collector();

  HeapState& state() { return state_; }
  SiteSurvival& sites() { return sites_; }
  void set_stack_base(void* base) { stack_base_ = static_cast<const uintptr_t*>(base); }
  void set_observer(std::function<void(const CollectionReport&)> observer) { observer_ = std::move(observer); }
  void set_code_measure(std::function<size_t()> measure) { code_measure_ = std::move(measure); }

  // Each returns zeroed room for a cell, and may collect first.
  Cell* allocate_young(size_t bytes, Lane lane = Lane::Ordinary);
  Cell* allocate_young_large(size_t bytes);
  Cell* allocate_fixed(size_t bytes);

  // While marking.
  void shade(Cell* cell);
  void mark_step(size_t bytes) { major_.mark_step(bytes); }

  void report_external(ptrdiff_t bytes);
  void pause(Goal goal);
  // A whole major collection, whose memory is back with the system when this returns.
  void collect_and_release();
  HeapSizes sizes() const;

 private:
  struct Nursery {
    AllocationBuffer& buffer;
    // The end of the block being filled. The buffer's limit is lower when the next allocation must come here.
    uintptr_t block_end = 0;
    // Those opened since the last scavenge.
    std::vector<BlockIndex> blocks;
  };

  void collect_if_due(size_t young_bytes, size_t old_bytes);
  void collect_under_stress();
  Goal goal_of_major(size_t extra_bytes);
  size_t code_bytes() const { return code_measure_ ? code_measure_() : 0; }
  size_t heap_bytes() const;
  bool is_external_scavenge_due() const;
  void close_block(Nursery& nursery);
  size_t find_stack_roots(BlockState least);
  void collect_young(Goal goal, size_t stack_words, CollectionReport& report);
  void collect_old(Goal goal, CollectionReport& report);
  void end_marking(CollectionReport& report);

  Heap& heap_;
  HeapState state_;
  const HeapOptions& options_ = state_.options;
  NurseryPolicy policy_;
  MajorCollection major_;
  SiteSurvival sites_;
  Verifier verifier_;
  std::function<void(const CollectionReport&)> observer_;
  std::function<size_t()> code_measure_;
  const uintptr_t* stack_base_ = nullptr;

  Nursery ordinary_;
  Nursery pretenured_;
  // Scavenges still to come that promote the pretenured blocks. The one after them measures whether that still pays.
  uint32_t pretenuring_scavenges_ = 0;
  // Handed out since the last scavenge, and left over from it.
  size_t fresh_bytes_ = 0;
  size_t survivor_bytes_ = 0;
  size_t promoted_bytes_ = 0;
  size_t unpaced_bytes_ = 0;
  size_t external_bytes_ = 0;
  size_t fresh_external_bytes_ = 0;
  uint64_t stress_count_ = 0;
  bool is_collecting_ = false;
};

}  // namespace shoal::gc
