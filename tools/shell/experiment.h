// The "experiment" options: checks them, and sets the optimizer up as they say.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"
#include "runtime/options.h"

namespace shoal::shell {

struct ExperimentOptions {
  bool operator==(const ExperimentOptions&) const = default;

  bool lists_passes = false;
  std::optional<std::vector<std::string>> passes;
  std::vector<std::string> disabled_passes;
  std::vector<std::string> parameters;
  std::optional<uint64_t> rewrite_limit;
};

// The error is a complaint about the command line.
tl::expected<void, std::string> set_up_experiment(const ExperimentOptions& wanted, Options& engine);

std::string list_passes(const Options& engine);

}  // namespace shoal::shell
