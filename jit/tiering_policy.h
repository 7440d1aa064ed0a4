// When a function is worth compiling. It decides from counts alone.
#pragma once

#include "jit/function_record.h"
#include "runtime/options.h"

namespace shoal::jit {

class TieringPolicy {
 public:
  explicit TieringPolicy(const Options& options)
      : call_threshold_(options.llvm_threshold.value_or(options.eager ? 2 : kCallThreshold)),
        loop_threshold_(std::max<uint64_t>(
            call_threshold_ * options.osr_percentage.value_or(options.eager ? 100 : kOsrPercentage) / 100, 1)),
        backs_off_(!options.eager) {}

  // How many calls, or iterations, may pass before the interpreter asks again.
  int32_t calls_between_checks() const {
    return static_cast<int32_t>(std::clamp<uint64_t>(call_threshold_ / 8, 1, 256));
  }
  int32_t iterations_between_checks() const {
    return static_cast<int32_t>(std::clamp<uint64_t>(loop_threshold_ / 8, 1, 1024));
  }

  // Loop iterations count towards it too, since they warm up a function just as calls do.
  bool wants_function(const FunctionRecord& record) const {
    const uint64_t heat = (record.calls - record.calls_at_reset) * loop_threshold_ +
                          (record.iterations - record.iterations_at_reset) * call_threshold_;
    return is_compilable(record) && record.calls > 1 && heat >= call_threshold_ * loop_threshold_ * patience(record);
  }

  // Code for a loop only pays if one call stays in it.
  bool wants_loop(const FunctionRecord& record) const {
    return is_compilable(record) && record.iterations_in_one_call >= loop_threshold_ * patience(record);
  }

 private:
  static constexpr uint64_t kCallThreshold = 1000;
  static constexpr uint64_t kOsrPercentage = 1500;
  static constexpr uint32_t kMostDiscards = 60;

  static bool is_compilable(const FunctionRecord& record) {
    return !record.is_never_optimized && record.discard_count < kMostDiscards;
  }

  // A function whose code keeps failing gathers feedback for longer each time.
  uint64_t patience(const FunctionRecord& record) const {
    return backs_off_ ? 1 + record.discard_count * record.discard_count / 4 : 1;
  }

  uint64_t call_threshold_;
  uint64_t loop_threshold_;
  bool backs_off_;
};

}  // namespace shoal::jit
