#include "frontend/scope_builder.h"

#include <algorithm>
#include <ranges>

namespace shoal::frontend {
namespace {

// The declarations of a script, and the `var`s of sloppy eval code, belong to an environment outside it.
bool is_bound_outside(const Variable& variable) {
  if (variable.scope->kind == ScopeKind::Script) return variable.kind != VariableKind::Implicit;
  return variable.scope->is_sloppy_eval() && variable.kind <= VariableKind::Function;
}

void bind(const Reference& reference, Variable& variable) {
  variable.is_referenced = true;
  variable.escapes |= !reference.only_reads_property || reference.is_captured;
  variable.is_captured |= reference.is_captured;
  variable.is_assigned |= reference.is_assigned && variable.kind != VariableKind::Const;
  const bool needs_check =
      (has_dead_zone(variable.kind) || variable.kind == VariableKind::Var) &&
      (reference.position < variable.initialized_at || reference.position >= variable.initialized_until);
  variable.is_checked |= needs_check;
  if (reference.node == nullptr) return;
  reference.node->variable = &variable;
  reference.node->needs_check = needs_check;
}

// In a sloppy function with plain parameters, `arguments` aliases them. That only shows if either side is written.
bool has_observable_aliases(const Scope& scope) {
  if (scope.arguments == nullptr || scope.is_strict || !scope.has_simple_parameters) return false;
  for (const Variable* variable = scope.first_variable; variable->kind == VariableKind::Parameter;
       variable = variable->next) {
    if (variable->is_assigned || scope.arguments->escapes || scope.contains_eval) return true;
  }
  return false;
}

}  // namespace

Scope* ScopeBuilder::var_scope() const {
  Scope* scope = current_;
  while (!scope->holds_vars()) scope = scope->parent;
  return scope;
}

void ScopeBuilder::open_described(const ScopeDescription* innermost) {
  std::vector<const ScopeDescription*> chain;
  for (const ScopeDescription* link = innermost; link != nullptr; link = link->parent.get()) chain.push_back(link);
  for (const ScopeDescription* link : std::views::reverse(chain)) {
    const ScopeDescription& description = *link;
    Scope* scope = open(description.kind, 0, description.is_strict);
    scope->description = &description;
    scope->has_eval_variables = description.has_eval_variables;
    scope->slot_count = description.slot_count;
    scope->created_at = description.created_at;
  }
}

Scope* ScopeBuilder::open(ScopeKind kind, uint32_t position, bool is_strict) {
  void* memory =
      free_scopes_ != nullptr ? std::exchange(free_scopes_, free_scopes_->parent) : arena_.allocate(sizeof(Scope));
  auto* scope = new (memory) Scope{.kind = kind, .is_strict = is_strict, .parent = current_, .begin = position};
  scope->depth = current_ != nullptr ? current_->depth + 1 : 0;
  reopen(scope);
  return scope;
}

void ScopeBuilder::reopen(Scope* scope) {
  scope->first_reference = reference_count();
  scope->first_block_function = static_cast<uint32_t>(block_functions_.size());
  for (Variable* variable = scope->first_variable; variable != nullptr; variable = variable->next) {
    variable->shadowed = std::exchange(variable->name->binding, variable);
  }
  current_ = scope;
}

Variable* ScopeBuilder::declare(Scope* scope, Name* name, VariableKind kind) {
  void* memory = free_variables_ != nullptr ? std::exchange(free_variables_, free_variables_->next)
                                            : arena_.allocate(sizeof(Variable));
  auto* variable = new (memory) Variable{.name = name, .scope = scope, .kind = kind};
  (scope->last_variable != nullptr ? scope->last_variable->next : scope->first_variable) = variable;
  scope->last_variable = variable;

  Variable** link = &name->binding;
  while (*link != nullptr && (*link)->scope->depth > scope->depth) link = &(*link)->shadowed;
  variable->shadowed = std::exchange(*link, variable);
  return variable;
}

Variable* ScopeBuilder::declare_lexical(Name* name, VariableKind kind) {
  if (const Variable* other = name->binding) {
    if (other->scope == current_ || (current_->joins_parent && other->scope == current_->parent)) return nullptr;
    // A `var` that was declared inside this scope has been hoisted through it.
    const Scope* target = var_scope();
    while (other != nullptr && other->scope->depth > target->depth) other = other->shadowed;
    if (other != nullptr && other->scope == target && other->last_declared_at > current_->begin) return nullptr;
  }
  return declare(current_, name, kind);
}

Variable* ScopeBuilder::declare_var(Name* name, VariableKind kind, uint32_t position) {
  Scope* target = var_scope();
  Variable* variable = name->binding;
  for (; variable != nullptr && variable->scope->depth >= target->depth; variable = variable->shadowed) {
    if (is_lexical(variable->kind)) return nullptr;
    if (variable->scope == target) break;
  }
  if (variable == nullptr || variable->scope != target) {
    variable = declare(target, name, kind);
  } else if (kind == VariableKind::Function) {
    variable->is_assigned |= variable->kind != VariableKind::Var || variable->has_initializer;
    if (variable->kind == VariableKind::Var) variable->kind = kind;
  }
  variable->last_declared_at = position;
  return variable;
}

void ScopeBuilder::note_direct_eval(uint32_t position, bool is_strict) {
  current_->contains_eval = true;
  Scope* target = var_scope();
  if (!is_strict && target->kind >= ScopeKind::Function) target->has_eval_variables = true;
  for (Name* name : {names_.this_name, names_.arguments, names_.new_target, names_.callee}) {
    add_reference(name, nullptr, position);
  }
}

void ScopeBuilder::close() {
  Scope* scope = current_;
  if (scope->first_block_function < block_functions_.size()) hoist_block_functions(scope);
  if (scope->kind == ScopeKind::Function && scope->contains_eval && scope->own_name != nullptr &&
      declared_in(scope, scope->own_name) == nullptr) {
    declare_implicit(scope, scope->own_name);
  }
  if (scope->first_variable != nullptr || scope->is_function_boundary()) resolve_references(scope);
  if (scope->kind == ScopeKind::Body && scope->joins_parent) link_body_to_parameters(scope);
  if (!summarizing_) allocate(scope);

  for (Variable* variable = scope->first_variable; variable != nullptr; variable = variable->next) {
    variable->name->binding = variable->shadowed;
  }
  current_ = scope->parent;
  if (current_ != nullptr) current_->contains_eval |= scope->contains_eval;
  if (summarizing_) recycle(scope);
}

void ScopeBuilder::recycle(Scope* scope) {
  if (scope->last_variable != nullptr)
    scope->last_variable->next = std::exchange(free_variables_, scope->first_variable);
  scope->parent = std::exchange(free_scopes_, scope);
}

// ECMA-262 B.3.2
void ScopeBuilder::hoist_block_functions(Scope* scope) {
  size_t kept = scope->first_block_function;
  for (size_t i = kept; i < block_functions_.size(); ++i) {
    BlockFunction function = block_functions_[i];
    Variable* other = declared_in(scope, function.name);
    if (std::exchange(function.scope, nullptr) != scope && other != nullptr &&
        (is_lexical(other->kind) || other->kind == VariableKind::Parameter)) {
      continue;
    }
    if (!scope->holds_vars()) {
      block_functions_[kept++] = function;
      continue;
    }
    const Scope* parameters = scope->joins_parent ? scope->parent : scope;
    if (parameters != scope && parameters->find(function.name) != nullptr) continue;
    if (scope->kind == ScopeKind::Eval && conflicts_outside_eval(scope, function.name)) continue;
    if (other == nullptr) {
      other = declare(scope, function.name, VariableKind::Var);
      other->is_hoisted_from_block = true;
    }
    other->is_assigned = other->is_referenced = true;
    if (function.node != nullptr) function.node->outer_copy = other;
  }
  block_functions_.resize(kept);
}

bool ScopeBuilder::conflicts_outside_eval(const Scope* eval_scope, const Name* name) const {
  for (const Scope* scope = eval_scope->parent; scope != nullptr; scope = scope->parent) {
    if (const VariableDescription* other = scope->description->find(name->text())) {
      if (is_lexical(other->kind)) return true;
    }
    if (scope->holds_vars() && !scope->is_sloppy_eval()) break;
  }
  return false;
}

const Variable* ScopeBuilder::find_eval_conflict(const Scope* eval_scope) const {
  for (const Variable* variable = eval_scope->first_variable; variable != nullptr; variable = variable->next) {
    if (is_bound_outside(*variable) && conflicts_outside_eval(eval_scope, variable->name)) return variable;
  }
  return nullptr;
}

void ScopeBuilder::link_body_to_parameters(Scope* scope) {
  Scope* parameters = scope->parent;
  for (Variable* variable = scope->first_variable; variable != nullptr; variable = variable->next) {
    if (variable->kind != VariableKind::Var) continue;
    Variable* source = variable->shadowed;
    if (source == nullptr || source->scope != parameters) {
      if (variable->name != names_.arguments || parameters->is_arrow) continue;
      source = declare_implicit(parameters, names_.arguments);
    }
    source->is_referenced = variable->is_assigned = true;
    variable->copied_from = source;
  }
}

// Declares `this` and its kin, or a function expression's own name, on first use. Returns null for any other name.
Variable* ScopeBuilder::declare_implicit(Scope* scope, Name* name) {
  const bool is_function = scope->kind == ScopeKind::Function;
  if (is_function ? name->is_implicit && !scope->is_arrow : name == names_.this_name && scope->parent == nullptr) {
    const bool is_derived_this = name == names_.this_name && scope->is_derived_constructor;
    Variable* variable = declare(scope, name, is_derived_this ? VariableKind::DerivedThis : VariableKind::Implicit);
    if (name != names_.arguments) return variable;
    // Among parameters that may call eval, it conflicts with a `var` as they do.
    if (!scope->has_simple_parameters) variable->kind = VariableKind::Let;
    variable->initialized_at = 0;
    return scope->arguments = variable;
  }
  return name == scope->own_name ? declare(scope, name, VariableKind::OwnName) : nullptr;
}

Variable* ScopeBuilder::find_described(Scope* scope, Name* name) {
  const VariableDescription* description = scope->description->find(name->text());
  if (description == nullptr) return nullptr;
  Variable* variable = declare(scope, name, description->kind);
  variable->location = description->is_in_context ? Location::Context : Location::Unused;
  variable->index = description->slot;
  variable->initialized_at = description->initialized_at;
  variable->is_assigned = description->is_assigned;
  variable->is_static = description->is_static;
  return variable;
}

void ScopeBuilder::resolve_references(Scope* scope) {
  const bool leaves_function = scope->is_function_boundary();
  const bool may_bind_outside = scope->kind == ScopeKind::Script || scope->kind == ScopeKind::Eval;
  const uint32_t first = scope->first_reference;
  uint32_t kept = first;
  for (uint32_t i = first, end = reference_count(); i < end; ++i) {
    Reference reference = references_[i];
    Name* name = reference.name;
    Variable* variable = declared_in(scope, name);
    if (variable == nullptr) {
      if (scope->description != nullptr) {
        variable = find_described(scope, name);
      } else if (leaves_function && (name->is_implicit || name == scope->own_name)) {
        variable = declare_implicit(scope, name);
      }
    }
    if (variable != nullptr && !(may_bind_outside && is_bound_outside(*variable))) {
      if (!summarizing_) bind(reference, *variable);
      continue;
    }
    if (leaves_function) {
      reference.is_captured = true;
      if (!name->is_private()) reference.position = scope->created_at;
    }
    if (summarizing_ && is_listed(name, first, kept)) {
      references_[name->last_reference].is_assigned |= reference.is_assigned;
    } else {
      name->last_reference = kept;
      references_[kept++] = reference;
    }
  }
  references_.resize(kept);
}

void ScopeBuilder::allocate(Scope* scope) {
  if (scope->kind == ScopeKind::Function && !scope->is_arrow) {
    // `var arguments` names the arguments object, and hides nothing.
    Variable* arguments = declared_in(scope, names_.arguments);
    if (arguments != nullptr && arguments->kind == VariableKind::Var) {
      arguments->is_assigned = true;
      if (arguments->is_referenced) scope->arguments = arguments;
    }
    scope->has_mapped_arguments = has_observable_aliases(*scope);
  }
  if (scope->slot_count == 0) scope->slot_count = scope->has_private_methods ? 2 : scope->has_binding_object() ? 1 : 0;

  for (Variable* variable = scope->first_variable; variable != nullptr; variable = variable->next) {
    if (variable->location == Location::Context) continue;
    const VariableKind kind = variable->kind;
    if (is_bound_outside(*variable)) {
      variable->location = Location::Outside;
      continue;
    }
    if (variable->name == names_.initializer && !variable->has_initializer) continue;
    if (scope->contains_eval || (scope->has_mapped_arguments && kind == VariableKind::Parameter)) {
      const bool is_constant = kind == VariableKind::Const || kind == VariableKind::OwnName ||
                               kind >= VariableKind::DerivedThis ||
                               (kind == VariableKind::Implicit && variable != scope->arguments);
      variable->is_captured = variable->is_referenced = true;
      variable->is_assigned |= !is_constant;
    }
    if (variable->is_captured || kind >= VariableKind::Import) {
      variable->location = Location::Context;
      variable->index = scope->slot_count;
      scope->slot_count += kind >= VariableKind::PrivateGetter ? 2 : 1;
    } else if (variable->is_referenced || kind != VariableKind::Implicit) {
      variable->location = Location::Register;
    }
  }
}

const Reference* ScopeBuilder::finish() {
  for (; current_ != nullptr; current_ = current_->parent) resolve_references(current_);
  const auto found = std::ranges::find_if(references_, [](const Reference& use) { return use.name->is_private(); });
  return found != references_.end() ? &*found : nullptr;
}

}  // namespace shoal::frontend
