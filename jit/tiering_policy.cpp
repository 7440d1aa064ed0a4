#include "jit/tiering_policy.h"

#include <cmath>

#include "jit/experiment.h"
#include "jit/saved_feedback.h"

namespace shoal::jit {
namespace {

// In calls, by tier.
constexpr std::array<uint64_t, kTierCount> kThresholds = {0, 24, 400, 4000};
// An optimizing tier needs one whole call to have left feedback.
constexpr std::array<uint64_t, kTierCount> kEagerThresholds = {0, 1, 2, 3};
constexpr uint64_t kOsrPercentage = 1500;

constexpr uint32_t kMostDiscards = 60;
// Past these a function stays in the tiers below, as compile time grows faster than it does.
constexpr size_t kMaxOptimizedBytes = 256 << 10;
constexpr uint32_t kMaxOptimizedRegisters = 4096;
constexpr uint32_t kMaxLlvmLoops = 400;
// The bytecode that LLVM compiles in about the time of its fixed costs.
constexpr double kTypicalBytes = 2000;

}  // namespace

TieringPolicy::TieringPolicy(const Options& options)
    : options_(options),
      thresholds_(options.eager ? kEagerThresholds : kThresholds),
      osr_percentage_(options.osr_percentage.value_or(options.eager ? 100 : kOsrPercentage)) {
  // With no quick code to wait in, LLVM's is needed sooner.
  if (!options.uses(Tier::Quick)) thresholds_[static_cast<size_t>(Tier::Llvm)] = options.eager ? 2 : 1000;
  for (size_t tier = 0; tier < kTierCount; ++tier)
    thresholds_[tier] = options.thresholds[tier].value_or(thresholds_[tier]);
}

std::optional<Tier> TieringPolicy::tier_above(Tier tier) const {
  for (size_t above = static_cast<size_t>(tier) + 1; above < kTierCount; ++above) {
    if (options_.uses(static_cast<Tier>(above))) return static_cast<Tier>(above);
  }
  return std::nullopt;
}

double TieringPolicy::reluctance(const FunctionInfo* function, const FunctionRecord& record, Tier tier) const {
  if (tier == Tier::Baseline) return 1;
  const size_t bytes = function->code->instructions.size();
  if (record.is_never_optimized || record.discard_count >= kMostDiscards || bytes > kMaxOptimizedBytes ||
      function->register_count > kMaxOptimizedRegisters ||
      (tier == Tier::Llvm && record.loop_count(function) > kMaxLlvmLoops)) {
    return INFINITY;
  }
  // LLVM is too slow to follow every change in feedback that is this young.
  if (options_.eager) return tier == Tier::Llvm ? std::pow(4, record.discard_count) : 1;
  // A function whose code keeps failing gathers feedback for longer each time, and a large one must earn its compile.
  const double backoff = 1 + static_cast<double>(record.discard_count * record.discard_count) / 8;
  return backoff * (tier == Tier::Llvm ? std::max(1.0, std::sqrt(static_cast<double>(bytes) / kTypicalBytes)) : 1);
}

double TieringPolicy::progress(const FunctionRecord& record, Tier tier) const {
  return static_cast<double>(record.heat.calls) / static_cast<double>(std::max<uint64_t>(call_threshold(tier), 1)) +
         static_cast<double>(record.heat.iterations) / static_cast<double>(loop_threshold(tier));
}

double TieringPolicy::urgency(const FunctionInfo* function, const FunctionRecord& record) const {
  return progress(record, Tier::Llvm) / reluctance(function, record, Tier::Llvm);
}

bool TieringPolicy::wants_function(const FunctionInfo* function, const FunctionRecord& record, Tier tier) const {
  // Baseline code serves loops too. Optimized code is no use to the call that is under way.
  if (tier != Tier::Baseline && record.calls_of(function) <= 1) return false;
  return decide(function, record, tier, false, progress(record, tier) >= reluctance(function, record, tier));
}

bool TieringPolicy::wants_loop(const FunctionInfo* function, const FunctionRecord& record, Tier tier) const {
  return decide(function, record, tier, true,
                static_cast<double>(record.heat.iterations_in_one_call) >=
                    static_cast<double>(loop_threshold(tier)) * reluctance(function, record, tier));
}

bool TieringPolicy::decide(const FunctionInfo* function, const FunctionRecord& record, Tier tier, bool is_for_loop,
                           bool verdict) const {
  if (!options_.experiment || !options_.experiment->policies.tiering || std::isinf(reluctance(function, record, tier)))
    return verdict;
  return options_.experiment->policies.tiering(
      {function->name(), name_of(tier), is_for_loop, record.heat.calls,
       is_for_loop ? record.heat.iterations_in_one_call : record.heat.iterations, function->code->instructions.size(),
       record.discard_count, verdict});
}

std::optional<Tier> TieringPolicy::tier_by_saved_feedback(FunctionInfo* function, const FunctionRecord& record) const {
  if (!options_.experiment || !options_.experiment->feedback) return std::nullopt;
  options_.experiment->feedback->meet(function);
  std::optional<Tier> tier = options_.experiment->feedback->tier_due(function);
  while (tier > record.tier() && !options_.uses(*tier)) tier = static_cast<Tier>(static_cast<int>(*tier) - 1);
  const bool is_due = tier > record.tier() && !std::isinf(reluctance(function, record, *tier));
  return is_due && decide(function, record, *tier, false, true) ? tier : std::nullopt;
}

}  // namespace shoal::jit
