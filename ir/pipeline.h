// Runs passes. This one wrapper counts, times, verifies and shows each of them.
#pragma once

#include "ir/pass_table.h"

namespace shoal::ir {

// The graph as the builder or a pass has left it.
struct Stage {
  const Graph& graph;
  size_t step;            // 0 for the builder.
  std::string_view pass;  // "build" for the builder.
  double milliseconds;    // That the pass took.
  bool is_final;          // The last stage that is not lowered.

  // By the value of --print-ir: a pass, "all", or "" for the final stage.
  bool is_selected_by(std::string_view choice) const {
    return choice == "all" || choice == pass || (choice.empty() && is_final);
  }
};

struct PipelineOptions {
  // What a plugin leaves is always verified.
  bool verify = false;
  // These run on the pipeline's thread.
  std::vector<std::function<void(const Stage&)>> observers;
};

struct PipelineError {
  std::string message;  // It names the pass.
  bool is_in_plugin;
  const Node* node;  // Null unless one is at fault.
};

tl::expected<void, PipelineError> run_pipeline(Graph& graph, const Pipeline& pipeline, const PipelineOptions& options);

// While it lasts, parameters, remarks and rewrites are those of the step's pass.
class PassScope {
 public:
  PassScope(Graph& graph, const Step& step)
      : pass_(graph.pass),
        outer_name_(std::exchange(pass_.name, step.pass->name)),
        outer_parameters_(std::exchange(pass_.parameters, &step.parameters)) {}
  PassScope(const PassScope&) = delete;
  ~PassScope() {
    pass_.name = outer_name_;
    pass_.parameters = outer_parameters_;
  }

 private:
  RunningPass& pass_;
  std::string_view outer_name_;
  const Parameters* outer_parameters_;
};

}  // namespace shoal::ir
