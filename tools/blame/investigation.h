// From a program to the rewrite that breaks it: compares the tiers, bisects with --opt-bisect, and shrinks.
// Each step prints what it finds, since the next may take a while.
#pragma once

#include <filesystem>
#include <optional>

#include "base/result.h"
#include "tools/blame/runner.h"

namespace shoal::blame {

struct Case {
  std::string shell;
  std::string file;
  Words options;
  double timeout_seconds = 10;
  bool shrinks = true;
  // Gets before.ir, after.ir and the shrunk program.
  std::filesystem::path folder;
};

// Whether all tiers agree. The error says why they cannot be compared.
tl::expected<bool, std::string> investigate(const Case& the_case);

}  // namespace shoal::blame
