// Compiles functions with the quick and the llvm tier, which differ only in their passes and their back ends.
//
// Graphs are built on the engine's thread, and each tier has a background thread for the rest. LLVM's takes one job at
// a time: while it is busy a request is simply dropped, and the function asks again a little later. So hot functions
// are served first because they ask most often, no request goes stale, and each graph has the latest feedback.
#pragma once

#include "jit/compile_job.h"
#include "jit/deopt/deoptimizer.h"
#include "jit/experiment.h"
#include "jit/worker.h"

namespace shoal::jit {

class Optimizer {
 public:
  Optimizer(Runtime& rt, std::shared_ptr<CodeRegistry> registry, Deoptimizer& deoptimizer);

  // Neither of these breaks an assumption, so a leaf call may make them.
  void install_finished();
  bool can_compile(const FunctionInfo* function, Tier tier);
  // With `waits`, the code is installed on return if it can be made at all.
  void compile(BuildRequest request, bool waits);
  void wait_for_all();

  void trace(gc::Visitor& visitor) const;

 private:
  std::unique_ptr<CompileJob> build(BuildRequest request);
  void prepare_to_watch(CompileJob& job, const FunctionInfo* function);
  void run(CompileJob& job);
  void finish(const CompileJob& job);

  Runtime& rt_;
  const Options& options_;
  std::shared_ptr<Experiment> experiment_;
  std::shared_ptr<CodeRegistry> registry_;
  Deoptimizer& deoptimizer_;
  std::unique_ptr<Backend> quick_;
  bool has_given_up_on_llvm_ = false;

  // Until it is done a job is its worker's, but for the constants of its code.
  std::vector<std::unique_ptr<CompileJob>> jobs_;
  std::unique_ptr<Backend> llvm_;
  Worker quick_worker_{0};
  Worker llvm_worker_{5};
};

}  // namespace shoal::jit
