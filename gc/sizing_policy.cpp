#include "gc/sizing_policy.h"

#include <algorithm>

namespace shoal::gc {
namespace {

constexpr size_t kMegabyte = size_t{1} << 20;
// Small enough to stay in cache when little survives.
constexpr size_t kMinNursery = kMegabyte;
// The nursery doubles when a scavenge handles more than 1/kBusyRatio of it, and halves after kIdleScavenges that handle
// less than 1/kIdleRatio.
constexpr size_t kBusyRatio = 64;
constexpr size_t kIdleRatio = 1024;
constexpr uint32_t kIdleScavenges = 8;
constexpr uint32_t kEagerScavenges = 8;
constexpr uint32_t kMinWholesaleRun = 4;
constexpr uint32_t kMaxWholesaleRun = 64;
// The old space may grow by what is live, and by as much again up to kMaxExtraGrowth.
constexpr size_t kMinOldGrowth = 32 * kMegabyte;
constexpr size_t kMaxExtraGrowth = 96 * kMegabyte;

}  // namespace

SizingPolicy::SizingPolicy(const HeapOptions& options)
    : max_old_bytes_(options.max_old_space_bytes),
      max_nursery_(std::max(kBlockSize, std::min(options.max_semi_space_bytes, max_old_bytes_ / 4))),
      min_nursery_(std::min(kMinNursery, max_nursery_)),
      nursery_capacity_(min_nursery_),
      major_threshold_(std::min(kMinOldGrowth, max_old_bytes_)) {}

// A run starts when even the largest nursery nearly all survives, and doubles for as long as that goes on. Size gains
// nothing then, so the nursery shrinks, which shortens the pauses.
bool SizingPolicy::update_wholesale_run(const ScavengeResult& result) {
  const size_t survived = result.copied_bytes + result.promoted_bytes;
  const bool nearly_all_survived = survived - std::min(survived, last_copied_bytes_) > nursery_capacity_ / 8 * 7;
  if (!nearly_all_survived || (wholesale_run_ == 0 && nursery_capacity_ < max_nursery_)) {
    wholesale_run_ = 0;
    return false;
  }
  wholesale_left_ = wholesale_run_ = std::clamp(2 * wholesale_run_, kMinWholesaleRun, kMaxWholesaleRun);
  nursery_capacity_ = std::max(max_nursery_ / 4, min_nursery_);
  eager_scavenges_ = 1;
  last_copied_bytes_ = 0;
  return true;
}

void SizingPolicy::after_scavenge(const ScavengeResult& result, size_t stack_words) {
  if (update_wholesale_run(result)) return;
  const size_t work =
      result.copied_bytes + result.promoted_bytes + (result.scanned_words + stack_words) * kWordSize / 2;
  idle_scavenges_ = work < nursery_capacity_ / kIdleRatio ? idle_scavenges_ + 1 : 0;
  const bool is_at_maximum = nursery_capacity_ == max_nursery_;
  if (work > nursery_capacity_ / kBusyRatio) {
    nursery_capacity_ = std::min(nursery_capacity_ * 2, max_nursery_);
  } else if (idle_scavenges_ == kIdleScavenges) {
    nursery_capacity_ = std::max(nursery_capacity_ / 2, min_nursery_);
    idle_scavenges_ = 0;
  }

  if (eager_scavenges_ > 0) {
    --eager_scavenges_;
  } else if (is_at_maximum && last_copied_bytes_ > nursery_capacity_ / 16 &&
             result.promoted_bytes > last_copied_bytes_ / 4 * 3) {
    eager_scavenges_ = kEagerScavenges;
  }
  last_copied_bytes_ = result.copied_bytes;
}

void SizingPolicy::after_major(size_t old_bytes, size_t external_bytes) {
  // Any closer to the limit, and the program would do little but collect.
  if (old_bytes > max_old_bytes_ - max_old_bytes_ / 16) fail_out_of_memory("live objects fill the heap");
  const size_t growth = std::max(old_bytes + std::min(old_bytes, kMaxExtraGrowth) + external_bytes / 2, kMinOldGrowth);
  major_threshold_ = std::min(old_bytes + growth, max_old_bytes_) + external_bytes;
  last_copied_bytes_ = 0;
}

}  // namespace shoal::gc
