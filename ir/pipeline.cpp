#include "ir/pipeline.h"

#include <chrono>

#include "ir/verifier.h"

namespace shoal::ir {
namespace {

// Starting a pass counts as a rewrite too, so that one that never asks can still be blamed as a whole.
void run_step(Graph& graph, const Step& step) {
  const PassScope scope(graph, step);
  const auto run = [&] {
    std::erase_if(graph.pass.remarks, [&](const Remark& old) { return !old.is_done && old.pass == step.pass->name; });
    step.pass->run(graph);
    return true;
  };
  if (step.pass->is_required) {
    graph.pass.as_one_rewrite(run);
  } else if (graph.pass.may_rewrite(Origin(), "start the pass")) {
    run();
  }
}

// `pass` is null for the builder.
tl::expected<void, PipelineError> check(const Graph& graph, const Pass* pass, bool verifies) {
  const bool is_plugin = pass && !pass->plugin.empty();
  std::string problem = graph.pass.failure;
  const Node* node = graph.pass.failed_node;
  if (problem.empty() && (verifies || is_plugin)) {
    if (const auto verdict = verify(graph); !verdict) {
      problem = fmt::format("{}invalid graph: {}", pass ? "left an " : "", verdict.error().message);
      node = verdict.error().node;
    }
  }
  if (problem.empty()) return {};
  if (pass) problem = fmt::format("the pass {}{} {}", pass->name, is_plugin ? " of " + pass->plugin : "", problem);
  return tl::make_unexpected(PipelineError{problem, is_plugin, node});
}

}  // namespace

tl::expected<void, PipelineError> run_pipeline(Graph& graph, const Pipeline& pipeline, const PipelineOptions& options) {
  std::vector<const Step*> steps;
  for (const Step& step : pipeline) {
    if (std::ranges::count(kBuilderPasses, step.pass->name) == 0) steps.push_back(&step);
  }
  for (size_t done = 0; done <= steps.size(); ++done) {
    const Pass* pass = done == 0 ? nullptr : steps[done - 1]->pass;
    const auto start = std::chrono::steady_clock::now();
    graph.pass.step = done;
    if (pass) run_step(graph, *steps[done - 1]);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    TRY(check(graph, pass, options.verify));
    const bool is_final = done == steps.size() ? !graph.is_lowered : steps[done]->pass->is_required;
    for (const auto& observe : options.observers)
      observe({graph, done, pass ? std::string_view(pass->name) : "build", time.count(), is_final});
  }
  return {};
}

}  // namespace shoal::ir
