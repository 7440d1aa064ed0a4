// Decides how much is allocated between collections. It counts work and never time, so runs repeat exactly.
#pragma once

#include "gc/heap.h"
#include "gc/scavenger.h"

namespace shoal::gc {

class SizingPolicy {
 public:
  explicit SizingPolicy(const HeapOptions& options);

  size_t nursery_capacity() const { return nursery_capacity_; }
  // A major collection is due when old and external memory together reach this.
  size_t major_threshold() const { return major_threshold_; }
  Promotion promotion() const { return eager_scavenges_ ? Promotion::OnFirstSurvival : Promotion::OnSecondSurvival; }

  // Whether the next young collection should promote the nursery as it stands.
  bool promotes_wholesale() const { return wholesale_left_ > 0; }
  void after_wholesale_promotion() { --wholesale_left_; }

  void after_scavenge(const ScavengeResult& result, size_t stack_words);
  // Ends the process if too little of the old space's limit is left to go on.
  void after_major(size_t old_bytes, size_t external_bytes);

 private:
  bool update_wholesale_run(const ScavengeResult& result);

  size_t max_old_bytes_;
  size_t max_nursery_;
  size_t min_nursery_;
  size_t nursery_capacity_;
  size_t major_threshold_;
  size_t last_copied_bytes_ = 0;
  // Consecutive scavenges that found almost nothing to do.
  uint32_t idle_scavenges_ = 0;
  // Scavenges still to come that promote on first survival.
  uint32_t eager_scavenges_ = 0;
  // The wholesale promotions between two scavenges that measure survival, and how many of them are still to come.
  uint32_t wholesale_run_ = 0;
  uint32_t wholesale_left_ = 0;
};

}  // namespace shoal::gc
