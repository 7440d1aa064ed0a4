// The passes, and the order in which they run.
#pragma once

#include <optional>
#include <string>

#include "base/result.h"
#include "ir/graph.h"

namespace shoal::ir {

struct Pass {
  std::string_view name;
  void (*run)(Graph& graph);
  bool is_required;
  std::string_view description;
};

std::span<const Pass> all_passes();
// A line for each, its name first.
std::string list_passes();
// Null if there is none.
const Pass* find_pass(std::string_view name);

// What the two optimizing tiers run. The last pass lowers the graph.
std::vector<const Pass*> quick_pipeline();
std::vector<const Pass*> full_pipeline();

struct PipelineOptions {
  bool verify = false;
  // Print after this pass. "all" is each one, "build" the graph as it came, and "" the graph just before lowering.
  std::optional<std::string> print;
};

// Returns what was printed, or else what the verifier found, and after which pass.
tl::expected<std::string, std::string> run_pipeline(Graph& graph, std::span<const Pass* const> passes,
                                                    const PipelineOptions& options);

}  // namespace shoal::ir
