#include "jit/optimizer.h"

#include <fmt/core.h>

#include "ir/printer.h"
#include "jit/code_listing.h"
#include "jit/function_record.h"
#include "jit/ir_dump.h"
#include "jit/modules.h"
#include "jit/quick/quick_backend.h"
#include "runtime/options.h"

namespace shoal::jit {

Optimizer::Optimizer(Runtime& rt, std::shared_ptr<CodeRegistry> registry, Deoptimizer& deoptimizer)
    : rt_(rt),
      options_(rt.options),
      experiment_(rt.options.experiment),
      registry_(std::move(registry)),
      deoptimizer_(deoptimizer),
      quick_(quick::make_backend()) {
  rt.heap.add_weak_callback([this](gc::WeakVisitor& visitor) {
    for (const auto& job : jobs_) {
      if (visitor.is_major() && job->code->state == Code::State::Compiling) job->code->prune(visitor);
    }
  });
}

void Optimizer::trace(gc::Visitor& visitor) const {
  for (const auto& job : jobs_) {
    for (FunctionInfo* function : job->code->functions) visitor.visit_pinned(function);
    if (job->code->state == Code::State::Compiling) job->code->trace_weakly(visitor);
  }
}

void Optimizer::install_finished() {
  for (auto job = jobs_.begin(); job != jobs_.end();) {
    if (!(*job)->is_done.load(std::memory_order_acquire)) {
      ++job;
      continue;
    }
    finish(**job);
    job = jobs_.erase(job);
  }
}

void Optimizer::wait_for_all() {
  for (const auto& job : jobs_) {
    while (!job->is_done.load(std::memory_order_acquire)) std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  install_finished();
}

bool Optimizer::can_compile(const FunctionInfo* function, Tier tier) {
  constexpr size_t kMostJobs = 32;
  // The builder recurses as it inlines, and LLVM needs far more if it runs on this thread.
  constexpr uintptr_t kStackToCompile = 192 << 10;
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < rt_.stack_limit + kStackToCompile ||
      !deoptimizer_.stub())
    return false;
  if (experiment_ && experiment_->rewrite_limit && experiment_->rewrite_limit->is_reached()) return false;
  const auto is_in_the_way = [&](const auto& job) {
    return job->code->tier == tier && (tier == Tier::Llvm || job->code->function() == function);
  };
  return jobs_.size() < kMostJobs && std::ranges::none_of(jobs_, is_in_the_way) &&
         (tier == Tier::Quick || !has_given_up_on_llvm_);
}

void Optimizer::compile(BuildRequest request, bool waits) {
  registry_->sweep();
  const Stopwatch stopwatch;
  CompileJob& job = *jobs_.emplace_back(build(request));
  job.milliseconds = stopwatch.milliseconds();
  announce_graph(rt_, job, waits);
  if (waits) {
    run(job);
    return install_finished();
  }
  (request.tier == Tier::Quick ? quick_worker_ : llvm_worker_).add([this, &job] { run(job); });
}

std::unique_ptr<CompileJob> Optimizer::build(BuildRequest request) {
  const gc::NoCollectionScope no_collection(rt_.heap);
  auto job = std::make_unique<CompileJob>();
  Code& code = *(job->code = std::make_shared<Code>(registry_, request.tier, deoptimizer_.next_serial()));
  FunctionInfo* function = request.function->info();
  if (request.frame) code.loop_header = loop_header_of(request.frame);
  rt_.events().report([&] {
    return event::CompileStarted{function->place_of(code.loop_header.value_or(0)), code.tier, request.frame != nullptr,
                                 code.serial};
  });

  request.is_invalidated_return = &registry_->invalidated_return.is_pending;
  request.counters = request.poll ? &code.counters : nullptr;
  code.counters.code = &code;
  if (!experiment_) experiment_ = std::make_shared<Experiment>();
  job->passes = code.tier == Tier::Quick ? &experiment_->quick : &experiment_->llvm;
  for (const ir::Step& step : *job->passes) {
    if (step.pass->name == ir::kInlinePass) request.inlining = &step;
    if (step.pass->name == ir::kUnrollPass) request.unrolling = &step;
    if (step.pass->name == ir::kUnboxArgumentsPass) request.unboxing = &step;
  }
  job->experiment = experiment_.get();
  request.policies = &experiment_->policies;
  prepare_to_watch(*job, function);

  Dependencies& dependencies = job->dependencies = {.cells = {function}};
  code.sample = model_of(rt_, request.function);
  code.convention = build_graph(rt_, request, *job->graph, dependencies);
  // The callee and `this` come first.
  if (code.convention == Convention::Direct)
    std::ranges::copy(job->graph->parameters | std::views::drop(2), code.signature.reps.begin());
  code.constants.assign(dependencies.cells.begin(), dependencies.cells.end());
  code.functions = dependencies.functions;
  for (const ir::Inlining& inlining : job->graph->inlinings) code.call_sites.push_back(inlining.call);
  for (Assumption* assumption : dependencies.assumptions) {
    assumption->holds() ? assumption->add_dependent(job->code)
                        : code.invalidate("an assumption broke while the graph was built");
  }

  job->graph->convention = code.convention;
  if (experiment_->dump_folder && options_.passes_filter(function->name())) dump_graphs_of(*job, *experiment_);
  job->graph->engine = engine_addresses(rt_);
  if (options_.stress_deopt)
    job->graph->engine.stress_countdown = reinterpret_cast<uint64_t>(&deoptimizer_.stress_countdown);
  job->space = &registry_->space();
  job->exit_stub = deoptimizer_.stub();
  return job;
}

void Optimizer::prepare_to_watch(CompileJob& job, const FunctionInfo* function) {
  job.pipeline.verify = options_.verify;
  job.maps_code = rt_.events().wants<event::CodeMapped>();
  if (experiment_->rewrite_limit) {
    job.graph->pass.limit = &*experiment_->rewrite_limit;
    // It is said at once, since the rewrite may well end in a crash.
    job.graph->pass.on_last_rewrite = [&job, number = experiment_->rewrite_limit->allowed](const ir::Rewrite& rewrite) {
      const std::vector<FunctionInfo*>& functions = job.dependencies.functions;
      const event::Place place = functions[rewrite.origin.inlining]->place_of(rewrite.origin.offset);
      fmt::print(stderr, "[bisect] rewrite {}: {}: {}, at {}:{}:{} (graph {}, step {}, {} code for {})\n", number,
                 rewrite.pass, rewrite.what, place.file, place.line, place.column, job.code->serial, rewrite.step,
                 name_of(job.code->tier),
                 (rewrite.origin.inlining ? place.function + ", inlined in " : "") + functions[0]->name());
    };
  }
  if (!options_.passes_filter(function->name())) return;
  job.graph->pass.wants_remarks = rt_.events().wants<event::Remark>();
  job.prints_llvm = options_.print_llvm;
  prepare_listing(rt_, job);
  if (options_.print_ir) {
    job.pipeline.observers.emplace_back([&job, choice = *options_.print_ir](const ir::Stage& stage) {
      if (stage.is_selected_by(choice)) job.printed += fmt::format("; after {}\n{}\n", stage.pass, print(stage.graph));
    });
  }
}

void Optimizer::run(CompileJob& job) {
  if (job.code->tier == Tier::Llvm && !llvm_) {
    const auto make = load_from_module("llvm", kMakeBackendSymbol);
    make ? llvm_.reset(reinterpret_cast<MakeBackend>(*make)()) : static_cast<void>(job.error = make.error());
  }
  if (job.error.empty()) job.run(job.code->tier == Tier::Llvm ? *llvm_ : *quick_);
  job.is_done.store(true, std::memory_order_release);
}

void Optimizer::finish(const CompileJob& job) {
  Code& code = *job.code;
  fmt::print("{}", job.printed);
  if (job.is_internal_error)
    fail_check(fmt::format("compiling {}: {}", code.function()->name(), job.error).c_str(), __FILE__, __LINE__);
  for (const ir::Remark& remark : job.remarks) {
    rt_.events().report([&] {
      const event::Place place = code.functions[remark.origin.inlining]->place_of(remark.origin.offset);
      return event::Remark{place,       code.place(), code.tier,      code.serial,
                           remark.step, remark.pass,  remark.is_done, remark.text};
    });
  }
  if (job.listing) rt_.events().report([&] { return event::GraphListed{code.serial, job.listing}; });
  const auto abandon = [&](std::string_view reason) {
    rt_.events().report(
        [&] { return event::CompileAbandoned{code.place(), code.tier, std::string(reason), code.serial}; });
  };
  if (code.tier == Tier::Llvm && !llvm_) {
    has_given_up_on_llvm_ = true;
    fmt::print(stderr, "shoal: going on without the llvm tier: {}\n", job.error);
    return abandon(job.error);
  }
  if (!job.error.empty() || code.state == Code::State::Invalidated) {
    FunctionRecord::of(code.function()).start_over();
    return abandon(job.error.empty() ? "an assumption broke meanwhile" : job.error);
  }
  const FunctionRecord& record = FunctionRecord::of(code.function());
  if ((code.loop_header ? record.tier_of_loop(*code.loop_header) : record.tier()) >= code.tier)
    return abandon("better code came first");
  registry_->install(job.code);
  announce_code(rt_, job);
}

}  // namespace shoal::jit
