// For compare_tiers.py --every-tier: compiles only the generated functions, f0, f1 and so on, with what they inline.
// `quick` does so again after each deoptimization. `llvm`, which takes far longer, does so at first and at most once
// more.
#include "ir/plugin.h"

SHOAL_PLUGIN(plugin) {
  plugin.policies.tiering = [](const shoal::ir::TieringQuestion& question) {
    const std::string_view name = question.function;
    if (question.tier == "baseline") return question.verdict;
    if (!question.verdict || name.size() < 2 || name[0] != 'f' || !std::isdigit(name[1])) return false;
    if (question.tier == "quick") return true;
    return !question.is_for_loop && (question.discards == 0 || question.discards == question.size % 8);
  };
}
