// Evaluating a graph of modules, with cycles and top-level await (ECMA-262 16.2.1.6.1.3).
#include <algorithm>

#include "runtime/module.h"
#include "runtime/promise.h"
#include "runtime/state.h"

namespace shoal {
namespace {

using Status = Module::Status;

bool has_failed(const Module* module) { return !module->error.is_hole(); }
bool awaits(const Module* module) { return module->description->has_top_level_await; }

void record_failure(Runtime& rt, Module* module, Value error) {
  module->status = Status::Evaluated;
  module->async_order = 0;
  module->error = error;
  rt.heap.write_barrier(module);
}

Result<Value> execute(Runtime& rt, Module* module) {
  return module->body != nullptr ? call(rt, module->body, Value::undefined()) : Value::undefined();
}

// AsyncModuleExecutionRejected
void fail_with_parents(Runtime& rt, Module* failed, Value error) {
  for (std::vector<Module*> pending = {failed}; !pending.empty();) {
    Module* module = pending.back();
    pending.pop_back();
    if (module->status == Status::Evaluated) continue;
    record_failure(rt, module, error);
    if (module->promise != nullptr) module->promise->reject(rt, error);
    pending.insert(pending.end(), module->async_parents.rbegin(), module->async_parents.rend());
  }
}

void record_success(Runtime& rt, Module* module) {
  module->status = Status::Evaluated;
  module->async_order = 0;
  if (module->promise != nullptr) module->promise->resolve(rt, Value::undefined());
}

// GatherAvailableAncestors, in the order in which they are to run.
std::vector<Module*> ready_ancestors(Module* finished) {
  std::vector<Module*> ready;
  for (std::vector<Module*> pending = {finished}; !pending.empty();) {
    const Module* module = pending.back();
    pending.pop_back();
    for (Module* parent : module->async_parents) {
      if (has_failed(parent) || has_failed(parent->cycle_root) || --parent->pending_dependencies != 0) continue;
      ready.push_back(parent);
      if (!awaits(parent)) pending.push_back(parent);
    }
  }
  std::ranges::sort(ready, {}, &Module::async_order);
  return ready;
}

void execute_async(Runtime& rt, Module* module);

// AsyncModuleExecutionFulfilled
Result<void> finish_async(Runtime& rt, Value state, Value result, Value is_rejected) {
  auto* finished = state.as<Module>();
  if (is_rejected.is_true()) fail_with_parents(rt, finished, result);
  if (finished->status == Status::Evaluated) return {};
  record_success(rt, finished);
  for (Module* module : ready_ancestors(finished)) {
    if (module->status == Status::Evaluated) continue;
    if (awaits(module)) {
      execute_async(rt, module);
    } else {
      execute(rt, module) ? record_success(rt, module) : fail_with_parents(rt, module, rt.take_exception());
    }
  }
  gc::keep_alive(finished);
  return {};
}

void execute_async(Runtime& rt, Module* module) {
  if (const Result<Value> promise = execute(rt, module))
    return when_settled(rt, promise->as<Promise>(), finish_async, module);
  rt.enqueue_job(finish_async, module, rt.take_exception(), Value::boolean(true));
}

// InnerModuleEvaluation: a depth-first search that finds each cycle as Tarjan's algorithm does.
Result<void> visit(Runtime& rt, Module* module, std::vector<Module*>& stack, uint32_t& next_index) {
  const auto rethrow_failure = [&](const Module* evaluated) -> Result<void> {
    if (!has_failed(evaluated)) return {};
    rt.exception = evaluated->error;
    return Failure(Thrown{});
  };
  if (module->status >= Status::Evaluating) return rethrow_failure(module);
  TRY(rt.check_stack());
  module->status = Status::Evaluating;
  module->search_index = module->ancestor_index = next_index++;
  stack.push_back(module);
  for (Module* required : module->requested) {
    TRY(visit(rt, required, stack, next_index));
    if (required->status == Status::Evaluating) {
      module->ancestor_index = std::min(module->ancestor_index, required->ancestor_index);
    } else {
      required = required->cycle_root;
      TRY(rethrow_failure(required));
    }
    if (required->async_order == 0) continue;
    ++module->pending_dependencies;
    required->async_parents.push_back(module);
    rt.heap.write_barrier(required);
  }

  if (module->pending_dependencies == 0 && !awaits(module)) {
    TRY(execute(rt, module));
  } else {
    module->async_order = ++rt.state().async_module_count;
    if (module->pending_dependencies == 0) execute_async(rt, module);
  }

  for (bool is_done = module->ancestor_index != module->search_index; !is_done; stack.pop_back()) {
    Module* member = stack.back();
    member->status = member->async_order != 0 ? Status::EvaluatingAsync : Status::Evaluated;
    member->cycle_root = module;
    rt.heap.write_barrier(member);
    is_done = member == module;
  }
  return {};
}

}  // namespace

Promise* evaluate(Runtime& rt, Module* module) {
  if (module->cycle_root != nullptr) module = module->cycle_root;
  if (module->promise != nullptr) return module->promise;
  Promise* promise = module->promise = Promise::make(rt);
  rt.heap.write_barrier(module);

  std::vector<Module*> stack;
  uint32_t next_index = 0;
  if (!visit(rt, module, stack, next_index)) {
    const Value error = rt.take_exception();
    for (Module* member : stack) record_failure(rt, member, error);
    promise->reject(rt, error);
  } else if (module->status == Status::Evaluated) {
    promise->resolve(rt, Value::undefined());
  }
  return promise;
}

}  // namespace shoal
