#include "jit/compile_job.h"

#include "jit/code_listing.h"

namespace shoal::jit {

void CompileJob::run(Backend& backend) {
  const Stopwatch stopwatch;
  // It is freed on this thread too.
  const std::unique_ptr<ir::Graph> owned_graph = std::move(this->graph);
  ir::Graph& graph = *owned_graph;
  if (const auto optimized = ir::run_pipeline(graph, *passes, pipeline); !optimized) {
    error = optimized.error().message;
    if (optimized.error().is_in_plugin)
      experiment->fail(fmt::format("compiling {}: {}", graph.inlinings[0].name, error));
    is_internal_error = true;
    return;
  }

  const ir::Schedule schedule(graph);
  ExitPlanning exits(graph, schedule);
  node_count = schedule.live_nodes().size();
  const auto vector_plans =
      code->tier == Tier::Llvm ? plan_vector_loops(graph, schedule) : std::vector<ir::VectorPlan>();
  bool is_full = false;
  const auto allocate = [&](size_t bytes) {
    code->block = space->allocate(bytes);
    is_full = !code->block;
    return is_full ? CodeMemory() : CodeMemory{code->block->start(), code->block->writable()};
  };
  BackendInput input{graph,           schedule,
                     exits,           vector_plans,
                     exit_stub,       allocate,
                     pipeline.verify, prints_llvm ? &printed : nullptr,
                     maps_code,       listing && maps_code ? &listing->llvm : nullptr};
  if (experiment->llvm_passes) input.own_passes = &*experiment->llvm_passes;
  auto machine = backend.compile(input);
  remarks = std::move(graph.pass.remarks);
  if (!machine) {
    error = is_full ? "the code space is full" : machine.error();
    is_internal_error = !is_full;
    return;
  }
  std::ranges::sort(machine->exit_sites, {}, &ExitSite::return_offset);
  std::ranges::sort(machine->call_returns, {}, &CallReturn::return_offset);
  code->machine = std::move(*machine);
  code->exits = std::move(exits.table);
  milliseconds += stopwatch.milliseconds();
}

}  // namespace shoal::jit
