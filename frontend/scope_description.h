// What outlives a parse of a scope, so that inner functions and eval code can be compiled later against it.
#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "frontend/scope.h"

namespace shoal::frontend {

struct VariableDescription {
  uint32_t hash;
  uint32_t name_begin;  // In ScopeDescription::names.
  uint32_t name_length;
  uint32_t slot;
  uint32_t initialized_at;
  VariableKind kind;
  bool is_in_context;
  bool is_assigned;
  bool is_static;
};

struct ScopeDescription : std::enable_shared_from_this<ScopeDescription> {
  std::shared_ptr<const ScopeDescription> parent;  // Blocks with no context are left out of the chain.
  ScopeKind kind = ScopeKind::Block;
  bool is_strict = false;
  bool has_eval_variables = false;
  uint32_t slot_count = 0;  // Zero if the scope has no context.
  uint32_t created_at = 0;
  std::vector<VariableDescription> variables;  // Sorted by hash.
  std::u16string names;

  std::u16string_view name_of(const VariableDescription& variable) const {
    return std::u16string_view(names).substr(variable.name_begin, variable.name_length);
  }
  const VariableDescription* find(std::u16string_view name) const;
};

// Describes each scope of one parse at most once.
class ScopeDescriber {
 public:
  std::shared_ptr<const ScopeDescription> describe(const Scope* scope);

 private:
  std::unordered_map<const Scope*, std::shared_ptr<const ScopeDescription>> described_;
};

}  // namespace shoal::frontend
