// The three ways into a function's body: a call, a running loop, and inlining.
#include "ir/dead_paths.h"
#include "jit/builder/builder.h"
#include "runtime/errors.h"

namespace shoal::jit {
namespace {

// After this many discards, stop betting that code which has not run never will, or that a hoisted guard will pass.
constexpr uint32_t kMaxPrunedCompiles = 8;
constexpr uint32_t kMaxHoistingFailures = 2;

}  // namespace

bytecode::Offset loop_header_of(InterpreterFrame* frame) {
  return frame->pc - frame->function()->info()->instructions +
         reinterpret_cast<const bytecode::op::JumpLoop*>(frame->pc)->target;
}

Convention build_graph(Runtime& rt, const BuildRequest& request, ir::Graph& graph, Dependencies& dependencies) {
  Building building(rt, request, graph, dependencies);
  FunctionInfo* function = request.function->info();
  const FunctionRecord& record = FunctionRecord::of(function);
  building.prunes = record.discard_count < kMaxPrunedCompiles;
  graph.is_cautious = record.hoisting_failures >= kMaxHoistingFailures;
  building.a.set_control(graph.start());

  Builder builder(building, {nullptr, function, request.function}, nullptr, 1);
  // So that --opt-bisect also finds the function where the fault is in no pass. No request comes once it refuses.
  graph.pass.may_rewrite(ir::Origin(), "compile the function");
  request.frame ? builder.build_from_loop() : builder.build_function();
  ir::remove_dead_paths(graph);
  return building.convention;
}

Builder::Builder(Building& building, const Callee& callee, Builder* caller, double frequency)
    : building_(building),
      rt_(building.rt),
      a_(building.a),
      heap_(building.heap),
      facts_(building.facts),
      caller_(caller),
      callee_(callee),
      function_(callee.function),
      code_(*function_->code),
      record_(FunctionRecord::of(function_)),
      analysis_(building.analyses.try_emplace(function_, code_).first->second),
      inlining_(building.dependencies.functions.size()),
      weight_(frequency / static_cast<double>(std::max<uint64_t>(record_.calls_of(function_), 1))),
      instruction_(code_.instructions, 0) {
  building.dependencies.functions.push_back(function_);
  building.dependencies.cells.insert(function_);
  a_.graph().inlinings.push_back({function_->name(), a_.origin});
  a_.origin = {inlining_, 0};
  registers_.assign(code_.register_count + 1, undefined());
}

void Builder::set_up_frame(Node* receiver, Node* new_target, std::span<Node* const> arguments) {
  Function* closure = heap_.constant_as<Function>(callee_.node);
  reg(Register::Callee) = callee_.node;
  reg(Register::NewTarget) = new_target;
  reg(Register::Context) = closure ? heap_.constant(closure->context)
                                   : know_context(a_.load(callee_.node, heap_.closure_context(), types::kInternal),
                                                  callee_.sample ? callee_.sample->context : nullptr);
  reg(Register::This) = receiver;
  for (uint32_t i = 0; i < code_.parameter_count && i < arguments.size(); ++i)
    reg(bytecode::parameter(i)) = arguments[i];
}

void Builder::make_argument_objects(Node* list, Node* count) {
  if (code_.arguments_register) {
    reg(*code_.arguments_register) =
        call_leaf(HELPER(helpers::arguments_object), {callee_.node, list, count}, types::kPlainObject);
  }
  if (code_.rest_register) {
    Node* skipped = a_.int32(static_cast<int32_t>(code_.parameter_count));
    reg(*code_.rest_register) = call_leaf(HELPER(helpers::rest_array), {list, count, skipped}, types::kPlainObject);
  }
}

// There is no frame yet to deoptimize to. The `remove-stack-check` pass takes this out of a function that calls
// nothing.
void Builder::check_stack() {
  Node* limit =
      a_.load(heap_.runtime(), {offsetof(Runtime, stack_limit), ir::AliasClass::Engine, ir::MemoryType::Int64});
  Fork enough = fork_unless(a_.add(Op::Below, {a_.add(Op::StackPointer, {}), limit}), ir::kUnlikely);
  a_.return_value(call_leaf(COLD_HELPER(throw_stack_overflow), {}, {}, {.is_cold = true}));
  resume(std::move(enough));
}

void Builder::count_heat(LoopSite* site) {
  const BuildRequest& request = building_.request;
  if (!request.counters) return;
  Node* counters = heap_.address(request.counters, "heat");
  const ir::Access counter{
      static_cast<int32_t>(site ? offsetof(HeatCounters, iterations) : offsetof(HeatCounters, calls)),
      ir::AliasClass::Engine, ir::MemoryType::Int32};
  Node* left = a_.add(Op::Sub, {a_.load(counters, counter), a_.int32(1)});
  a_.store(counters, counter, left);

  // An inlined loop inside another loop only counts. That one is the better place to leave from, so it polls.
  for (const Builder* outer = caller_; outer; outer = outer->caller_) {
    if (!outer->open_loops_.empty()) return;
  }
  ir::Label done;
  a_.jump_unless(a_.add(Op::Less, {left, a_.int32(0)}), done, {}, ir::kLikely);
  const uint32_t header = caller_ ? HeatCounters::kInlined : site ? open_loops_.back().loop->header : 0;
  Node* leaves = call_leaf({"poll", request.poll},
                           {counters, a_.int32(static_cast<int32_t>(header)), site ? address_of(site) : a_.int64(0)},
                           types::kBoolean, {.is_cold = true, .may_collect = false});
  a_.guard(a_.negation(a_.add(Op::UnboxBool, {leaves})), {frame_state(false), ExitReason::Hot});
  a_.join(done);
}

void Builder::build_function() {
  std::vector<Rep>& parameters = a_.graph().parameters;
  const auto next_parameter = [&](Rep rep, ir::Type type = {}) {
    parameters.push_back(rep);
    return a_.add(Op::Parameter, rep, {}, parameters.size() - 1, type);
  };
  callee_.node = next_parameter(Rep::Tagged, types::kCallable);
  Node* receiver =
      next_parameter(Rep::Tagged, function_->is_derived_constructor() ? types::kValue | types::kHole : types::kValue);

  std::vector<Node*> arguments;
  if (takes_direct_calls(code_) && !analysis_.live_before(0).contains(index_of(Register::NewTarget))) {
    building_.convention = Convention::Direct;
    building_.signature = if_allowed(record_.signature_to_take(), function_, "take");
    for (const Rep rep : building_.signature.reps | std::views::take(code_.parameter_count)) {
      arguments.push_back(rep == Rep::Tagged
                              ? next_parameter(rep, types::kValue)
                              : a_.add(rep == Rep::Int32 ? Op::BoxInt32 : Op::BoxNumber, {next_parameter(rep)}));
    }
    check_stack();
    set_up_frame(receiver, undefined(), arguments);
  } else {
    Node* count = next_parameter(Rep::Int32, ir::Range::length());
    Node* list = next_parameter(Rep::Int64);
    Node* new_target = next_parameter(Rep::Tagged, types::kUndefined | types::kObject);
    check_stack();
    for (uint32_t i = 0; i < code_.parameter_count; ++i) {
      const auto load = [&] {
        return a_.load(a_.narrow(list), heap_.field("arguments", i * sizeof(Value)), types::kValue);
      };
      arguments.push_back(choose(
          a_.add(Op::Less, {a_.int32(static_cast<int32_t>(i)), count}), load, [&] { return undefined(); }, 0.95));
    }
    set_up_frame(receiver, new_target, arguments);
    make_argument_objects(list, count);
  }
  count_heat(nullptr);
  build_from(0);
}

void Builder::build_from_loop() {
  InterpreterFrame* frame = building_.request.frame;
  const Offset header = loop_header_of(frame);
  building_.convention = Convention::Loop;
  a_.graph().parameters = {Rep::Int64};
  // What counts is how often a site runs for each iteration of this loop.
  const LoopSite& loop = site<LoopSite>(reinterpret_cast<const bytecode::op::JumpLoop*>(frame->pc)->site);
  weight_ = std::min(weight_, 1 / static_cast<double>(loop.iterations + 1));

  Node* base = a_.add(Op::Parameter, Rep::Int64, {}, 0);
  const BitSet live = analysis_.live_before(header);
  for (uint32_t i = 0; i < code_.register_count; ++i) {
    if (!live.contains(i)) continue;
    registers_[i] = a_.load(base, heap_.field("frame", sizeof(InterpreterFrame) + i * sizeof(Value)));
  }
  callee_.node = reg(Register::Callee);
  if (live.contains(index_of(Register::Context)))
    reg(Register::Context) = know_context(reg(Register::Context), frame->context());
  build_from(header);
}

Node* Builder::build_inlined(const Call& call) {
  // Nothing can exit from the callee until its frame is complete.
  const bool keeps_arguments = code_.arguments_register || code_.rest_register;
  if (keeps_arguments) caller_->checkpoint();
  caller_state_ = caller_->frame_state(true);
  set_up_frame(call.receiver, call.new_target, call.arguments);
  if (keeps_arguments && callee_.sample && call.arguments.size() <= kMaxInlineElements) {
    if (code_.arguments_register) reg(*code_.arguments_register) = allocate_arguments(call.arguments);
    const auto first = call.arguments.begin() + std::min<ptrdiff_t>(code_.parameter_count, std::ssize(call.arguments));
    if (code_.rest_register)
      reg(*code_.rest_register) = allocate_array(ElementsKind::PackedValues, 0, {first, call.arguments.end()});
  } else if (keeps_arguments) {
    make_argument_objects(argument_list(call.arguments), a_.int32(static_cast<int32_t>(call.arguments.size())));
  }
  Node* checkpoint_before = facts_.checkpoint;
  build_from(0);
  const std::vector<Node*> result = bind(returns_);
  // A checkpoint inside the callee would still be right, but would keep its registers alive.
  if (facts_.checkpoint != checkpoint_before) facts_.checkpoint = nullptr;
  return result.empty() ? undefined() : result[0];
}

}  // namespace shoal::jit
