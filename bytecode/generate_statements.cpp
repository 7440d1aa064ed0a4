// Declarations, conditions, plain loops and `using`.
#include <algorithm>

#include "base/arithmetic.h"
#include "bytecode/generator.h"

namespace shoal::bytecode {

using ast::DeclarationKind;

namespace {

struct CaseRange {
  int32_t first;
  uint32_t count;
};

std::optional<int32_t> integer_label(const ast::Case& clause) {
  const auto* number = clause.label != nullptr ? clause.label->as_if<ast::NumberLiteral>() : nullptr;
  return number != nullptr ? exact_int32(number->value) : std::nullopt;
}

// The range of a switch's labels, if they are all integers and close enough for a jump table.
std::optional<CaseRange> dense_range(ast::List<ast::Case> cases) {
  constexpr size_t kFewestCases = 4;
  constexpr size_t kMostEntriesPerCase = 32;
  int32_t lowest = INT32_MAX;
  int32_t highest = 0;
  for (const ast::Case* clause : cases) {
    if (clause->label == nullptr) continue;
    const std::optional<int32_t> value = integer_label(*clause);
    if (!value) return std::nullopt;
    lowest = std::min(lowest, *value);
    highest = std::max(highest, *value);
  }
  const uint32_t count = static_cast<uint32_t>(highest - lowest) + 1;
  if (cases.size() < kFewestCases || count > cases.size() * kMostEntriesPerCase) return std::nullopt;
  return CaseRange{lowest, count};
}

}  // namespace

void Generator::execute(const ast::Node& node) {
  if (is_too_deep(node) || !is_reachable()) return;
  const Temporaries temporaries(this);
  set_position(node.position);
  switch (node.kind) {
#define X(Type)             \
  case ast::NodeKind::Type: \
    return visit(node.as<ast::Type>());
    SHOAL_AST_STATEMENTS(X)
#undef X
    default:
      SHOAL_UNREACHABLE();
  }
}

void Generator::execute(ast::List<> statements) {
  for (const ast::Node* statement : statements) execute(*statement);
}

// For the statements whose completion value is undefined unless something inside them has one.
void Generator::reset_completion() {
  if (!completion_) return;
  emit<op::LdaUndefined>();
  store(*completion_);
}

void Generator::visit(const ast::Empty&) {}

void Generator::visit(const ast::ExpressionStatement& node) {
  completion_ ? load_into(*node.expression, *completion_) : evaluate_for_effect(*node.expression);
}

void Generator::visit(const ast::Declaration& node) {
  const bool is_var = node.declaration_kind == DeclarationKind::Var;
  for (const ast::Binding* binding : node.bindings) {
    if (is_var && binding->initializer == nullptr) continue;
    bind_target(*binding->target, nullptr, is_var ? Store::Assign : Store::Initialize, [&] {
      binding->initializer != nullptr ? load_named(*binding->initializer, naming_after(*binding->target))
                                      : emit<op::LdaUndefined>();
      add_resource(node.declaration_kind);
    });
  }
}

// The function itself was made when its scope was entered.
void Generator::visit(const ast::FunctionDeclaration& node) {
  if (node.outer_copy == nullptr) return;
  load_variable(*node.variable);
  node.outer_copy->location == ast::Location::Outside ? store_outside_var(*node.outer_copy, true)
                                                      : store_variable(*node.outer_copy);
}

void Generator::visit(const ast::Block& node) {
  in_scope(node.scope, [&] { execute(node.body); });
}

void Generator::visit(const ast::If& node) {
  reset_completion();
  Label done;
  // A chain of `else if` may be very long.
  for (const ast::If* link = &node; link != nullptr;) {
    Label otherwise;
    jump_if(false, *link->condition, otherwise);
    execute(*link->if_true);
    const ast::Node* rest = link->if_false;
    if (rest != nullptr) jump(done);
    bind(otherwise);
    link = rest != nullptr ? rest->as_if<ast::If>() : nullptr;
    if (rest != nullptr && link == nullptr) execute(*rest);
  }
  bind(done);
}

void Generator::visit(const ast::For& node) {
  in_scope(node.scope, [&] {
    const auto scope_index = static_cast<uint32_t>(code_.scopes.size() - 1);
    if (const ast::Node* initializer = node.initializer) {
      initializer->is<ast::Declaration>()
          ? execute(*initializer)
          : evaluate_for_effect(*initializer->as<ast::ExpressionStatement>().expression);
    }
    reset_completion();
    // Closures made in one iteration keep that iteration's variables.
    const bool copies_context = node.scope != nullptr && node.scope->has_context() &&
                                node.initializer->as<ast::Declaration>().declaration_kind == DeclarationKind::Let;
    if (copies_context) emit<op::CloneContext>(scope_index);
    Control loop(this, Control::Kind::Loop);
    adopt_labels(loop);
    in_loop(node.suspends, [&] {
      if (node.condition != nullptr) jump_if(false, *node.condition, loop.break_target);
      execute(*node.body);
      bind(loop.continue_target);
      if (copies_context) emit<op::CloneContext>(scope_index);
      if (node.update != nullptr) evaluate_for_effect(*node.update);
      set_position(node.position);
    });
    bind(loop.break_target);
  });
}

void Generator::visit(const ast::DoWhile& node) {
  reset_completion();
  Control loop(this, Control::Kind::Loop);
  adopt_labels(loop);
  in_loop(node.suspends, [&] {
    execute(*node.body);
    bind(loop.continue_target);
    jump_if(false, *node.condition, loop.break_target);
  });
  bind(loop.break_target);
}

void Generator::visit(const ast::Switch& node) {
  reset_completion();
  const Register subject = in_register(*node.subject, node.assigns);
  in_scope(node.scope, [&] {
    if (!is_reachable()) return;
    Control control(this, Control::Kind::Switch);
    std::vector<Label> labels(node.cases.size());
    const std::optional<CaseRange> range = dense_range(node.cases);
    Label* otherwise = &control.break_target;
    for (size_t i = 0; i < labels.size(); ++i) {
      if (node.cases[i]->label == nullptr) {
        otherwise = &labels[i];
      } else if (range) {
        labels[i].mark_entered();
      } else {
        load(*node.cases[i]->label);
        emit<op::TestEqualStrict>(subject);
        jump(Opcode::JumpIfTrue, labels[i]);
      }
    }
    uint32_t table = 0;
    if (range) {
      load(subject);
      table = emit_switch(range->first);
      code_.jump_tables[table].targets.assign(range->count, offset());
    }
    const Offset no_match = offset();
    jump(*otherwise);

    for (size_t i = 0; i < labels.size(); ++i) {
      const Offset entry = bind(labels[i]);
      if (const std::optional<int32_t> value = range ? integer_label(*node.cases[i]) : std::nullopt) {
        Offset& target = code_.jump_tables[table].targets[*value - range->first];
        if (target == no_match) target = entry;
      }
      execute(node.cases[i]->body);
    }
    bind(control.break_target);
  });
}

void Generator::visit(const ast::With& node) {
  reset_completion();
  call_runtime(RuntimeFunction::ToObject, {node.object});
  in_context(node.scope, [&] {
    store_slot(node.scope, ast::kBindingObjectSlot);
    execute(*node.body);
  });
}

// The value is in the accumulator, and stays there.
void Generator::add_resource(DeclarationKind kind) {
  if (kind < DeclarationKind::Using) return;
  call_runtime(RuntimeFunction::AddResource, {resources_, kAccumulator, kind == DeclarationKind::AwaitUsing});
}

void Generator::disposing_resources(const ast::Scope& scope, Body body) {
  if (!scope.has_using) return body();
  call_runtime(RuntimeFunction::CreateResources, {});
  const Register resources = save();
  const Register outer = std::exchange(resources_, resources);
  const auto note_error = [&] { call_runtime(RuntimeFunction::NoteDisposalError, {resources, kAccumulator}); };
  const auto dispose = [&] {
    if (!scope.has_await_using) return call_runtime(RuntimeFunction::DisposeResources, {resources});
    Label done;
    in_loop(true, [&] {
      call_runtime(RuntimeFunction::DisposeResources, {resources});
      const Register result = save();
      emit<op::TestEqualStrict>(resources);
      jump(Opcode::JumpIfTrue, done);
      try_catch(
          [&] {
            load(result);
            await();
          },
          note_error);
    });
    bind(done);
  };
  // After an exception the disposal ends by throwing, so nothing else runs.
  try_finally([&] { try_catch(body, note_error); }, dispose);
  resources_ = outer;
}

}  // namespace shoal::bytecode
