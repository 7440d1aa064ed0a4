#include "ir/pipeline.h"

#include <fmt/core.h>

#include "ir/passes/passes.h"
#include "ir/printer.h"
#include "ir/verifier.h"

namespace shoal::ir {
namespace {

constexpr Pass kPasses[] = {
#define PASS(function, name, is_required, description) {name, function, is_required, description},
#include "ir/passes/passes.def"
#undef PASS
};

constexpr std::string_view kQuickPipeline[] = {
    "eliminate-allocations", "eliminate-loads", "unbox-phis", "remove-stack-check", "simplify", "lower",
};

constexpr std::string_view kFullPipeline[] = {
    "simplify",        "eliminate-allocations",
    "eliminate-loads", "simplify",
    "unbox-phis",  // Of the variables, and of the fields that the two passes above made variables.
    "simplify",        "hoist",
    "eliminate-loads",  // Hoisting puts loads from all over a loop side by side.
    "simplify",        "eliminate-guards",
    "simplify",
    "hoist",  // With equal values merged, more is invariant.
    "predicate-loops", "remove-stack-check",
    "simplify",        "eliminate-guards",
    "simplify",        "lower",
};

std::vector<const Pass*> passes_named(std::span<const std::string_view> names) {
  std::vector<const Pass*> passes;
  for (const std::string_view name : names) passes.push_back(find_pass(name));
  return passes;
}

}  // namespace

std::span<const Pass> all_passes() { return kPasses; }

std::string list_passes() {
  std::string text;
  for (const Pass& pass : kPasses)
    text += fmt::format("{:22} {}{}\n", pass.name, pass.description, pass.is_required ? " (required)" : "");
  return text;
}

const Pass* find_pass(std::string_view name) {
  const auto* pass = std::ranges::find(kPasses, name, &Pass::name);
  return pass == std::end(kPasses) ? nullptr : pass;
}

std::vector<const Pass*> quick_pipeline() { return passes_named(kQuickPipeline); }
std::vector<const Pass*> full_pipeline() { return passes_named(kFullPipeline); }

tl::expected<std::string, std::string> run_pipeline(Graph& graph, std::span<const Pass* const> passes,
                                                    const PipelineOptions& options) {
  std::string printed;
  for (size_t done = 0;; ++done) {
    const std::string_view last = done == 0 ? "build" : passes[done - 1]->name;
    if (options.verify) {
      if (const auto verdict = verify(graph); !verdict)
        return tl::make_unexpected(
            fmt::format("after {}: {}{}{}", last, verdict.error(), printed.empty() ? "" : "\n", printed));
    }
    const bool is_final = done == passes.size() ? !graph.is_lowered : passes[done]->run == lower;
    if (options.print == "all" || options.print == last || (options.print == "" && is_final)) {
      printed += fmt::format("; after {}\n{}\n", last, print(graph));
    }
    if (done == passes.size()) return printed;
    passes[done]->run(graph);
  }
}

}  // namespace shoal::ir
