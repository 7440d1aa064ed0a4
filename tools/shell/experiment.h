// The "experiment" options: checks them, sets the optimizer up as they say, and reports at the end.
#pragma once

#include "tools/shell/shell.h"

namespace shoal::shell {

struct ExperimentOptions {
  bool operator==(const ExperimentOptions&) const = default;

  bool lists_passes = false;
  std::vector<std::string> plugins;
  std::optional<std::vector<std::string>> passes;
  std::vector<std::string> disabled_passes;
  std::vector<std::string> parameters;
  std::optional<std::string> llvm_passes;
  std::optional<uint64_t> rewrite_limit;
  std::optional<std::string> dump_folder;
  std::optional<std::string> dumped_stage;
  std::optional<std::string> counts_file;  // Empty for standard error.
  std::optional<std::string> feedback_to_save;
  std::optional<std::string> feedback_to_load;
};

// Each error is a complaint about the command line. The first is for before the engine is made, the second for after.
tl::expected<void, std::string> set_up_experiment(const ExperimentOptions& wanted, Options& engine);
tl::expected<void, std::string> start_experiment(const ExperimentOptions& wanted, Shell& shell);

std::string list_passes(const Options& engine);

}  // namespace shoal::shell
