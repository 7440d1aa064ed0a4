// Which calls are inlined.
#include "ir/pipeline.h"
#include "jit/builder/builder.h"

namespace shoal::jit {
namespace {

// Sizes are in instructions.
struct InliningLimits {
  double largest;
  // For a whole graph. The more is used, the more often a call must run to get some.
  double budget;
  uint32_t recursive_copies;
};
constexpr InliningLimits kQuickLimits{120, 500, 1};
constexpr InliningLimits kLlvmLimits{400, 2000, 2};

// A function this small costs less inlined than called.
constexpr double kTinyFunction = 24;
constexpr double kLeastFrequency = 0.02;

// No policy or parameter gets past these.
constexpr uint32_t kDeepestInlining = 12;
constexpr size_t kMostInlined = 20'000;

// Empty if the call is worth inlining.
std::string_view weigh(const ir::InliningQuestion& call, uint32_t copies, const InliningLimits& limits, double scale) {
  const auto size = static_cast<double>(call.size);
  const double share = (static_cast<double>(call.inlined_size) + size) / (limits.budget * scale);
  const bool is_tiny = size <= kTinyFunction;
  if (copies >= limits.recursive_copies) return "it is recursive";
  if (!is_tiny && size > limits.largest * scale) return "it is too large";
  if (share < 0 || share >= (is_tiny ? 2 : 1)) return "the budget is used up";
  if (!is_tiny && call.frequency < kLeastFrequency + share * share / 2) return "the call is too rare for its size";
  return "";
}

}  // namespace

std::string_view Builder::obstacle_to_inlining(FunctionInfo* function, double frequency) {
  if (function->realm != function_->realm) return "it belongs to another realm";
  if (!function->is_compiled() || FunctionRecord::of(function).calls_of(function) == 0) return "it has never run";
  if (FunctionRecord::of(function).is_never_optimized) return "it is never optimized";
  uint32_t depth = 0;
  uint32_t copies = 0;
  for (const Builder* builder = this; builder; builder = builder->caller_, ++depth)
    copies += builder->function_ == function;
  if (depth > kDeepestInlining) return "the calls are nested too deeply";

  const BuildRequest& request = building_.request;
  const InliningLimits& limits = request.tier == Tier::Quick ? kQuickLimits : kLlvmLimits;
  const double scale = a_.graph().pass.parameter("scale");
  const auto& policy = request.policies->inlining;
  // Its size in bytes is a cheap bound, to spare large functions the analysis.
  if (!policy && static_cast<double>(function->code->instructions.size()) > 16 * limits.largest * scale)
    return "it is too large";
  const size_t size = building_.analyses.try_emplace(function, *function->code).first->second.instruction_count();
  if (building_.inlined_instructions + size > kMostInlined) return "the graph would be too large";

  ir::InliningQuestion question{.tier = name_of(request.tier),
                                .size = size,
                                .inlined_size = building_.inlined_instructions,
                                .depth = depth,
                                .frequency = frequency};
  const std::string_view obstacle = weigh(question, copies, limits, scale);
  if (!policy) return obstacle;
  const std::string caller = function_->name();
  const std::string callee = function->name();
  question.caller = caller;
  question.callee = callee;
  question.verdict = obstacle.empty();
  return policy(question) ? "" : question.verdict ? "the plugin's policy says no" : obstacle;
}

bool Builder::should_inline(FunctionInfo* function, double frequency) {
  if (!building_.request.inlining) return false;
  ir::RunningPass& pass = a_.graph().pass;
  const ir::PassScope scope(a_.graph(), *building_.request.inlining);
  const std::string name = pass.wants_remarks || pass.limit ? function->name() : "";
  const std::string_view callee = name.empty() ? std::string_view("<anonymous>") : name;
  if (const std::string_view obstacle = obstacle_to_inlining(function, frequency); !obstacle.empty()) {
    pass.missed(a_.origin, "did not inline {}: {}", callee, obstacle);
    return false;
  }
  if (pass.limit && !pass.may_rewrite(a_.origin, fmt::format("inline {}", callee))) return false;
  pass.done(a_.origin, "inlined {}", callee);
  building_.inlined_instructions += building_.analyses.at(function).instruction_count();
  return true;
}

}  // namespace shoal::jit
