// Moves functions from tier to tier, as the policy says.
//
// The interpreter and baseline code count down in the function and in each loop's site, and call the Compiler when one
// runs out. Quick code counts in its own Code and polls with a leaf call. Building a graph can break assumptions, which
// a leaf call must not, so when it is time for LLVM the quick code exits, and the interpreter makes the request.
#include "jit/jit.h"

#include "interpreter/interpreter.h"
#include "jit/code_listing.h"
#include "jit/evictor.h"
#include "jit/optimizer.h"
#include "jit/request_queue.h"
#include "jit/tiering_policy.h"

namespace shoal::jit {
namespace {

// Each keeps dead frames on the stack until its function returns.
constexpr uint32_t kMaxNestedLoopExits = 128;

class Jit final : public Compiler {
 public:
  explicit Jit(Runtime& rt)
      : rt_(rt),
        policy_(rt.options),
        registry_(std::make_shared<CodeRegistry>(rt)),
        evictor_(rt, *registry_),
        deoptimizer_(rt, *registry_),
        optimizer_(rt, registry_, deoptimizer_) {
    if (!rt.options.uses(Tier::Interpreter)) rt.interpreter_entry = enter_through_baseline;
    rt.heap.set_code_measure([registry = registry_.get()] { return registry->used_bytes(); });
    rt.heap.add_roots([this](gc::Visitor& visitor) {
      optimizer_.trace(visitor);
      const Code* last = nullptr;
      registry_->for_each_frame([&](NativeLink& /*link*/, const CodeRegistry::Place& place) {
        if (std::exchange(last, place.code) != place.code) place.code->trace(visitor);
      });
    });
  }

  ~Jit() override { registry_->clear(); }

  void function_is_warm(Function* closure) override {
    FunctionInfo* function = closure->info();
    FunctionRecord& record = FunctionRecord::of(function);
    record.count_calls(function);
    promote_function(closure);
    const std::optional<Tier> next = policy_.tier_above(record.profiling_tier());
    record.wind(function, next ? policy_.calls_between_checks(*next) : INT32_MAX);
  }

  LoopEntry loop_is_warm(InterpreterFrame* frame) override {
    FunctionInfo* function = frame->function()->info();
    FunctionRecord& record = FunctionRecord::of(function);
    auto& site = function->feedback_at<LoopSite>(reinterpret_cast<const bytecode::op::JumpLoop*>(frame->pc)->site);
    record.count_calls(function);
    record.count_iterations(int64_t{site.wound_to} - site.countdown);
    site.iterations += int64_t{site.wound_to} - site.countdown;

    const bytecode::Offset header = loop_header_of(frame);
    const bool may_enter = deoptimizer_.nested_loop_exits() < kMaxNestedLoopExits;
    if (may_enter) promote_loop(frame, header);
    if (!record.loop_code.contains(header)) promote_function(frame->function());
    const std::optional<Tier> next = policy_.tier_above(record.profiling_tier());
    site.countdown = site.wound_to = (next ? policy_.iterations_between_checks(*next) : INT32_MAX) - 1;

    const auto entry = record.loop_code.find(header);
    if (entry == record.loop_code.end() || !may_enter) {
      if (!record.baseline || runs_baseline_code(frame)) return nullptr;
      rt_.events().report([&] { return event::EnteredLoop{function->place_of(header), Tier::Baseline}; });
      return record.baseline->loop_entry(header);
    }
    rt_.events().report([&] { return event::EnteredLoop{entry->second->place(), entry->second->tier}; });
    return reinterpret_cast<LoopEntry>(const_cast<uint8_t*>(entry->second->machine.entry));
  }

  std::vector<FrameSummary> frames_at(const void* return_address) const override {
    const CodeRegistry::Place place = registry_->find(return_address);
    const CallReturn* call = place.code ? place.code->call_at(place.return_address) : nullptr;
    return call ? place.code->frames_at(place.code->exits.calls[call->call]) : std::vector<FrameSummary>();
  }

  void optimize_on_next_call(Function* closure) override {
    if (closure->info()->is_compiled())
      force({.function = closure}, [&] { return FunctionRecord::of(closure->info()).tier(); });
  }

  void optimize_running_loop(FunctionInfo* function) override {
    FunctionRecord::of(function).wants_loop_entry = true;
    expire_loops(function);
  }

  void deoptimize(Function* function) override {
    const FunctionRecord& record = FunctionRecord::of(function->info());
    if (record.code) record.code->invalidate("%DeoptimizeFunction");
    while (!record.loop_code.empty()) record.loop_code.begin()->second->invalidate("%DeoptimizeFunction");
  }

  void never_optimize(Function* function) override { FunctionRecord::of(function->info()).is_never_optimized = true; }

  Tier current_tier() const override {
    Frame* interpreted = rt_.top_frame;
    while (interpreted && !interpreted->pc) interpreted = interpreted->caller;
    std::optional<Tier> tier;
    registry_->for_each_frame([&](NativeLink& link, const CodeRegistry::Place& place) {
      if (!tier && (!interpreted || static_cast<const void*>(&link) < interpreted)) tier = place.code->tier;
    });
    if (tier) return *tier;
    return interpreted && runs_baseline_code(static_cast<InterpreterFrame*>(interpreted)) ? Tier::Baseline
                                                                                          : Tier::Interpreter;
  }

 private:
  // Stands in for the interpreter's entry when that tier is not in use.
  static Value enter_through_baseline(Callable* callee, Value receiver, uint32_t count, const Value* arguments,
                                      Value new_target) {
    FunctionInfo* function = callee->as<Function>()->info();
    static_cast<Jit*>(function->runtime->compiler)->compile_to_baseline(function);
    const FunctionRecord& record = FunctionRecord::of(function);
    return (record.baseline ? record.baseline->entry : interpreter::enter)(callee, receiver, count, arguments,
                                                                           new_target);
  }

  // For the innermost frame that is not native or optimized.
  [[gnu::noinline]] static bool runs_baseline_code(InterpreterFrame* frame) {
    const FunctionRecord& record = FunctionRecord::of(frame->function()->info());
    if (!record.baseline) return false;
    for (auto* link = static_cast<NativeLink*>(__builtin_frame_address(0)); static_cast<void*>(link) < frame;
         link = link->caller) {
      if (record.baseline->contains(link->return_address)) return true;
    }
    return false;
  }

  void compile_to_baseline(FunctionInfo* function) {
    FunctionRecord& record = FunctionRecord::of(function);
    if (record.has_tried_baseline) return;
    evictor_.make_room_for(function);
    record.has_tried_baseline = true;
    const Stopwatch stopwatch;
    record.baseline = compile_baseline(rt_, function, registry_->space());
    if (!record.baseline) {
      rt_.events().report(
          [&] { return event::CompileAbandoned{function->place_of(0), Tier::Baseline, "there is no room for it"}; });
      return;
    }
    const double milliseconds = stopwatch.milliseconds();
    record.connect(function);
    announce_code(
        rt_,
        [&] {
          return event::Compiled{function->place_of(0), Tier::Baseline, false, milliseconds, 0, record.baseline->size};
        },
        record.baseline->block->start());
    rt_.events().report([&] {
      return event::CodeMapped{
          0, {record.baseline->block->start(), record.baseline->size}, record.baseline->ranges, {}};
    });
  }

  void compile(BuildRequest request, bool waits = false) {
    if (policy_.tier_above(request.tier)) request.poll = cold_entry<poll>();
    if (request.tier == Tier::Llvm) llvm_requests_.serve_first();
    evictor_.make_room_for(request.function->info());
    optimizer_.compile(request, waits || rt_.options.eager || rt_.options.predictable);
  }

  // For a function that the policy wants in the tier.
  bool is_its_turn(FunctionInfo* function, Tier tier) {
    return (tier != Tier::Llvm ||
            llvm_requests_.ask(function, policy_.urgency(function, FunctionRecord::of(function)))) &&
           optimizer_.can_compile(function, tier);
  }

  // For the test hooks: straight to the highest tier.
  void force(BuildRequest request, const std::function<Tier()>& current) {
    request.tier = rt_.options.uses(Tier::Llvm) ? Tier::Llvm : Tier::Quick;
    optimizer_.wait_for_all();
    const bool is_allowed =
        rt_.options.uses(request.tier) && !FunctionRecord::of(request.function->info()).is_never_optimized;
    if (is_allowed && optimizer_.can_compile(request.function->info(), request.tier) && current() < request.tier)
      compile(request, true);
  }

  void promote_function(Function* closure) {
    const FunctionRecord& record = FunctionRecord::of(closure->info());
    optimizer_.install_finished();
    const std::optional<Tier> saved = policy_.tier_by_saved_feedback(closure->info(), record);
    const std::optional<Tier> next = saved ? saved : policy_.tier_above(record.tier());
    if (!next || (!saved && !policy_.wants_function(closure->info(), record, *next))) return;
    if (*next == Tier::Baseline) return compile_to_baseline(closure->info());
    if (saved ? optimizer_.can_compile(closure->info(), *next) : is_its_turn(closure->info(), *next))
      compile({.function = closure, .tier = *next});
  }

  void promote_loop(InterpreterFrame* frame, bytecode::Offset header) {
    FunctionInfo* function = frame->function()->info();
    FunctionRecord& record = FunctionRecord::of(function);
    optimizer_.install_finished();
    if (std::exchange(record.wants_loop_entry, false))
      force({.function = frame->function(), .frame = frame}, [&] { return record.tier_of_loop(header); });
    // A loop that has just left quick code gets both: LLVM's to come, and quick code to wait in.
    for (std::optional<Tier> next = policy_.tier_above(record.tier_of_loop(header)); next;
         next = policy_.tier_above(*next)) {
      if (*next == Tier::Baseline || !policy_.wants_loop(function, record, *next) || !is_its_turn(function, *next))
        continue;
      compile({.function = frame->function(), .frame = frame, .tier = *next}, *next == Tier::Quick);
      if (*next == Tier::Llvm) record.heat.iterations_in_one_call = 0;
    }
  }

  // See BuildRequest::poll.
  static Value poll(Runtime& rt, HeatCounters& counters, uint32_t header, LoopSite* site) {
    auto& self = static_cast<Jit&>(*rt.compiler);
    self.optimizer_.install_finished();
    return Value::boolean(site ? self.poll_loop(counters, header, *site) : self.poll_entry(counters));
  }

  bool poll_entry(HeatCounters& counters) {
    FunctionInfo* function = counters.code->function();
    FunctionRecord& record = FunctionRecord::of(function);
    record.heat.calls += int64_t{counters.calls_wound_to} - counters.calls;
    record.heat.iterations_in_one_call = 0;
    counters.calls = counters.calls_wound_to = policy_.calls_between_checks(Tier::Llvm) - 1;
    return record.tier() == Tier::Quick && policy_.wants_function(function, record, Tier::Llvm) &&
           is_its_turn(function, Tier::Llvm);
  }

  bool poll_loop(HeatCounters& counters, uint32_t header, LoopSite& site) {
    FunctionInfo* function = counters.code->function();
    FunctionRecord& record = FunctionRecord::of(function);
    const int32_t interval = policy_.iterations_between_checks(Tier::Llvm);
    const int64_t overrun = -1 - int64_t{std::exchange(counters.iterations, interval - 1)};
    record.count_calls(function);
    record.count_iterations(interval + overrun);
    // Hear of the next call, which shows that this one has ended.
    counters.calls_wound_to -= std::exchange(counters.calls, 0);

    if (deoptimizer_.nested_loop_exits() + 1 >= kMaxNestedLoopExits) return false;
    const bool leaves = record.tier_of_loop(header) == Tier::Llvm ||
                        (policy_.wants_loop(function, record, Tier::Llvm) && is_its_turn(function, Tier::Llvm));
    if (leaves) expire(site);
    return leaves;
  }

  Runtime& rt_;
  TieringPolicy policy_;
  std::shared_ptr<CodeRegistry> registry_;
  Evictor evictor_;
  Deoptimizer deoptimizer_;
  RequestQueue llvm_requests_;
  Optimizer optimizer_;
};

}  // namespace

std::unique_ptr<Compiler> make_compiler(Runtime& rt) { return std::make_unique<Jit>(rt); }

}  // namespace shoal::jit
