#include "frontend/scope_description.h"

#include <algorithm>

namespace shoal::frontend {

const VariableDescription* ScopeDescription::find(std::u16string_view name) const {
  for (const VariableDescription& variable :
       std::ranges::equal_range(variables, hash_name(name), {}, &VariableDescription::hash)) {
    if (name_of(variable) == name) return &variable;
  }
  return nullptr;
}

std::shared_ptr<const ScopeDescription> ScopeDescriber::describe(const Scope* scope) {
  // A class matters even with no context: it hides the initializer of any class around it.
  while (scope != nullptr && !scope->has_context() && !scope->is_function_boundary() &&
         scope->kind != ScopeKind::Class) {
    scope = scope->parent;
  }
  if (scope == nullptr) return nullptr;
  if (scope->description != nullptr) return scope->description->shared_from_this();
  if (const auto found = described_.find(scope); found != described_.end()) return found->second;

  auto description = std::make_shared<ScopeDescription>();
  description->parent = describe(scope->parent);
  description->kind = scope->kind;
  description->is_strict = scope->is_strict;
  description->has_eval_variables = scope->has_eval_variables;
  description->slot_count = scope->slot_count;
  description->created_at = scope->created_at;
  for (const Variable* variable = scope->first_variable; variable != nullptr; variable = variable->next) {
    const bool is_in_context = variable->location == Location::Context;
    if (!is_in_context && scope->kind != ScopeKind::Class) continue;
    const std::u16string_view name = variable->name->text();
    description->variables.push_back({
        .hash = hash_name(name),
        .name_begin = static_cast<uint32_t>(description->names.size()),
        .name_length = variable->name->length,
        .slot = variable->index,
        .initialized_at = variable->initialized_until == kNever ? variable->initialized_at : kNever,
        .kind = variable->kind,
        .is_in_context = is_in_context,
        .is_assigned = variable->is_assigned,
        .is_static = variable->is_static,
    });
    description->names += name;
  }
  std::ranges::sort(description->variables, {}, &VariableDescription::hash);
  return described_[scope] = std::move(description);
}

}  // namespace shoal::frontend
