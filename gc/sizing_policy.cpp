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
// Where size gains nothing, the nursery is sized so that this much survives it: a few tenths of a millisecond.
constexpr size_t kSurvivorBudget = kMegabyte / 2;
constexpr uint32_t kEagerScavenges = 16;
constexpr uint32_t kMinWholesaleRun = 4;
constexpr uint32_t kMaxWholesaleRun = 48;
// The old generation may grow by half of what is live, and by more, up to kMaxExtraGrowth, while it is small.
constexpr size_t kMinOldGrowth = 32 * kMegabyte;
constexpr size_t kMaxExtraGrowth = 128 * kMegabyte;

}  // namespace

NurseryPolicy::NurseryPolicy(const HeapOptions& options)
    : max_capacity_(std::max(kBlockSize, std::min(options.max_semi_space_bytes, options.max_old_space_bytes / 4))),
      min_capacity_(std::min(kMinNursery, max_capacity_)),
      capacity_(min_capacity_) {}

void NurseryPolicy::after_scavenge(const ScavengeResult& result, size_t pretenured_bytes, size_t stack_words) {
  const size_t copied_before = std::exchange(last_copied_bytes_, result.copied_bytes);
  const bool was_eager = eager_scavenges_ > 0;
  const size_t fresh_survivors =
      pretenured_bytes +
      (was_eager ? result.promoted_bytes - std::min(result.promoted_bytes, copied_before) : result.copied_bytes);
  const bool is_measured = !was_eager && copied_before > 0;
  if (fresh_survivors < capacity_ / 32 || (is_measured && result.promoted_bytes < copied_before / 4 * 3)) {
    durable_bytes_ = 0;
  } else {
    durable_bytes_ += capacity_;
  }

  if (!is_durable()) {
    eager_scavenges_ = wholesale_run_ = wholesale_left_ = 0;
    return resize_for_throughput(result.copied_bytes + result.promoted_bytes + pretenured_bytes +
                                 (result.scanned_words + stack_words) * kWordSize / 2);
  }
  eager_scavenges_ = was_eager ? eager_scavenges_ - 1 : is_measured ? kEagerScavenges : 0;
  // A run of wholesale promotions doubles for as long as nearly everything survives.
  const bool nearly_all_survived = fresh_survivors > capacity_ / 8 * 7;
  wholesale_left_ = wholesale_run_ =
      nearly_all_survived ? std::clamp(2 * wholesale_run_, kMinWholesaleRun, kMaxWholesaleRun) : 0;
  if (nearly_all_survived) {
    eager_scavenges_ = 1;
    last_copied_bytes_ = 0;
  }
  capacity_ =
      std::clamp(capacity_ * kSurvivorBudget / fresh_survivors, min_capacity_, std::min(2 * capacity_, max_capacity_));
}

void NurseryPolicy::resize_for_throughput(size_t work) {
  idle_scavenges_ = work < capacity_ / kIdleRatio ? idle_scavenges_ + 1 : 0;
  if (work > capacity_ / kBusyRatio) {
    capacity_ = std::min(capacity_ * 2, max_capacity_);
  } else if (idle_scavenges_ == kIdleScavenges) {
    capacity_ = std::max(capacity_ / 2, min_capacity_);
    idle_scavenges_ = 0;
  }
}

// If all that lives would about fit in the nursery, a large one may yet let most of it die young.
void NurseryPolicy::after_major(size_t live_bytes) {
  if (live_bytes < max_capacity_ + max_capacity_ / 2) durable_bytes_ = wholesale_left_ = eager_scavenges_ = 0;
}

// The workers get the first quarter of the headroom to themselves.
size_t GrowthPolicy::marking_due(size_t old_bytes, size_t growth) const {
  const size_t grace = headroom_ / 4;
  if (growth <= grace) return 0;
  return static_cast<size_t>(static_cast<double>(old_bytes) * (growth - grace) / (headroom_ - grace));
}

void GrowthPolicy::after_major(size_t live_bytes, size_t old_bytes, size_t external_bytes) {
  const size_t wanted = live_bytes / 2 + std::min(live_bytes + live_bytes / 2, kMaxExtraGrowth) + external_bytes / 2;
  const size_t growth = std::max(wanted, kMinOldGrowth);
  const size_t room = max_old_bytes_ - std::min(old_bytes, max_old_bytes_);
  const size_t threshold = std::max(live_bytes + growth, old_bytes + growth / 4);
  threshold_ = std::min(threshold, old_bytes + room / 3 * 2) + external_bytes;
  headroom_ = std::max(std::min(growth / 2, room / 3), kBlockSize);
}

}  // namespace shoal::gc
