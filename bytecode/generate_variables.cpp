// Entering scopes, and reading and writing variables wherever they live.
//
// No name is ever looked up in a context. Where a `with` or a sloppy eval may hide a variable, the code asks each of
// their binding objects in turn, and then falls back on the variable that scope analysis found.
#include "bytecode/generator.h"

namespace shoal::bytecode {

using ast::Location;
using ast::VariableKind;

namespace {

// Calls visit on each scope with a binding object that may hide the identifier's variable, innermost first.
template <typename Visit>
void for_each_hiding_scope(const ast::Scope* scope, const ast::Identifier& identifier, Visit visit) {
  const ast::Variable* variable = identifier.variable;
  for (; scope != nullptr; scope = scope->parent) {
    const bool is_home = variable != nullptr && variable->scope == scope;
    // A function's own name is outside the variables that eval adds to it.
    if (scope->has_binding_object() && (!is_home || variable->kind == VariableKind::OwnName)) visit(scope);
    if (is_home) return;
  }
}

DeclaredGlobal::Kind kind_of_global(const ast::Variable& variable) {
  using enum DeclaredGlobal::Kind;
  if (variable.kind == VariableKind::Var) return variable.is_hoisted_from_block ? BlockFunction : Var;
  return variable.kind == VariableKind::Function ? Function : variable.kind == VariableKind::Const ? Const : Let;
}

}  // namespace

void Generator::in_scope(ast::Scope* scope, Body body) {
  if (scope == nullptr) return body();
  in_context(scope, [&] {
    instantiate_declarations(*scope);
    disposing_resources(*scope, body);
  });
}

// Gives the scope's variables their places, and no values.
void Generator::in_context(ast::Scope* scope, Body body) {
  if (scope == nullptr) return body();
  const Temporaries temporaries(this);
  ast::Scope* outer = scope_;
  push_context(*scope);
  allocate_registers(*scope);
  body();
  if (scope->has_context()) {
    emit<op::PopContext>();
    --context_depth_;
  }
  scope_ = outer;
}

void Generator::push_context(ast::Scope& scope) {
  scope_ = &scope;
  if (!scope.has_context()) return;
  code_.scopes.push_back(state_.describer.describe(&scope));
  emit<op::PushContext>(static_cast<uint32_t>(code_.scopes.size() - 1));
  ++context_depth_;
  if (scope.has_eval_variables) {
    call_runtime(RuntimeFunction::CreateEvalVariables, {});
    store_slot(&scope, ast::kBindingObjectSlot);
  }
}

void Generator::allocate_registers(ast::Scope& scope) {
  for (ast::Variable* variable = scope.first_variable; variable != nullptr; variable = variable->next) {
    const VariableKind kind = variable->kind;
    const bool has_fixed_register = kind == VariableKind::Parameter || kind == VariableKind::OwnName ||
                                    (variable->name->is_implicit && variable->name != names_.arguments);
    if (variable->location != Location::Register || has_fixed_register) continue;
    const bool is_fresh = next_register_ == code_.register_count;
    variable->index = index_of(new_register());
    if (has_dead_zone(kind) ? variable->is_checked : kind == VariableKind::Var && !is_fresh) {
      emit_as<op::LdaTheHole>(has_dead_zone(kind) ? Opcode::LdaTheHole : Opcode::LdaUndefined);
      store_variable(*variable);
    }
  }
}

void Generator::instantiate_declarations(ast::Scope& scope, std::optional<Location> only) {
  if (scope.kind == ast::ScopeKind::Script || scope.is_sloppy_eval()) declare_outside_variables(scope);
  bool holds_undefined = false;
  for (const ast::Variable* variable = scope.first_variable; variable != nullptr && scope.holds_vars();
       variable = variable->next) {
    if (variable->kind != VariableKind::Var || variable == scope.arguments || only == Location::Register) continue;
    if (variable->copied_from != nullptr) {
      load_variable(*variable->copied_from);
      store_variable(*variable);
      holds_undefined = false;
    } else if (variable->location == Location::Context && variable->is_assigned) {
      // One that is never assigned stays a hole until its initializer, so that it is stored only once.
      if (!std::exchange(holds_undefined, true)) emit<op::LdaUndefined>();
      store_variable(*variable);
    }
  }
  for (const ast::FunctionDeclaration* node = scope.first_function; node != nullptr; node = node->next) {
    const ast::Variable& variable = *node->variable;
    if (only && variable.location != only) continue;
    create_closure(*node->function);
    variable.location == Location::Outside ? store_outside_var(variable, false) : store_variable(variable);
  }
}

// Where the `var`s of this script or sloppy eval code go: a function's scope, or null for the global object.
const ast::Scope* Generator::outside_var_scope() const {
  const ast::Scope* scope = function_.scope;
  while (scope != nullptr && (!scope->holds_vars() || scope->is_sloppy_eval())) scope = scope->parent;
  return scope != nullptr && scope->kind != ast::ScopeKind::Script ? scope : nullptr;
}

void Generator::declare_outside_variables(ast::Scope& scope) {
  const ast::Scope* target = outside_var_scope();
  for (const ast::Variable* variable = scope.first_variable; variable != nullptr; variable = variable->next) {
    if (variable->location != Location::Outside) continue;
    const Text name = variable->name->text();
    if (target == nullptr) {
      code_.globals.push_back({string_constant(name), kind_of_global(*variable)});
    } else if (const auto* existing = target->description->find(name);
               existing == nullptr || existing->kind == VariableKind::OwnName) {
      load_slot(target, ast::kBindingObjectSlot);
      call_runtime(RuntimeFunction::DeclareEvalVariable, {kAccumulator, name});
    }
  }
  if (!code_.globals.empty()) call_runtime(RuntimeFunction::DeclareGlobals, {Register::Callee});
}

// Stores a function, past any `with` or catch parameter.
void Generator::store_outside_var(const ast::Variable& variable, bool is_block_function) {
  const Text name = variable.name->text();
  const ast::Scope* target = outside_var_scope();
  if (target == nullptr) {
    if (is_block_function) return call_runtime(RuntimeFunction::StoreGlobalVar, {name, kAccumulator});
    return emit<op::StaGlobal>(string_constant(name));
  }
  if (const auto* existing = target->description->find(name);
      existing != nullptr && existing->kind != VariableKind::OwnName) {
    return store_slot(target, existing->slot);
  }
  const Temporaries temporaries(this);
  const Register value = save();
  load_slot(target, ast::kBindingObjectSlot);
  call_runtime(RuntimeFunction::StoreBinding, {kAccumulator, name, false, value});
}

uint16_t Generator::depth_of(const ast::Scope* scope) const {
  uint16_t depth = 0;
  for (const ast::Scope* inner = scope_; inner != scope; inner = inner->parent) depth += inner->has_context();
  return depth;
}

// For a slot that is stored once.
void Generator::load_slot(const ast::Scope* scope, uint32_t slot) {
  emit<op::LdaImmutableContextSlot>(depth_of(scope), slot);
}

void Generator::store_slot(const ast::Scope* scope, uint32_t slot) { emit<op::StaContextSlot>(depth_of(scope), slot); }

// These two make no checks.
void Generator::load_variable(const ast::Variable& variable) {
  if (variable.location == Location::Register) return load(register_at(variable.index));
  if (!variable.is_assigned) return load_slot(variable.scope, variable.index);
  emit<op::LdaContextSlot>(depth_of(variable.scope), variable.index);
}

void Generator::store_variable(const ast::Variable& variable) {
  if (variable.location == Location::Register) store(register_at(variable.index));
  if (variable.location == Location::Context) store_slot(variable.scope, variable.index);
}

void Generator::load_static(const ast::Identifier& identifier, bool is_inside_typeof) {
  const ast::Variable* variable = identifier.variable;
  const Text name = identifier.name->text();
  if (variable == nullptr) {
    // No program can change or shadow these three globals.
    if (name == u"undefined") return emit<op::LdaUndefined>();
    if (name == u"NaN") return load_number(__builtin_nan(""));
    if (name == u"Infinity") return load_number(__builtin_inf());
    set_position(identifier.position);
    return emit_as<op::LdaGlobal>(is_inside_typeof ? Opcode::LdaGlobalInsideTypeof : Opcode::LdaGlobal,
                                  string_constant(name));
  }
  load_variable(*variable);
  Label has_value;
  if (variable->kind == VariableKind::Import) {
    jump(Opcode::JumpIfNotHole, has_value);
    load_slot(variable->scope, ast::kModuleRecordSlot);
    set_position(identifier.position);
    call_runtime(RuntimeFunction::LoadImport, {kAccumulator, variable->index});
  } else if (identifier.needs_check && has_dead_zone(variable->kind)) {
    set_position(identifier.position);
    emit<op::ThrowIfHole>(string_constant(name));
  } else if (identifier.needs_check && variable->location == Location::Context && !variable->is_assigned) {
    jump(Opcode::JumpIfNotHole, has_value);
    emit<op::LdaUndefined>();
  }
  bind(has_value);
}

void Generator::store_static(const ast::Identifier& identifier, Store store) {
  const ast::Variable* variable = identifier.variable;
  const Text name = identifier.name->text();
  if (variable == nullptr) {
    set_position(identifier.position);
    if (is_stricter_than_function()) return call_runtime(RuntimeFunction::StoreGlobalStrictly, {name, kAccumulator});
    return emit<op::StaGlobal>(string_constant(name));
  }
  if (store == Store::Initialize) {
    if (variable->location != Location::Outside) return store_variable(*variable);
    return call_runtime(RuntimeFunction::InitializeGlobal, {name, kAccumulator});
  }
  if (identifier.needs_check && has_dead_zone(variable->kind)) {
    const Temporaries temporaries(this);
    const Register value = save();
    load_static(identifier);
    load(value);
  }
  const VariableKind kind = variable->kind;
  if (kind == VariableKind::Const || kind == VariableKind::Import ||
      (kind == VariableKind::OwnName && scope_->is_strict)) {
    set_position(identifier.position);
    throw_with(RuntimeFunction::ThrowConstAssignment, {name});
  } else if (kind != VariableKind::OwnName) {
    store_variable(*variable);
  }
}

bool Generator::is_dynamic(const ast::Identifier& identifier) const {
  if (identifier.name->is_implicit && identifier.name != names_.arguments) return false;
  bool may_be_hidden = false;
  for_each_hiding_scope(scope_, identifier, [&](const ast::Scope*) { may_be_hidden = true; });
  return may_be_hidden;
}

// Returns a register with the binding object that has the name, or undefined. `receiver` gets the `this` of a call.
Register Generator::find_binding_object(const ast::Identifier& identifier, std::optional<Register> receiver) {
  const Register object = new_register();
  const auto set_receiver = [&](bool is_with) {
    if (!receiver) return;
    is_with ? load(object) : emit<op::LdaUndefined>();
    store(*receiver);
  };
  Label found;
  set_position(identifier.position);
  for_each_hiding_scope(scope_, identifier, [&](const ast::Scope* scope) {
    load_slot(scope, ast::kBindingObjectSlot);
    store(object);
    set_receiver(scope->kind == ast::ScopeKind::With);
    call_runtime(RuntimeFunction::HasBinding, {object, identifier.name->text()});
    jump(Opcode::JumpIfTrue, found);
  });
  emit<op::LdaUndefined>();
  store(object);
  set_receiver(false);
  bind(found);
  return object;
}

void Generator::load_identifier(const Place& place, bool is_inside_typeof) {
  const auto& identifier = place.node->as<ast::Identifier>();
  Label is_static;
  Label done;
  if (place.is_dynamic) {
    load(place.object);
    jump(Opcode::JumpIfUndefined, is_static);
    call_runtime(RuntimeFunction::LoadBinding, {place.object, identifier.name->text(), scope_->is_strict});
    jump(done);
    bind(is_static);
  }
  load_static(identifier, is_inside_typeof);
  bind(done);
}

void Generator::store_identifier(const Place& place, Store store) {
  const auto& identifier = place.node->as<ast::Identifier>();
  if (!place.is_dynamic) return store_static(identifier, store);
  const Temporaries temporaries(this);
  const Register value = save();
  Label is_static;
  Label done;
  load(place.object);
  jump(Opcode::JumpIfUndefined, is_static);
  call_runtime(RuntimeFunction::StoreBinding, {place.object, identifier.name->text(), scope_->is_strict, value});
  jump(done);
  bind(is_static);
  load(value);
  store_static(identifier, store);
  bind(done);
}

void Generator::delete_identifier(const ast::Identifier& identifier) {
  const Text name = identifier.name->text();
  if (identifier.name == names_.this_name || identifier.name == names_.new_target) {
    load_static(identifier);
    return emit<op::LdaTrue>();
  }
  Label is_static;
  Label done;
  if (is_dynamic(identifier)) {
    const Register object = find_binding_object(identifier);
    load(object);
    jump(Opcode::JumpIfUndefined, is_static);
    call_runtime(RuntimeFunction::DeleteProperty, {object, name, false});
    jump(done);
    bind(is_static);
  }
  identifier.variable != nullptr ? emit<op::LdaFalse>() : call_runtime(RuntimeFunction::DeleteGlobal, {name});
  bind(done);
}

// The register of a variable that can be read with no further ado.
std::optional<Register> Generator::register_of(const ast::Node& node) const {
  const auto* identifier = node.as_if<ast::Identifier>();
  const ast::Variable* variable = identifier != nullptr ? identifier->variable : nullptr;
  if (variable == nullptr || variable->location != Location::Register) return std::nullopt;
  if ((identifier->needs_check && has_dead_zone(variable->kind)) || is_dynamic(*identifier)) return std::nullopt;
  return register_at(variable->index);
}

bool Generator::is_global(const ast::Node& node, Text name) const {
  const auto* identifier = node.as_if<ast::Identifier>();
  return identifier != nullptr && identifier->variable == nullptr && identifier->name->text() == name &&
         !is_dynamic(*identifier);
}

}  // namespace shoal::bytecode
