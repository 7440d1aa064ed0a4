// One compilation: the graph is built on the engine's thread, and all the rest needs no engine and may run on another.
#pragma once

#include <atomic>

#include "ir/pipeline.h"
#include "jit/code.h"
#include "jit/experiment.h"

namespace shoal::jit {

struct CompileJob {
  // Runs the passes and the back end, and fills in `code` or else `error`.
  void run(Backend& backend);

  std::shared_ptr<Code> code;
  std::unique_ptr<ir::Graph> graph = std::make_unique<ir::Graph>();
  Dependencies dependencies;
  const Experiment* experiment = nullptr;
  const ir::Pipeline* passes = nullptr;
  ir::PipelineOptions pipeline;
  CodeSpace* space = nullptr;
  const void* exit_stub = nullptr;
  bool prints_llvm = false;
  bool maps_code = false;

  std::shared_ptr<listing::Compilation> listing;  // Null unless someone listens for it.
  std::string printed;
  std::vector<ir::Remark> remarks;
  std::string error;
  bool is_internal_error = false;
  size_t node_count = 0;
  double milliseconds = 0;
  std::atomic<bool> is_done = false;
};

}  // namespace shoal::jit
