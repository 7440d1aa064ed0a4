// The stages of an optimizing compile, on a function with loops, calls, objects and guards. An item is one node.
#include <benchmark/benchmark.h>

#include "engine/engine.h"
#include "jit/code_registry.h"
#include "jit/compile_job.h"
#include "jit/modules.h"
#include "jit/quick/quick_backend.h"

namespace shoal::jit {
namespace {

constexpr std::u16string_view kProgram =
    uR"(
  class Point {
    constructor(x, y) { this.x = x; this.y = y; }
    plus(other) { return new Point(this.x + other.x, this.y + other.y); }
    scaled(factor) { return new Point(this.x * factor, this.y * factor); }
  }
  function centre(points, weights) {
    let sum = new Point(0.5, 0.5), total = 0;
    for (let i = 0; i < points.length; i++) {
      if (weights[i] > 0) sum = sum.plus(points[i].scaled(weights[i]));
      total += weights[i];
    }
    return sum.scaled(1 / total);
  }
  for (let i = 0; i < 20; i++) centre([new Point(1.5, 2.5), new Point(3.5, 4.5)], [i % 3, 2]);
  centre)";

// An engine whose interpreter has gathered feedback for the function.
class Warmed {
 public:
  Warmed()
      : scope_(engine_),
        no_collection_(engine_.heap),
        function_(engine_.run_script({"centre", std::u16string(kProgram)})->as<Function>()) {}

  std::unique_ptr<CompileJob> build() {
    auto job = std::make_unique<CompileJob>();
    Dependencies dependencies;
    build_graph(engine_, {.function = function_}, *job->graph, dependencies);
    job->graph->engine = engine_addresses(engine_);
    job->code = std::make_shared<Code>(registry_, Tier::Llvm, 0);
    job->space = &registry_->space();
    job->exit_stub = this;
    job->experiment = &defaults;
    return job;
  }

  Experiment defaults;

 private:
  Engine engine_{{.max_tier = Tier::Baseline}};
  StackScope scope_;
  gc::NoCollectionScope no_collection_;
  Function* function_;
  std::shared_ptr<CodeRegistry> registry_ = std::make_shared<CodeRegistry>(engine_);
};

void build_the_graph(benchmark::State& state) {
  Warmed warmed;
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(warmed.build());
  state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(warmed.build()->graph->live_nodes().size()));
}

// With no back end, only the passes are timed.
void time_after_building(benchmark::State& state, Tier tier, Backend* backend) {
  Warmed warmed;
  const ir::Pipeline& passes = tier == Tier::Quick ? warmed.defaults.quick : warmed.defaults.llvm;
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    const std::unique_ptr<CompileJob> job = warmed.build();
    job->passes = &passes;
    state.ResumeTiming();
    backend ? job->run(*backend) : static_cast<void>(ir::run_pipeline(*job->graph, passes, {}));
    SHOAL_CHECK(job->error.empty());
  }
  state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(warmed.build()->graph->live_nodes().size()));
}

void run_all_passes(benchmark::State& state) { time_after_building(state, Tier::Llvm, nullptr); }

void compile_with_quick(benchmark::State& state) {
  time_after_building(state, Tier::Quick, quick::make_backend().get());
}

void compile_with_llvm(benchmark::State& state) {
  const auto make = load_from_module("llvm", kMakeBackendSymbol);
  if (!make) return state.SkipWithError(make.error().c_str());
  const std::unique_ptr<Backend> backend(reinterpret_cast<MakeBackend>(*make)());
  time_after_building(state, Tier::Llvm, backend.get());
}

BENCHMARK(build_the_graph)->Unit(benchmark::kMicrosecond);
BENCHMARK(run_all_passes)->Unit(benchmark::kMicrosecond);
BENCHMARK(compile_with_quick)->Unit(benchmark::kMicrosecond);
BENCHMARK(compile_with_llvm)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace shoal::jit
