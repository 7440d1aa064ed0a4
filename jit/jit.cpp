// Moves functions up to optimized code.
//
// There is no queue. While the compiler thread is busy a request is simply dropped, and the function asks again a few
// calls later. So hot functions are served first because they ask most often, and each graph has the latest feedback.
#include "jit/jit.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>

#include "jit/compile_job.h"
#include "jit/deopt/deoptimizer.h"
#include "jit/modules.h"
#include "jit/tiering_policy.h"
#include "jit/worker.h"
#include "jit/x64/disassembler.h"

namespace shoal::jit {
namespace {

// Larger functions stay in the interpreter: compile time grows faster than they do.
constexpr size_t kMaxBytecodeBytes = 256 << 10;
constexpr uint32_t kMaxRegisters = 4096;
constexpr uint32_t kMaxNestedLoopExits = 128;

template <typename Work>
double time_in_milliseconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

class Jit final : public Compiler {
 public:
  explicit Jit(Runtime& rt)
      : rt_(rt),
        options_(rt.options),
        policy_(options_),
        registry_(std::make_shared<CodeRegistry>(rt)),
        deoptimizer_(rt, *registry_) {
    rt.heap.add_roots([this](gc::Visitor& visitor) {
      if (job_) job_->code->trace(visitor);
      const Code* last = nullptr;
      registry_->for_each_frame([&](NativeLink& /*link*/, const CodeRegistry::Place& place) {
        if (std::exchange(last, place.code) != place.code) place.code->trace(visitor);
      });
    });
  }

  ~Jit() override {
    worker_.wait();
    registry_->clear();
  }

  void function_is_warm(Function* function) override {
    FunctionRecord& record = FunctionRecord::of(function->info());
    record.wind(function->info(), policy_.calls_between_checks());
    if (is_ready() && !record.code && policy_.wants_function(record)) compile({function}, is_synchronous());
  }

  LoopEntry loop_is_warm(InterpreterFrame* frame) override {
    FunctionInfo* function = frame->function()->info();
    FunctionRecord& record = FunctionRecord::of(function);
    count_iterations(function,
                     function->feedback_at<LoopSite>(reinterpret_cast<const bytecode::op::JumpLoop*>(frame->pc)->site));

    const bytecode::Offset header = loop_header_of(frame);
    const bool is_forced = std::exchange(record.wants_loop_entry, false);
    if (deoptimizer_.nested_loop_exits() >= kMaxNestedLoopExits) return nullptr;
    if (is_forced) worker_.wait();
    if (is_ready() && !record.loop_code.contains(header)) {
      if (is_forced || policy_.wants_loop(record)) {
        compile({frame->function(), frame}, is_forced || is_synchronous());
      } else if (!record.code && policy_.wants_function(record)) {
        compile({frame->function()}, is_synchronous());
      }
    }
    const auto entry = record.loop_code.find(header);
    if (entry == record.loop_code.end()) return nullptr;
    rt_.events().report([&] { return event::EnteredLoop{entry->second->place(), entry->second->tier}; });
    return reinterpret_cast<LoopEntry>(const_cast<uint8_t*>(entry->second->machine.entry));
  }

  std::vector<FrameSummary> frames_at(const void* return_address) const override {
    const CodeRegistry::Place place = registry_->find(return_address);
    const CallReturn* call = place.code ? place.code->call_at(place.return_address) : nullptr;
    return call ? place.code->frames_at(place.code->exits.calls[call->call]) : std::vector<FrameSummary>();
  }

  void optimize_on_next_call(Function* function) override {
    worker_.wait();
    const FunctionRecord& record = FunctionRecord::of(function->info());
    if (is_ready() && function->info()->is_compiled() && !record.code && !record.is_never_optimized)
      compile({function}, true);
  }

  void optimize_running_loop(FunctionInfo* function) override {
    FunctionRecord& record = FunctionRecord::of(function);
    record.wants_loop_entry = !record.is_never_optimized;
    bytecode::for_each_instruction(function->code->instructions, [&](bytecode::Instruction instruction) {
      if (instruction.opcode() != bytecode::Opcode::JumpLoop) return;
      auto& site = function->feedback_at<LoopSite>(instruction.as<bytecode::op::JumpLoop>().site);
      site.wound_to -= std::exchange(site.countdown, 0);
    });
  }

  void deoptimize(Function* function) override {
    const FunctionRecord& record = FunctionRecord::of(function->info());
    if (record.code) record.code->invalidate("%DeoptimizeFunction");
    while (!record.loop_code.empty()) record.loop_code.begin()->second->invalidate("%DeoptimizeFunction");
  }

  void never_optimize(Function* function) override { FunctionRecord::of(function->info()).is_never_optimized = true; }

  Tier current_tier() const override {
    const Frame* interpreted = rt_.top_frame;
    while (interpreted && !interpreted->pc) interpreted = interpreted->caller;
    std::optional<Tier> tier;
    registry_->for_each_frame([&](NativeLink& link, const CodeRegistry::Place& place) {
      if (!tier && (!interpreted || static_cast<const void*>(&link) < interpreted)) tier = place.code->tier;
    });
    return tier.value_or(Tier::Interpreter);
  }

 private:
  bool is_synchronous() const { return options_.eager || options_.predictable; }

  void count_iterations(FunctionInfo* function, LoopSite& site) {
    FunctionRecord& record = FunctionRecord::of(function);
    const uint64_t iterations = int64_t{site.wound_to} - site.countdown;
    site.iterations += iterations;
    site.countdown = site.wound_to = policy_.iterations_between_checks() - 1;
    record.iterations += iterations;
    record.calls = record.calls_of(function);
    record.wound_to = function->countdown;
    if (std::exchange(record.calls_at_last_loop, record.calls) != record.calls) record.iterations_in_one_call = 0;
    record.iterations_in_one_call += iterations;
  }

  // Installs what the thread has finished. True if another compilation can start.
  bool is_ready() {
    if (!worker_.is_idle()) return false;
    if (job_) finish();
    return !is_unavailable_;
  }

  void compile(BuildRequest request, bool is_synchronous) {
    FunctionInfo* function = request.function->info();
    if (function->code->instructions.size() > kMaxBytecodeBytes || function->register_count > kMaxRegisters) {
      FunctionRecord::of(function).is_never_optimized = true;
      rt_.events().report(
          [&] { return event::CompileAbandoned{function->place_of(0), Tier::Llvm, "the function is too large"}; });
      return;
    }
    // The builder recurses as it inlines, and a synchronous back end needs far more.
    constexpr uintptr_t kStackToCompile = 256 << 10;
    if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < rt_.stack_limit + kStackToCompile) return;

    registry_->sweep();
    job_ = std::make_unique<CompileJob>();
    job_->milliseconds = time_in_milliseconds([&] { build(request, *job_); });
    const auto task = [this] { run(*job_); };
    if (options_.predictable) {
      task();
    } else {
      worker_.start(task);
    }
    if (is_synchronous) {
      worker_.wait();
      finish();
    }
  }

  void build(BuildRequest request, CompileJob& job) {
    const gc::NoCollectionScope no_collection(rt_.heap);
    Code& code = *(job.code = std::make_shared<Code>(registry_, deoptimizer_.next_serial()));
    FunctionInfo* function = request.function->info();
    if (request.frame) code.loop_header = loop_header_of(request.frame);
    rt_.events().report([&] {
      return event::CompileStarted{function->place_of(code.loop_header.value_or(0)), code.tier,
                                   request.frame != nullptr};
    });

    request.is_invalidated_return = &registry_->invalidated_return.is_pending;
    Dependencies dependencies;
    code.convention = build_graph(rt_, request, job.graph, dependencies);
    code.constants.assign(dependencies.cells.begin(), dependencies.cells.end());
    code.functions = std::move(dependencies.functions);
    for (const ir::Inlining& inlining : job.graph.inlinings) code.call_sites.push_back(inlining.call);
    for (Assumption* assumption : dependencies.assumptions) {
      assumption->holds() ? assumption->add_dependent(job.code)
                          : code.invalidate("an assumption broke while the graph was built");
    }

    job.graph.engine = engine_addresses(rt_);
    if (options_.stress_deopt)
      job.graph.engine.stress_countdown = reinterpret_cast<uint64_t>(&deoptimizer_.stress_countdown);
    job.passes = ir::full_pipeline();
    std::erase_if(job.passes, [&](const ir::Pass* pass) {
      return !pass->is_required && std::ranges::count(options_.disabled_passes, pass->name) != 0;
    });
    const bool is_shown = options_.passes_filter(function->name());
    job.pipeline = {options_.verify, is_shown ? options_.print_ir : std::nullopt};
    job.prints_llvm = is_shown && options_.print_llvm;
    job.space = &registry_->space();
    job.exit_stub = deoptimizer_.stub();
  }

  // On the compiler thread.
  void run(CompileJob& job) {
    if (!backend_) {
      const auto make = job.exit_stub ? load_from_module("llvm", kMakeBackendSymbol)
                                      : tl::make_unexpected("the system gave no executable memory");
      if (!make) {
        job.error = make.error();
        return;
      }
      backend_.reset(reinterpret_cast<MakeBackend>(*make)());
    }
    job.milliseconds += time_in_milliseconds([&] { job.run(*backend_); });
  }

  void finish() {
    const std::unique_ptr<CompileJob> job = std::move(job_);
    Code& code = *job->code;
    fmt::print("{}", job->printed);
    if (job->is_internal_error)
      fail_check(fmt::format("compiling {}: {}", code.function()->name(), job->error).c_str(), __FILE__, __LINE__);
    if (!backend_) {
      is_unavailable_ = true;
      fmt::print(stderr, "shoal: cannot compile, so everything stays in the interpreter: {}\n", job->error);
      return;
    }
    if (!job->error.empty() || code.state == Code::State::Invalidated) {
      // Wait longer before the next try.
      ++FunctionRecord::of(code.function()).discard_count;
      rt_.events().report([&] {
        return event::CompileAbandoned{code.place(), code.tier,
                                       job->error.empty() ? "an assumption broke meanwhile" : job->error};
      });
      return;
    }
    registry_->install(job->code);
    rt_.events().report([&] {
      return event::Compiled{code.place(),      code.tier,       code.loop_header.has_value(),
                             job->milliseconds, job->node_count, code.machine.size};
    });
    if (options_.print_code && options_.passes_filter(code.function()->name())) print_code(code);
    if (options_.perf) tell_perf(code);
  }

  static void print_code(const Code& code) {
    std::string text = fmt::format("code for {}\n", code.function()->name());
    const auto disassemble = load_from_module("disassembler", kDisassembleSymbol);
    if (disassemble) reinterpret_cast<Disassemble>(*disassemble)({code.machine.entry, code.machine.size}, text);
    fmt::print("{}{}\n", text, disassemble ? "" : disassemble.error());
  }

  // Linux perf looks for the names of generated code in this file.
  static void tell_perf(const Code& code) {
    std::FILE* map = std::fopen(fmt::format("/tmp/perf-{}.map", getpid()).c_str(), "a");
    if (!map) return;
    fmt::print(map, "{:x} {:x} js:{}:{}{}\n", reinterpret_cast<uintptr_t>(code.machine.entry), code.machine.size,
               code.function()->name(), code.place().line, code.loop_header ? " (loop)" : "");
    std::fclose(map);
  }

  Runtime& rt_;
  const Options& options_;
  TieringPolicy policy_;
  std::shared_ptr<CodeRegistry> registry_;
  Deoptimizer deoptimizer_;
  bool is_unavailable_ = false;

  // The worker's while it is busy, but for the constants of the job's code.
  std::unique_ptr<CompileJob> job_;
  std::unique_ptr<Backend> backend_;
  Worker worker_;
};

}  // namespace

std::unique_ptr<Compiler> make_compiler(Runtime& rt) { return std::make_unique<Jit>(rt); }

}  // namespace shoal::jit
