// The iterator protocol, for-of and for-in.
//
// Each step has two paths: an array whose iteration nobody has changed is walked by index, and all else goes through
// its iterator. The optimizer keeps only the path that has run.
#include "bytecode/generator.h"

namespace shoal::bytecode {

// The iterable is in the accumulator.
Generator::Iteration Generator::open_iteration(bool is_async, bool allows_index) {
  const Iteration iteration{save(), new_register(), new_register(), is_async};
  Label done;
  if (is_async) {
    call_runtime(RuntimeFunction::GetAsyncIterator, {iteration.object});
    store(iteration.object);
  } else {
    Label needs_iterator;
    Label is_not_iterable;
    Label has_method;
    if (allows_index) {
      emit<op::TestArrayIterable>(iteration.object);
      jump(Opcode::JumpIfFalse, needs_iterator);
      emit<op::LdaUndefined>();
      store(iteration.next);
      load_number(0);
      jump(done);
      bind(needs_iterator);
    }
    load(iteration.object);
    jump(Opcode::JumpIfNullish, is_not_iterable);
    emit<op::LdaConstant>(add_constant(IteratorSymbol{}));
    emit<op::LdaKeyedProperty>(iteration.object);
    store(iteration.next);
    emit<op::TestTypeOf>(TypeName::Function);
    jump(Opcode::JumpIfTrue, has_method);
    bind(is_not_iterable);
    throw_with(RuntimeFunction::ThrowTypeError, {u"{} is not iterable", iteration.object});
    bind(has_method);
    emit<op::CallProperty>(iteration.next, iteration.object, RegisterRange{});
    store(iteration.object);
    check_is_object(u"Result of the Symbol.iterator method is not an object: {}");
  }
  emit<op::LdaNamedProperty>(iteration.object, string_constant(u"next"));
  store(iteration.next);
  emit<op::LdaUndefined>();
  bind(done);
  store(iteration.index);
  return iteration;
}

void Generator::check_is_object(Text message) {
  Label is_object;
  jump(Opcode::JumpIfObject, is_object);
  throw_with(RuntimeFunction::ThrowTypeError, {message, kAccumulator});
  bind(is_object);
}

// Puts the next value in a register, or jumps to done. A pattern steps inside the range that closes the iterator, and
// may step again after the end; with is_in_pattern the index says when neither must happen.
void Generator::step(const Iteration& iteration, Register value, Label& done, bool needs_value, bool is_in_pattern) {
  Label has_iterator;
  Label has_value;
  if (!iteration.is_async) {
    load(iteration.index);
    jump(is_in_pattern ? Opcode::JumpIfNullish : Opcode::JumpIfUndefined, has_iterator);
    emit<op::LdaIterationLength>(iteration.object);
    emit<op::TestLessThan>(iteration.index);
    jump(Opcode::JumpIfFalse, done);
    load(iteration.index);
    emit<op::LdaKeyedProperty>(iteration.object);
    store(value);
    load(iteration.index);
    emit<op::Inc>();
    store(iteration.index);
    jump(has_value);
    bind(has_iterator);
  }
  if (is_in_pattern) {
    jump(Opcode::JumpIfNull, done);
    emit<op::LdaNull>();
    store(iteration.index);
  }
  emit<op::CallProperty>(iteration.next, iteration.object, RegisterRange{});
  if (iteration.is_async) await();
  check_iterator_result();
  store(value);
  emit<op::LdaNamedProperty>(value, string_constant(u"done"));
  jump(Opcode::JumpIfToBooleanTrue, done);
  if (needs_value) {
    emit<op::LdaNamedProperty>(value, string_constant(u"value"));
    store(value);
  }
  if (is_in_pattern) {
    emit<op::LdaUndefined>();
    store(iteration.index);
  }
  bind(has_value);
}

void Generator::close(const Iteration& iteration) {
  if (iteration.is_async) return close_async(iteration, true);
  Label done;
  load(iteration.index);
  jump(Opcode::JumpIfNotUndefined, done);
  call_runtime(RuntimeFunction::CloseIterator, {iteration.object});
  bind(done);
}

void Generator::close_async(const Iteration& iteration, bool checks_result) {
  const Temporaries temporaries(this);
  Label done;
  emit<op::LdaNamedProperty>(iteration.object, string_constant(u"return"));
  jump(Opcode::JumpIfNullish, done);
  emit<op::CallProperty>(save(), iteration.object, RegisterRange{});
  await();
  if (checks_result) check_iterator_result();
  bind(done);
}

// Closes the iterator if an exception or an exit leaves body. The code of after_body is only for its normal end.
void Generator::closing_on_exit(const Iteration& iteration, Register context, Body body, Body after_body) {
  const Temporaries temporaries(this);
  Control cleanup(this, Control::Kind::Cleanup);
  const Offset begin = offset();
  body();
  const Offset end = offset();
  cleanup.leave();
  after_body();
  Label done;
  jump(done);

  const Register pending = new_register();
  for (auto& [exit, label] : cleanup.detours) {
    bind(label);
    if (exit.kind == Exit::Kind::Return) store(pending);
    close(iteration);
    if (exit.kind == Exit::Kind::Return) load(pending);
    perform(exit);
  }

  bind_handler(begin, end, context);
  store(pending);
  if (iteration.is_async) {
    try_catch([&] { close_async(iteration, false); }, [] {});
  } else {
    Label needs_no_closing;
    load(iteration.index);
    jump(Opcode::JumpIfNotUndefined, needs_no_closing);
    call_runtime(RuntimeFunction::CloseIteratorAfterThrow, {iteration.object, pending});
    bind(needs_no_closing);
  }
  load(pending);
  emit<op::ReThrow>();
  bind(done);
}

void Generator::visit(const ast::ForEach& node) {
  reset_completion();
  if (const auto* declaration = node.target->as_if<ast::Declaration>();
      declaration != nullptr && declaration->bindings[0]->initializer != nullptr) {
    in_context(node.scope, [&] { visit(*declaration); });
  }
  in_context(node.scope, [&] { load(*node.subject); });
  set_position(node.subject->position);
  node.each_kind == ast::ForEachKind::In ? generate_for_in(node) : generate_for_of(node);
}

void Generator::generate_for_in(const ast::ForEach& node) {
  Control loop(this, Control::Kind::Loop);
  adopt_labels(loop);
  jump(Opcode::JumpIfNullish, loop.break_target);
  call_runtime(RuntimeFunction::StartForIn, {kAccumulator});
  const Register state = save();
  const auto* declaration = node.target->as_if<ast::Declaration>();
  const auto* key = (declaration != nullptr ? declaration->bindings[0]->target : node.target)->as_if<ast::Identifier>();
  const auto* object = node.subject->as_if<ast::Identifier>();
  const std::optional<ForIn> outer = for_in_;
  if (key != nullptr && object != nullptr) for_in_ = {object->name, key->name, state};
  in_loop(node.suspends, [&] {
    call_runtime(RuntimeFunction::NextForIn, {state});
    jump(Opcode::JumpIfUndefined, loop.break_target);
    generate_iteration(node, save());
    bind(loop.continue_target);
  });
  for_in_ = outer;
  bind(loop.break_target);
}

// The handler and the detours come after the loop, so the loop is opened and closed by hand.
void Generator::generate_for_of(const ast::ForEach& node) {
  const Iteration iteration = open_iteration(node.each_kind == ast::ForEachKind::AwaitOf, true);
  const Register value = new_register();
  const Register context = save_context();
  Control loop(this, Control::Kind::Loop);
  adopt_labels(loop);
  const Offset header = open_loop(node.suspends);
  set_position(node.subject->position);
  step(iteration, value, loop.break_target);
  closing_on_exit(
      iteration, context,
      [&] {
        controls_->continued_loop = &loop;
        generate_iteration(node, value);
        bind(loop.continue_target);
      },
      [&] { close_loop(node.suspends, header); });
  bind(loop.break_target);
}

// Binds the value, in a scope of the iteration's own, and runs the body.
void Generator::generate_iteration(const ast::ForEach& node, Register value) {
  in_scope(node.scope, [&] {
    const auto* declaration = node.target->as_if<ast::Declaration>();
    const ast::DeclarationKind kind =
        declaration != nullptr ? declaration->declaration_kind : ast::DeclarationKind::Var;
    bind_target(declaration != nullptr ? *declaration->bindings[0]->target : *node.target, nullptr,
                kind == ast::DeclarationKind::Var ? Store::Assign : Store::Initialize, [&] {
                  load(value);
                  add_resource(kind);
                });
    execute(*node.body);
  });
}

}  // namespace shoal::bytecode
