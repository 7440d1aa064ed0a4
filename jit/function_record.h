// What the compiler remembers about one function: how warm it is, its code, and which guesses in it have failed.
#pragma once

#include <map>

#include "ir/op.h"
#include "jit/baseline/baseline.h"
#include "jit/signature.h"
#include "runtime/feedback.h"
#include "runtime/function_info.h"

namespace shoal::jit {

class Code;

// The exits that the guards built for one instruction have taken.
struct Failures {
  // An exit normally teaches the interpreter's feedback enough. This many mean that it cannot.
  static constexpr uint32_t kPatience = 4;

  bool has(ir::ExitReason reason) const { return (reasons >> static_cast<int>(reason) & 1) != 0; }
  bool forbids_guessing() const { return count >= kPatience; }

  uint32_t reasons = 0;
  uint32_t count = 0;
  // Code with a serial number up to this was built before the last failure, so its own tells nothing new.
  uint64_t known_since = 0;
  bool forbids_hoisting = false;
};

// How much a function has run, in any tier, since it last had to start over.
struct Heat {
  uint64_t calls = 0;
  uint64_t iterations = 0;
  uint64_t iterations_in_one_call = 0;
};

class FunctionRecord final : public CompilerData {
 public:
  static FunctionRecord& of(FunctionInfo* function) {
    if (!function->compiler_data) function->compiler_data = std::make_unique<FunctionRecord>();
    return static_cast<FunctionRecord&>(*function->compiler_data);
  }

  void trace(gc::Visitor& visitor) override;
  void prune(gc::WeakVisitor& visitor) override;

  // Points the function's entries at the best code that it has.
  void connect(FunctionInfo* function);

  // What its next code is to take.
  Signature signature_to_take() const { return signature && !has_abandoned_signature ? *signature : Signature(); }
  // What an optimized caller is to pass. The first to ask chooses it, unless the function has its final code already.
  Signature signature_to_pass(FunctionInfo* function);

  uint32_t loop_count(const FunctionInfo* function) const;

  Failures failures_at(bytecode::Offset offset) const {
    const auto found = failures.find(offset);
    return found == failures.end() ? Failures() : found->second;
  }

  // The calls that have left feedback, including those that the function's countdown has not yet reported.
  uint64_t calls_of(const FunctionInfo* function) const { return calls + (int64_t{wound_to} - function->countdown); }

  void count_calls(const FunctionInfo* function) {
    const uint64_t fresh = calls_of(function) - calls;
    calls += fresh;
    heat.calls += fresh;
    if (fresh != 0) heat.iterations_in_one_call = 0;
    wound_to = function->countdown;
  }

  void count_iterations(uint64_t fresh) {
    heat.iterations += fresh;
    heat.iterations_in_one_call += fresh;
  }

  // The compiler is next told after this many calls.
  void wind(FunctionInfo* function, int32_t until_next) {
    count_calls(function);
    function->countdown = wound_to = until_next - 1;
  }

  // After its code, or an attempt at some, has come to nothing.
  void start_over() {
    ++discard_count;
    heat = {};
  }

  // The tier that gathers its feedback, the one that calls enter, and the one that a running loop can enter.
  Tier profiling_tier() const { return has_tried_baseline ? Tier::Baseline : Tier::Interpreter; }
  Tier tier() const;
  Tier tier_of_loop(bytecode::Offset header) const;

  uint64_t calls = 0;
  int32_t wound_to = 0;
  Heat heat;

  // If it could not be made, the interpreter stands in for it.
  std::optional<BaselineCode> baseline;
  bool has_tried_baseline = false;

  std::shared_ptr<Code> code;
  std::map<bytecode::Offset, std::shared_ptr<Code>> loop_code;  // By header.
  std::optional<Signature> signature;
  // It has been called with something else, so new code takes and passes only boxed values.
  bool has_abandoned_signature = false;
  // See evictor.h.
  uint32_t code_age = 0;
  bool is_aging = false;

  std::map<bytecode::Offset, Failures> failures;
  uint32_t discard_count = 0;
  uint32_t hoisting_failures = 0;
  // One of its handlers has caught something in optimized code, so they are worth compiling.
  bool catches = false;
  bool is_never_optimized = false;
  bool wants_loop_entry = false;

 private:
  mutable std::optional<uint32_t> loop_count_;
};

// The compiler is told of the next iteration.
inline void expire(LoopSite& site) { site.wound_to -= std::exchange(site.countdown, 0); }
void expire_loops(FunctionInfo* function);

}  // namespace shoal::jit
