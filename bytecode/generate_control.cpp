// Leaving statements early: break, continue, return and exceptions, and the cleanups that they pass through.
//
// An exit that meets a cleanup jumps to a detour, which is emitted after the protected code. The detour cleans up and
// performs the exit again, from further out.
#include <algorithm>

#include "bytecode/generator.h"

namespace shoal::bytecode {

void Generator::perform(Exit exit) {
  if (!is_reachable()) return;
  const auto stops_it = [&](const Control& control) {
    if (control.kind != Control::Kind::Cleanup) return &control == exit.target;
    return exit.kind != Exit::Kind::Continue || control.continued_loop != exit.target;
  };
  Control* control = controls_;
  while (control != nullptr && !stops_it(*control)) control = control->outer;
  if (control == nullptr) return emit_return();

  for (uint32_t depth = context_depth_; depth > control->context_depth; --depth) emit<op::PopContext>();
  if (control->kind != Control::Kind::Cleanup) {
    return jump(exit.kind == Exit::Kind::Break ? control->break_target : control->continue_target);
  }
  auto detour = std::ranges::find(control->detours, exit, &std::pair<Exit, Label>::first);
  jump(detour != control->detours.end() ? detour->second : control->detours.emplace_back(exit, Label()).second);
}

void Generator::visit(const ast::Break& node) {
  const auto is_target = [&](const Control& control) {
    if (node.label != nullptr) return control.label == node.label;
    return control.kind == Control::Kind::Loop || control.kind == Control::Kind::Switch;
  };
  Control* control = controls_;
  while (!is_target(*control)) control = control->outer;
  perform({Exit::Kind::Break, control});
}

void Generator::visit(const ast::Continue& node) {
  Control* control = controls_;
  while (node.label != nullptr ? control->label != node.label : control->kind != Control::Kind::Loop)
    control = control->outer;
  perform({Exit::Kind::Continue, node.label != nullptr ? control->continued_loop : control});
}

void Generator::visit(const ast::Labelled& node) {
  Control control(this, Control::Kind::Labelled);
  control.label = node.label;
  execute(*node.body);
  bind(control.break_target);
}

// The labels that `continue` may name are on a loop itself, so the first loop to come inside one is its loop.
void Generator::adopt_labels(Control& loop) {
  for (Control* control = loop.outer; control != nullptr && control->kind != Control::Kind::Loop;
       control = control->outer) {
    if (control->kind == Control::Kind::Labelled) control->continued_loop = &loop;
  }
}

void Generator::visit(const ast::Return& node) {
  node.value != nullptr ? load(*node.value) : emit<op::LdaUndefined>();
  set_position(node.position);
  if (node.value != nullptr && header_.is_async && header_.is_generator) await();
  perform({Exit::Kind::Return});
}

void Generator::visit(const ast::Throw& node) {
  load(*node.value);
  set_position(node.position);
  emit<op::Throw>();
}

Offset Generator::open_loop(bool suspends) {
  const Offset header = begin_loop();
  if (suspends) {
    load(resume_point_);
    resume_levels_.push_back({emit_switch(resume_point_count_), header});
  }
  return header;
}

void Generator::close_loop(bool suspends, Offset header) {
  if (suspends) resume_levels_.pop_back();
  jump_back(header);
}

void Generator::in_loop(bool suspends, Body body) {
  const Offset header = open_loop(suspends);
  body();
  close_loop(suspends, header);
}

Register Generator::save_context() {
  const Register context = new_register();
  move(Register::Context, context);
  return context;
}

// What follows handles the exceptions of [begin, end). If that is empty, what follows is dropped.
void Generator::bind_handler(Offset begin, Offset end, Register context) {
  if (begin == end) return;
  code_.handlers.push_back({begin, end, bind_entry()});
  move(context, Register::Context);
}

void Generator::try_catch(Body body, Body handler) {
  const Temporaries temporaries(this);
  const Register context = save_context();
  const Offset begin = offset();
  body();
  const Offset end = offset();
  Label done;
  jump(done);
  bind_handler(begin, end, context);
  handler();
  bind(done);
}

// There is one copy of the finalizer. Each way into it leaves a number that says how to go on afterwards.
void Generator::try_finally(Body body, Body finalizer) {
  const Temporaries temporaries(this);
  const Register continuation = new_register();
  const Register pending = new_register();
  const Register context = save_context();
  Control cleanup(this, Control::Kind::Cleanup);
  const Offset begin = offset();
  body();
  const Offset end = offset();
  cleanup.leave();

  Label run_finalizer;
  const auto enter_finalizer = [&](double number) {
    store(pending);
    load_number(number);
    jump(run_finalizer);
  };
  const bool ends_normally = is_reachable();
  emit<op::LdaUndefined>();
  enter_finalizer(0);
  int32_t next_number = ends_normally ? 1 : 0;
  for (auto& [exit, label] : cleanup.detours) {
    bind(label);
    if (exit.kind != Exit::Kind::Return) emit<op::LdaUndefined>();
    enter_finalizer(next_number++);
  }
  bind_handler(begin, end, context);
  enter_finalizer(-1);

  bind(run_finalizer);
  store(continuation);
  finalizer();
  if (!is_reachable()) return;
  load(continuation);
  const uint32_t table = emit_switch(0);
  load(pending);
  emit<op::ReThrow>();
  std::vector<Offset> targets;
  for (const auto& [exit, label] : cleanup.detours) {
    targets.push_back(bind_entry());
    if (exit.kind == Exit::Kind::Return) load(pending);
    perform(exit);
  }
  if (ends_normally) targets.insert(targets.begin(), bind_entry());
  code_.jump_tables[table].targets = std::move(targets);
}

void Generator::visit(const ast::Try& node) {
  reset_completion();
  const auto run_catch = [&] {
    const Register exception = save();
    reset_completion();
    in_scope(node.catch_scope, [&] {
      if (node.catch_parameter != nullptr)
        bind_target(*node.catch_parameter, nullptr, Store::Initialize, [&] { load(exception); });
      execute(*node.catch_body);
    });
  };
  const auto run_body = [&] { execute(*node.body); };
  const auto run_protected = [&] { node.catch_body != nullptr ? try_catch(run_body, run_catch) : run_body(); };
  if (node.finally_body == nullptr) return run_protected();

  try_finally(run_protected, [&] {
    // A finally block that ends normally adds nothing to the completion value.
    const Register kept = new_register();
    if (completion_) move(*completion_, kept);
    reset_completion();
    execute(*node.finally_body);
    if (completion_) move(kept, *completion_);
  });
}

}  // namespace shoal::bytecode
