// Decides how much is allocated between collections. It counts work and never time, so runs with no threads repeat
// exactly.
#pragma once

#include "gc/heap.h"
#include "gc/scavenger.h"

namespace shoal::gc {

class NurseryPolicy {
 public:
  explicit NurseryPolicy(const HeapOptions& options);

  size_t capacity() const { return capacity_; }
  Promotion promotion() const { return eager_scavenges_ ? Promotion::OnFirstSurvival : Promotion::OnSecondSurvival; }
  // Growing it further would not let more cells die young.
  bool is_settled() const { return is_durable() || capacity_ == max_capacity_; }

  // Whether the next young collection should promote the nursery as it stands.
  bool promotes_wholesale() const { return wholesale_left_ > 0; }
  void after_wholesale_promotion() { --wholesale_left_; }

  void after_scavenge(const ScavengeResult& result, size_t pretenured_bytes, size_t stack_words);
  // The young space has been emptied out of turn.
  void after_emptying() { last_copied_bytes_ = 0; }
  void after_major(size_t live_bytes);

 private:
  // What survives one scavenge has long been surviving the next too.
  bool is_durable() const { return durable_bytes_ >= max_capacity_ - max_capacity_ / 8; }
  void resize_for_throughput(size_t work);

  size_t max_capacity_;
  size_t min_capacity_;
  size_t capacity_;
  size_t last_copied_bytes_ = 0;
  // Allocated since survivors last died young in numbers.
  size_t durable_bytes_ = 0;
  // Consecutive scavenges that found almost nothing to do.
  uint32_t idle_scavenges_ = 0;
  // Scavenges still to come that promote on first survival.
  uint32_t eager_scavenges_ = 0;
  // The wholesale promotions between two scavenges that measure survival, and how many of them are still to come.
  uint32_t wholesale_run_ = 0;
  uint32_t wholesale_left_ = 0;
};

// In bytes of old cells and external memory together.
class GrowthPolicy {
 public:
  explicit GrowthPolicy(const HeapOptions& options) : max_old_bytes_(options.max_old_space_bytes) {
    after_major(0, 0, 0);
  }

  size_t marking_threshold() const { return threshold_; }
  // How much more may be allocated while the marking goes on.
  size_t headroom() const { return headroom_; }
  // How much of the marking should be done, in bytes, when the old generation had `old_bytes` and has grown since.
  size_t marking_due(size_t old_bytes, size_t growth) const;
  // Any closer to the limit, and the program would do little but collect.
  bool is_nearly_full(size_t old_bytes) const { return old_bytes > max_old_bytes_ - max_old_bytes_ / 16; }
  size_t max_old_bytes() const { return max_old_bytes_; }

  // `old_bytes` also counts the cells that were born marked.
  void after_major(size_t live_bytes, size_t old_bytes, size_t external_bytes);

 private:
  size_t max_old_bytes_;
  size_t threshold_ = 0;
  size_t headroom_ = 0;
};

}  // namespace shoal::gc
