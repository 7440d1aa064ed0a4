// How the optimizer departs from its defaults, for one engine. Options::experiment points to it.
#pragma once

#include <optional>

#include "ir/pass_table.h"
#include "ir/policies.h"

namespace shoal::jit {

struct Experiment {
  ir::PassTable passes;
  // Each must end in `lower`.
  ir::Pipeline quick = passes.quick_pipeline();
  ir::Pipeline llvm = passes.llvm_pipeline();
  ir::Policies policies;

  // Needs Options::predictable.
  std::optional<ir::RewriteLimit> rewrite_limit;
};

}  // namespace shoal::jit
