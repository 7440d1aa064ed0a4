#include "tools/shell/experiment.h"

#include <cstring>
#include <filesystem>

#include "base/event_log.h"
#include "jit/backend.h"
#include "jit/experiment.h"
#include "jit/modules.h"
#include "tools/plugins/loader.h"
#include "tools/shell/feedback_file.h"
#include "tools/shell/files.h"

namespace shoal::shell {
namespace {

using Outcome = tl::expected<void, std::string>;

constexpr int kCountsVersion = 1;

Outcome choose_passes(ir::Pipeline& pipeline, const jit::Experiment& experiment, const ExperimentOptions& wanted) {
  const ir::PassTable& table = experiment.passes;
  if (wanted.passes) pipeline = TRY(table.parse(*wanted.passes));
  for (const std::string& name : wanted.disabled_passes) {
    const ir::Pass* pass = TRY(table.find(name));
    std::erase_if(pipeline, [&](const ir::Step& step) { return step.pass == pass; });
  }
  for (const std::string& setting : wanted.parameters) TRY(table.set_parameters(pipeline, setting));
  if (pipeline.empty() || !pipeline.back().pass->is_required)
    return tl::make_unexpected("code generation needs the pass lower, as the last one");
  if (wanted.counts_file) pipeline.emplace(pipeline.end() - 1, experiment.counting_pass);
  return {};
}

Outcome check_stage(const ir::PassTable& table, const std::string& choice) {
  if (!choice.empty() && choice != "all" && choice != "build") TRY(table.find(choice));
  return {};
}

Outcome check_llvm_passes(const std::string& pipeline) {
  const auto make = reinterpret_cast<jit::MakeBackend>(TRY(jit::load_from_module("llvm", jit::kMakeBackendSymbol)));
  const std::string problem = std::unique_ptr<jit::Backend>(make())->check_passes(pipeline);
  return problem.empty() ? Outcome() : tl::make_unexpected("--llvm-passes: " + problem);
}

Outcome make_dump_folder(const ExperimentOptions& wanted) {
  if (!wanted.dump_folder)
    return wanted.dumped_stage ? tl::make_unexpected("--dump-ir-after needs --dump-ir") : Outcome();
  std::error_code error;
  std::filesystem::create_directories(*wanted.dump_folder, error);
  return error ? tl::make_unexpected(fmt::format("cannot make {}: {}", *wanted.dump_folder, error.message()))
               : Outcome();
}

Outcome report_counts(Shell& shell, const std::string& path) {
  const auto misses = std::make_shared<uint64_t>();
  shell.events().listen<event::CacheMissed>([misses](const event::CacheMissed&) { ++*misses; });
  return shell.write_at_exit(path, [&counts = shell.options.experiment->counts, misses, is_json = !path.empty()] {
    std::string text = is_json ? fmt::format("{{\n  \"version\": {}", kCountsVersion) : "";
    const auto add = [&](std::string_view name, uint64_t count) {
      text += is_json ? fmt::format(",\n  \"{}\": {}", name, count) : fmt::format("{:15}{}\n", name, count);
    };
    for (size_t i = 0; i < counts.size(); ++i) add(ir::kCountedOperations[i], counts[i]);
    add("cache_misses", *misses);
    return is_json ? text + "\n}\n" : text;
  });
}

Outcome keep_feedback(Shell& shell, const ExperimentOptions& wanted) {
  if (!shell.compiler) return tl::make_unexpected("saving or loading feedback needs a tier above the interpreter");
  std::vector<jit::SavedFunction> loaded;
  if (wanted.feedback_to_load) {
    loaded = TRY(read_file(*wanted.feedback_to_load)
                     .map_error([](int error) { return std::string(std::strerror(error)); })
                     .and_then(parse_feedback_file)
                     .map_error([&](const std::string& why) {
                       return fmt::format("cannot load {}: {}", *wanted.feedback_to_load, why);
                     }));
  }
  const auto keeper = std::make_shared<jit::FeedbackKeeper>(shell, std::move(loaded));
  shell.options.experiment->feedback = keeper.get();
  // This hook also keeps the keeper until the end.
  shell.before_exit.emplace_back([keeper, file = wanted.feedback_to_load] {
    if (file && keeper->matched_count() == 0) fmt::print(stderr, "shoal: no function that ran is in {}\n", *file);
  });
  if (!wanted.feedback_to_save) return {};
  if (wanted.feedback_to_save->empty()) return tl::make_unexpected("--save-feedback needs the name of a file");
  return shell.write_at_exit(*wanted.feedback_to_save, [keeper, path = *wanted.feedback_to_save] {
    const std::vector<jit::SavedFunction> functions = keeper->save();
    // As after a syntax error.
    if (const auto old = functions.empty() && is_file(path) ? read_file(path) : tl::make_unexpected(0)) return *old;
    return print_feedback_file(functions);
  });
}

}  // namespace

Outcome set_up_experiment(const ExperimentOptions& wanted, Options& engine) {
  if (wanted == ExperimentOptions() && !engine.print_ir) return {};
  jit::Experiment& experiment = *(engine.experiment = std::make_shared<jit::Experiment>());
  experiment.fail = plugins::end_process;
  for (const std::string& file : wanted.plugins) TRY(plugins::load(file, experiment.passes, experiment.policies));

  experiment.counting_pass = {.name = "count",
                              .run = [&](ir::Graph& graph) { ir::count_operations(graph, experiment.counts); },
                              .is_required = true};
  TRY(choose_passes(experiment.quick = experiment.passes.quick_pipeline(), experiment, wanted));
  TRY(choose_passes(experiment.llvm = experiment.passes.llvm_pipeline(), experiment, wanted));
  if ((experiment.llvm_passes = wanted.llvm_passes)) TRY(check_llvm_passes(*wanted.llvm_passes));

  TRY(check_stage(experiment.passes, engine.print_ir.value_or("")));
  TRY(check_stage(experiment.passes, experiment.dumped_stage = wanted.dumped_stage.value_or("build")));
  TRY(make_dump_folder(wanted));
  if (wanted.dump_folder) experiment.dump_folder = real_path(*wanted.dump_folder);

  if (wanted.rewrite_limit) experiment.rewrite_limit = {.allowed = *wanted.rewrite_limit};
  // These are only of use if every run is the same.
  engine.predictable |= wanted.rewrite_limit || wanted.counts_file || wanted.feedback_to_load;
  return {};
}

Outcome start_experiment(const ExperimentOptions& wanted, Shell& shell) {
  if (wanted.counts_file) TRY(report_counts(shell, *wanted.counts_file));
  if (wanted.feedback_to_save || wanted.feedback_to_load) TRY(keep_feedback(shell, wanted));
  return {};
}

std::string list_passes(const Options& engine) { return engine.experiment->passes.list(); }

}  // namespace shoal::shell
