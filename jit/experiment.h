// How the optimizer departs from its defaults, for one engine. Options::experiment points to it.
#pragma once

#include <optional>

#include "ir/count_operations.h"
#include "ir/pass_table.h"
#include "ir/policies.h"

namespace shoal::jit {

class FeedbackKeeper;

struct Experiment {
  ir::PassTable passes;
  // Each must end in `lower`.
  ir::Pipeline quick = passes.quick_pipeline();
  ir::Pipeline llvm = passes.llvm_pipeline();
  std::optional<std::string> llvm_passes;  // In place of Shoal's choice of LLVM's own.
  ir::Policies policies;

  // Needs Options::predictable.
  std::optional<ir::RewriteLimit> rewrite_limit;

  std::optional<std::string> dump_folder;
  std::string dumped_stage = "build";  // See Stage::is_selected_by.

  // For a step of the pipelines to point at.
  ir::Pass counting_pass;
  ir::OperationCounts counts{};

  FeedbackKeeper* feedback = nullptr;

  // For what a plugin gets wrong, and for a file that cannot be written. It does not return. Any thread may call it.
  std::function<void(const std::string& message)> fail;
};

}  // namespace shoal::jit
