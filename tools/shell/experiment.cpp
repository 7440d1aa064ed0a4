#include "tools/shell/experiment.h"

#include "jit/experiment.h"

namespace shoal::shell {
namespace {

tl::expected<void, std::string> adjust(ir::Pipeline& pipeline, const ir::PassTable& table,
                                       const ExperimentOptions& wanted) {
  if (wanted.passes) pipeline = TRY(table.parse(*wanted.passes));
  for (const std::string& name : wanted.disabled_passes) {
    const ir::Pass* pass = TRY(table.find(name));
    std::erase_if(pipeline, [&](const ir::Step& step) { return step.pass == pass; });
  }
  for (const std::string& setting : wanted.parameters) TRY(table.set_parameters(pipeline, setting));
  if (pipeline.empty() || !pipeline.back().pass->is_required)
    return tl::make_unexpected("code generation needs the pass lower, as the last one");
  return {};
}

tl::expected<void, std::string> check_stage(const ir::PassTable& table, const std::string& choice) {
  if (!choice.empty() && choice != "all" && choice != "build") TRY(table.find(choice));
  return {};
}

}  // namespace

tl::expected<void, std::string> set_up_experiment(const ExperimentOptions& wanted, Options& engine) {
  if (wanted == ExperimentOptions() && !engine.print_ir) return {};
  jit::Experiment& experiment = *(engine.experiment = std::make_shared<jit::Experiment>());
  TRY(adjust(experiment.quick, experiment.passes, wanted));
  TRY(adjust(experiment.llvm, experiment.passes, wanted));
  TRY(check_stage(experiment.passes, engine.print_ir.value_or("")));
  if (wanted.rewrite_limit) {
    experiment.rewrite_limit = {.allowed = *wanted.rewrite_limit};
    engine.predictable = true;
  }
  return {};
}

std::string list_passes(const Options& engine) { return engine.experiment->passes.list(); }

}  // namespace shoal::shell
