// When a function is worth the next tier. It decides from counts alone.
#pragma once

#include <array>

#include "jit/function_record.h"
#include "runtime/options.h"

namespace shoal::jit {

class TieringPolicy {
 public:
  explicit TieringPolicy(const Options& options);

  // The tier above this one among those in use, if any.
  std::optional<Tier> tier_above(Tier tier) const;

  // Loop iterations count towards it too, since they warm a function up just as calls do.
  bool wants_function(const FunctionInfo* function, const FunctionRecord& record, Tier tier) const;
  // Code for a loop only pays if one call stays in it.
  bool wants_loop(const FunctionInfo* function, const FunctionRecord& record, Tier tier) const;

  // Tells saved feedback, if there is any, of the function. Gives the tier that this sends it straight to, if any.
  std::optional<Tier> tier_by_saved_feedback(FunctionInfo* function, const FunctionRecord& record) const;

  // Of the functions that wait for LLVM, the one for which this is highest goes first.
  double urgency(const FunctionInfo* function, const FunctionRecord& record) const;

  // How many calls, or iterations, may pass before code asks again whether it is time for this tier.
  int32_t calls_between_checks(Tier tier) const { return interval(call_threshold(tier)); }
  int32_t iterations_between_checks(Tier tier) const { return interval(loop_threshold(tier)); }

 private:
  static int32_t interval(uint64_t threshold) {
    return static_cast<int32_t>(std::clamp<uint64_t>(threshold / 8, 1, 4096));
  }

  uint64_t call_threshold(Tier tier) const { return thresholds_[static_cast<size_t>(tier)]; }
  uint64_t loop_threshold(Tier tier) const {
    return std::max<uint64_t>(call_threshold(tier) * osr_percentage_ / 100, 1);
  }
  // The share of the tier's thresholds that the function has reached.
  double progress(const FunctionRecord& record, Tier tier) const;
  // By how much the thresholds are raised for this function. Infinite if it is to stay where it is.
  double reluctance(const FunctionInfo* function, const FunctionRecord& record, Tier tier) const;

  // A plugin's verdict if there is one, else this.
  bool decide(const FunctionInfo* function, const FunctionRecord& record, Tier tier, bool is_for_loop,
              bool verdict) const;

  const Options& options_;
  std::array<uint64_t, kTierCount> thresholds_;
  uint64_t osr_percentage_;
};

}  // namespace shoal::jit
