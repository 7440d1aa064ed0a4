// The cycle of a major collection: mark, compact, settle weak references, sweep, unmap. Only its start and the end of
// its marking stop the program, and a scavenge comes just before each.
#pragma once

#include "gc/compactor.h"
#include "gc/sizing_policy.h"

namespace shoal::gc {

class MajorCollection {
 public:
  explicit MajorCollection(HeapState& heap);

  // Null unless a marking is under way.
  Marker* marker() { return is_marking_ ? &marker_ : nullptr; }
  const GrowthPolicy& policy() const { return policy_; }

  // The last sweep must be over. `heap_bytes` counts external memory too.
  void start_marking(size_t heap_bytes, bool in_one_pause);
  // At the end of each pause.
  void resume();

  // Between pauses, as the program allocates: does its share of whatever is under way.
  void keep_pace(size_t heap_bytes, size_t allocated_bytes);
  void mark_step(size_t bytes);
  bool has_outrun_marking(size_t heap_bytes) const;

  // These two need an empty young space. Each attempt that fails allows the next more work.
  bool try_to_finish_marking();
  void finish_marking();
  // Once marking is finished. Returns the bytes that it found alive.
  size_t end_marking(CollectionReport& report);
  // With the external memory that is left after that.
  void start_sweeping(size_t live_bytes, size_t external_bytes, size_t nursery_bytes);
  void finish_sweeping();
  void finish_unmapping();

 private:
  bool background_step(uint32_t thread);
  bool sweep_step() { return heap_.old_space.sweep_step() || heap_.pool.unmap_step(); }

  HeapState& heap_;
  const Switches& switches_;
  const bool marks_in_background_;
  GrowthPolicy policy_;
  Marker marker_;
  Compactor compactor_;
  bool is_marking_ = false;
  // With no worker, the program sweeps as it allocates.
  bool owes_sweeping_ = false;
  size_t heap_bytes_at_start_ = 0;
  size_t old_bytes_at_start_ = 0;
  size_t finishing_budget_ = 0;
  MarkingReport report_;
};

}  // namespace shoal::gc
