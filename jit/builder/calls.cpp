// Calls: finding the target, then inlining it or calling it as directly as possible.
#include "base/event_log.h"
#include "ir/pipeline.h"
#include "jit/adapters.h"
#include "jit/builder/builder.h"
#include "runtime/errors.h"
#include "runtime/stand_ins.h"

namespace shoal::jit {

namespace op = bytecode::op;

Node* Builder::call_function(const Call& call, const Callee& callee) {
  FunctionInfo* function = callee.function;
  const double frequency = call.count * weight_;
  if (a_.is_reachable() && should_inline(function, frequency)) {
    rt_.events().report([&] { return event::Inlined{function_->place_of(instruction_.offset()), function->name()}; });
    Node* result = Builder(building_, callee, this, frequency).build_inlined(call);
    a_.origin = {inlining_, instruction_.offset()};
    return result;
  }
  if (!function->is_compiled() || !takes_direct_calls(*function->code) ||
      !call.new_target->is_constant(boxing::kUndefined))
    return call_generic(call);
  return call_directly(call, callee);
}

Signature Builder::if_allowed(Signature signature, FunctionInfo* function, std::string_view verb) {
  if (!building_.request.unboxing || signature.is_boxed()) return {};
  ir::RunningPass& pass = a_.graph().pass;
  const ir::PassScope scope(a_.graph(), *building_.request.unboxing);
  if (!pass.wants_remarks && !pass.limit) return signature;
  const std::string what = fmt::format("{} the arguments of {} unboxed", verb, function->name());
  if (!pass.may_rewrite(a_.origin, what)) return {};
  pass.done(a_.origin, "chose to {}", what);
  return signature;
}

Node* Builder::call_directly(const Call& call, const Callee& callee) {
  FunctionInfo* function = callee.function;
  std::vector<Node*> arguments = call.arguments;
  arguments.resize(function->parameter_count, undefined());

  const bool calls_itself =
      building_.convention == Convention::Direct && function == building_.dependencies.functions[0];
  // A recursive call asks too, for the sake of the function's next code.
  const Signature wanted = FunctionRecord::of(function).signature_to_pass(function);
  Signature signature = if_allowed(calls_itself ? building_.signature : wanted, function, "pass");
  const auto will_fit = [&](Node* argument, Rep rep) {
    const TypeSet fitting = rep == Rep::Tagged ? types::kAny : rep == Rep::Int32 ? types::kInt32 : types::kNumber;
    const ir::Type& type = narrowed(argument)->type;
    return type.is(fitting) || (type.may_be(fitting) && may_guess(ExitReason::WrongType));
  };
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!will_fit(arguments[i], signature.reps[i])) signature = {};
  }

  std::vector<Node*> inputs = {callee.node, call.receiver};
  for (size_t i = 0; i < arguments.size(); ++i) {
    Node* argument = arguments[i];
    const Rep rep = signature.reps[i];
    // The callee may box a double, and cannot know where it came from.
    inputs.push_back(rep == Rep::Tagged  ? argument
                     : rep == Rep::Int32 ? to_int32(argument)
                                         : a_.add(Op::CanonicalNaN, {to_double(argument)}));
  }
  if (calls_itself && signature == building_.signature)
    return finish_call(a_.add_list(Op::CallSelf, Rep::Tagged, inputs));
  if (!function->direct_entry) function->direct_entry = direct_to_generic;
  const auto entry = static_cast<int32_t>(signature.is_boxed() ? offsetof(FunctionInfo, direct_entry)
                                                               : offsetof(FunctionInfo, unboxed_entry));
  inputs.insert(inputs.begin(),
                a_.load(heap_.constant(function), {entry, ir::AliasClass::Engine, ir::MemoryType::Int64}));
  return finish_call(a_.add_list(Op::Call, Rep::Tagged, inputs));
}

Node* Builder::call_generic(const Call& call) {
  Node* callee = narrowed(call.callee);
  if (may_guess(ExitReason::WrongType)) {
    callee = expect(callee, types::kCallable);
  } else {
    Fork is_callable = fork_unless(a_.negation(a_.is(callee, types::kCallable)), ir::kUnlikely);
    call_helper(HELPER(throw_not_callable), {callee});
    a_.exit(plan(ExitReason::Unreached));
    resume(std::move(is_callable));
    callee = assume_type(callee, types::kCallable);
  }
  const Callable* constant = heap_.constant_as<Callable>(callee);
  Node* executable =
      constant ? heap_.constant(constant->executable) : a_.load(callee, heap_.executable(), types::kInternal);
  Node* entry = a_.load(executable, {offsetof(Executable, entry), ir::AliasClass::Engine, ir::MemoryType::Int64});
  Node* count = a_.int32(static_cast<int32_t>(call.arguments.size()));
  return finish_call(a_.add(Op::Call, Rep::Tagged,
                            {entry, callee, call.receiver, count, argument_list(call.arguments), call.new_target}));
}

Node* Builder::call_value(Call call, Value target) {
  if (call.new_target->underlying() == call.callee->underlying()) call.new_target = heap_.constant(target);
  call.callee = heap_.constant(target);
  if (auto* function = target.try_as<Function>()) return call_function(call, {call.callee, function->info(), function});
  if (const auto* native = target.try_as<NativeFunction>();
      native && native->executable->realm == function_->realm && may_guess()) {
    if (Node* result = call_known(call, native->known)) return result;
    if (Node* result = call_as_leaf(call)) return result;
  }
  if (const auto* bound = target.try_as<BoundFunction>();
      bound && call.new_target->is_constant(boxing::kUndefined) && !bound->target->is<BoundFunction>()) {
    std::vector<Node*> arguments;
    for (const Value argument : bound->arguments->items()) arguments.push_back(heap_.constant(argument));
    arguments.insert(arguments.end(), call.arguments.begin(), call.arguments.end());
    return this->call({heap_.constant(bound->target), heap_.constant(bound->receiver), arguments, call.new_target,
                       nullptr, call.count});
  }
  return call_generic(call);
}

// A closure that this graph made itself.
std::optional<Callee> Builder::fresh_closure(Node* node) {
  Node* closure = node->underlying();
  if (!closure->is(Op::New) || !closure->type.is(types::kCallable)) return std::nullopt;
  return Callee{closure, heap_.constant_as<FunctionInfo>(a_.load(closure, heap_.executable())), nullptr};
}

// The receiver's shapes come from the guard that the load of the method has just made.
Node* Builder::call_stand_in(const Call& call) {
  Function* stand_in = call.site->target->as<Function>();
  NativeFunction* method = stand_in->info()->stands_in_for;
  if (!may_guess(ExitReason::WrongTarget) || !may_guess(ExitReason::WrongType)) return call_generic(call);
  const std::optional<Facts::Shaped> receiver = known_shapes(call.receiver);
  const auto is_plain = [&](Shape* shape) { return is_plain_array_shape(*function_->realm, shape); };
  if (!receiver || !std::ranges::all_of(receiver->shapes, is_plain) || !rt_.is_intact(Protector::Species))
    return call_generic(call);

  heap_.assume(rt_.protector(Protector::Species));
  expect_value(call.callee, method, ExitReason::WrongTarget);
  Node* callback = expect(call.arguments[0], types::kCallable);
  Node* second =
      call.arguments.size() > 1 ? call.arguments[1] : heap_.constant(function_->realm->intrinsic(Intrinsic::Array));
  return call_value({call.callee, receiver->guarded, {callback, second}, call.new_target, nullptr, call.count},
                    stand_in);
}

Node* Builder::call(const Call& call) {
  if (call.site && call.site->state == CallSite::State::StandIn) return call_stand_in(call);
  if (const std::optional<Value> target = heap_.value_of(call.callee); target && !target->is_hole())
    return call_value(call, *target);
  if (const std::optional<Callee> closure = fresh_closure(call.callee)) return call_function(call, *closure);

  // A polymorphic method load has left a choice among constants. Each gets its own call.
  if (const Node* phi = call.callee->underlying();
      phi->is(Op::Phi) && phi->control()->is(Op::Merge) && phi->input_count() <= PropertySite::kMaxEntries &&
      std::ranges::all_of(phi->inputs(), [&](Node* input) { return heap_.constant_as<Callable>(input) != nullptr; })) {
    Join done;
    Call share = call;
    share.count /= phi->input_count();
    checkpoint();
    for (uint32_t i = 0; i + 1 < phi->input_count(); ++i) {
      Fork others = fork_unless(a_.add(Op::Equal, {call.callee, phi->input(i)}));
      jump(done, {call_value(share, *heap_.value_of(phi->input(i)))});
      resume(std::move(others));
    }
    return finish(done, call_value(share, *heap_.value_of(phi->input(phi->input_count() - 1))));
  }

  const CallSite::State state = call.site && may_guess() ? call.site->state : CallSite::State::Megamorphic;
  if (state == CallSite::State::OneTarget && may_guess(ExitReason::WrongTarget)) {
    expect_value(call.callee, call.site->target, ExitReason::WrongTarget);
    return call_value(call, call.site->target);
  }
  if (call.site && call.site->state == CallSite::State::Megamorphic && building_.request.inlining) {
    const ir::PassScope scope(a_.graph(), *building_.request.inlining);
    a_.graph().pass.missed(a_.origin, "did not inline the call: it has had too many targets");
  }
  if (state == CallSite::State::Uninitialized || state == CallSite::State::Megamorphic) return call_generic(call);
  std::vector<Function*> samples;
  if (call.site->target && call.site->target->is<Function>()) samples.push_back(call.site->target->as<Function>());
  if (building_.request.tier == Tier::Llvm)
    std::ranges::copy_if(call.site->several, std::back_inserter(samples), std::identity());
  return samples.empty() ? call_generic(call) : call_one_of(call, samples);
}

// Tests for the code of each sample in turn. A polymorphic site may not have seen all of its targets, so while it is
// young, and after one failure, it gets a call for the rest.
Node* Builder::call_one_of(Call call, std::span<Function* const> samples) {
  const bool expects_others =
      call.site->state == CallSite::State::Polymorphic || (!call.site->target && !may_guess(ExitReason::WrongTarget));
  Node* callable = expect(call.callee, types::kCallable, ExitReason::WrongTarget);
  Node* executable = a_.load(callable, heap_.executable(), types::kInternal);
  call.count /= samples.size();
  checkpoint();
  Join done;
  for (Function* sample : samples) {
    Node* has_same_code = a_.add(Op::Equal, {executable, heap_.constant(sample->info())});
    if (sample == samples.back() && !expects_others) {
      Node* checked = a_.add_guard(Op::GuardThat, {callable, has_same_code}, plan(ExitReason::WrongTarget));
      return finish(done, call_function(call, {checked, sample->info(), sample}));
    }
    Fork others = fork_unless(has_same_code);
    jump(done, {call_function(call, {a_.narrow(callable), sample->info(), sample})});
    resume(std::move(others));
  }
  return finish(done, call_generic(call));
}

void Builder::visit_call(Register callee, Node* receiver, bytecode::RegisterRange arguments, Node* new_target,
                         CallSite& site) {
  if (!exit_if_unreached(site.count != 0))
    acc() = call({reg(callee), receiver, values_of(arguments), new_target, &site, site.count});
}

void Builder::visit(const op::CallProperty& op) {
  visit_call(op.callee, reg(op.receiver), op.arguments, undefined(), site<CallSite>(op.site));
}
void Builder::visit(const op::CallUndefinedReceiver& op) {
  visit_call(op.callee, undefined(), op.arguments, undefined(), site<CallSite>(op.site));
}
void Builder::visit(const op::Construct& op) {
  visit_call(op.callee, reg(op.receiver), op.arguments, assume_type(reg(op.new_target), types::kCallable),
             site<CallSite>(op.site));
}

}  // namespace shoal::jit
