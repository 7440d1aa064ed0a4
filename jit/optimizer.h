// Compiles functions with the quick and the llvm tier, which differ only in their passes and their back ends.
//
// Quick code is made on the spot. LLVM's is made on a background thread, which has no queue: while it is busy a request
// is simply dropped, and the function asks again a little later. So hot functions are served first because they ask
// most often, no request goes stale, and each graph has the latest feedback.
#pragma once

#include "jit/compile_job.h"
#include "jit/deopt/deoptimizer.h"
#include "jit/worker.h"

namespace shoal::jit {

class Optimizer {
 public:
  Optimizer(Runtime& rt, std::shared_ptr<CodeRegistry> registry, Deoptimizer& deoptimizer);
  ~Optimizer();

  // Neither of these breaks an assumption, so a leaf call may make them.
  void install_finished();
  bool can_compile(Tier tier);
  // With `waits`, the code is installed on return if it can be made at all.
  void compile(BuildRequest request, bool waits);
  void wait() const { worker_.wait(); }

  void trace(gc::Visitor& visitor) const;

 private:
  std::unique_ptr<CompileJob> build(BuildRequest request);
  void run_llvm(CompileJob& job);
  void finish(const CompileJob& job);

  Runtime& rt_;
  const Options& options_;
  std::shared_ptr<CodeRegistry> registry_;
  Deoptimizer& deoptimizer_;
  std::unique_ptr<Backend> quick_;
  bool has_given_up_on_llvm_ = false;

  // The worker's while it is busy, but for the constants of the job's code.
  std::unique_ptr<CompileJob> llvm_job_;
  std::unique_ptr<Backend> llvm_;
  Worker worker_;
};

}  // namespace shoal::jit
