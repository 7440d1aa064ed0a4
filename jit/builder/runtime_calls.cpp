// Calls of C++ helpers, and what follows every call that may throw.
#include "bytecode/runtime_functions.h"
#include "jit/builder/builder.h"
#include "runtime/errors.h"

namespace shoal::jit {
namespace {

constexpr ir::Access kPendingException{offsetof(Runtime, exception), ir::AliasClass::Engine};

}  // namespace

Node* Builder::argument_list(std::span<Node* const> values) {
  return values.empty() ? a_.int64(0) : a_.add_list(Op::ArgumentList, Rep::Int64, values);
}

Node* Builder::call_helper(Helper helper, std::vector<Node*> arguments, TypeSet result) {
  arguments.insert(arguments.begin(), {heap_.address(helper), heap_.runtime()});
  return finish_call(a_.add_list(Op::Call, Rep::Tagged, arguments), result);
}

Node* Builder::call_repeatable(Helper helper, std::vector<Node*> arguments) {
  arguments.insert(arguments.begin(), {heap_.address(helper), heap_.runtime()});
  Node* result = a_.add_list(Op::Call, Rep::Tagged, arguments);
  forget_unstable_shapes();
  return a_.add_guard(Op::GuardReturned, {result}, {checkpoint(), ExitReason::Thrown});
}

Node* Builder::call_leaf(Helper helper, std::vector<Node*> arguments, ir::Type type, ir::Leaf leaf) {
  arguments.insert(arguments.begin(), {heap_.address(helper), heap_.runtime()});
  return a_.add_list(Op::CallLeaf, Rep::Tagged, arguments, leaf, type);
}

Node* Builder::call_pure(Helper helper, std::vector<Node*> arguments) {
  arguments.insert(arguments.begin(), heap_.address(helper));
  return a_.add_list(Op::CallPure, Rep::Float64, arguments);
}

// The inlining whose handler an exception would go to from here, if that handler is to be compiled.
Builder* Builder::catching_builder() {
  for (Builder* builder = this; builder; builder = builder->caller_) {
    if (builder->code_.find_handler(builder->instruction_.offset()))
      return builder->record_.catches ? builder : nullptr;
  }
  return nullptr;
}

// One test serves for both an exception and invalidation, which makes the call seem to have thrown.
Node* Builder::finish_call(Node* result, TypeSet types) {
  forget_unstable_shapes();
  facts_.checkpoint = nullptr;
  const ir::ExitPlan exit{frame_state(true), ExitReason::Thrown};
  Builder* catcher = catching_builder();
  if (!catcher) return a_.add_guard(Op::GuardReturned, {result}, exit, {}, types);

  Fork returned = fork_unless(a_.add(Op::Equal, {a_.bitcast(result, Rep::Int64), a_.int64(boxing::kThrown)}), 0.01);
  Node* is_invalidated = a_.load(heap_.address(building_.request.is_invalidated_return, "invalidated"),
                                 {0, ir::AliasClass::Engine, ir::MemoryType::Int32});
  a_.guard(a_.add(Op::Equal, {is_invalidated, a_.int32(0)}), exit);
  Node* exception = a_.load(heap_.runtime(), kPendingException, types::kValue);
  a_.store(heap_.runtime(), kPendingException, heap_.constant(Value::hole()));
  Node* accumulator = std::exchange(catcher->acc(), exception);
  catcher->jump_to(catcher->code_.find_handler(catcher->instruction_.offset())->target);
  catcher->acc() = accumulator;
  resume(std::move(returned));
  return a_.narrow(result, types);
}

void Builder::visit(const bytecode::op::CallRuntime& op) {
  using enum bytecode::RuntimeFunction;
  const std::vector<Node*> arguments = values_of(op.arguments);
  const auto in_full = [&] {
    Node* function = a_.address(reinterpret_cast<uint64_t>(code_of(op.function)), name_of(op.function));
    return call_helper(HELPER(helpers::call_runtime),
                       {function, argument_list(arguments), a_.int32(op.arguments.count)}, types::kAny);
  };
  Node* result = op.function == CreateGenerator ? make_generator()
                 : op.function == StartForIn    ? start_for_in(arguments[0], in_full)
                 : op.function == NextForIn     ? next_for_in(arguments[0], in_full)
                 : op.function == LoadInForIn   ? load_in_for_in(arguments, in_full)
                                                : nullptr;
  acc() = result ? result : in_full();
}

void Builder::visit(const bytecode::op::Throw& /*op*/) {
  call_helper(HELPER(throw_value), {acc()});
  a_.exit(plan(ExitReason::Unreached));
}

void Builder::visit(const bytecode::op::ReThrow& /*op*/) {
  a_.store(heap_.runtime(), kPendingException, acc());
  finish_call(a_.tagged(boxing::kThrown));
  a_.exit(plan(ExitReason::Unreached));
}

}  // namespace shoal::jit
