// Scope analysis, done while the parser reads, for the parser and the pre-parser alike.
//
// Each use of a name joins one list. When a scope closes, it takes the uses of its own variables off the end of that
// list, and what is left belongs to its parent. By then all is known about those variables, so they get their
// locations at once. What is left when a function closes are its free variables.
#pragma once

#include <span>
#include <vector>

#include "frontend/ast.h"
#include "frontend/scope_description.h"

namespace shoal::frontend {

struct Reference {
  Name* name;
  Identifier* node;  // Null in a skipped function.
  // Once the use has left its function: when that function is created. That decides whether it needs a hole check.
  uint32_t position;
  bool is_assigned;
  bool is_captured;
  bool only_reads_property = false;
};

class ScopeBuilder {
 public:
  ScopeBuilder(Arena& arena, NameTable& names) : arena_(arena), names_(names) {}

  Scope* current() const { return current_; }
  Scope* var_scope() const;

  // While summarizing, only the free variables matter: uses are merged, and closed scopes are recycled.
  void set_summarizing(bool summarizing) { summarizing_ = summarizing; }

  // Opens the scopes that are around the text to be parsed.
  void open_described(const ScopeDescription* innermost);

  Scope* open(ScopeKind kind, uint32_t position, bool is_strict);
  void close();

  // Opens a closed scope again, for a class initializer, whose text comes in pieces.
  void reopen(Scope* scope);

  // Resolves what is left against the described scopes. Returns the use of an undeclared private name, if any.
  const Reference* finish();

  // Each returns null if the declaration conflicts with another.
  Variable* declare_lexical(Name* name, VariableKind kind);
  Variable* declare_var(Name* name, VariableKind kind, uint32_t position);

  Variable* declare(Scope* scope, Name* name, VariableKind kind);
  Variable* declared_here(const Name* name) const { return declared_in(current_, name); }

  // Notes a function in a sloppy block, which Annex B also makes a `var` unless that would conflict.
  void add_block_function(Name* name, FunctionDeclaration* node) { block_functions_.push_back({name, node, current_}); }

  // The first `var` of sloppy eval code that would be hoisted past a lexical declaration of its caller.
  const Variable* find_eval_conflict(const Scope* eval_scope) const;

  // Returns the index of the use.
  SHOAL_INLINE uint32_t add_reference(Name* name, Identifier* node, uint32_t position) {
    if (summarizing_ && is_listed(name, current_->first_reference, reference_count())) return name->last_reference;
    name->last_reference = reference_count();
    references_.push_back({name, node, position, false, false});
    return name->last_reference;
  }
  Reference& reference(uint32_t index) { return references_[index]; }
  uint32_t reference_count() const { return static_cast<uint32_t>(references_.size()); }
  std::span<const Reference> references_from(uint32_t index) const { return std::span(references_).subspan(index); }
  void drop_references_from(uint32_t index) { references_.resize(index); }

  void note_direct_eval(uint32_t position, bool is_strict);

 private:
  struct BlockFunction {
    Name* name;
    FunctionDeclaration* node;
    const Scope* scope;  // Null once that has closed.
  };

  static Variable* declared_in(const Scope* scope, const Name* name) {
    return name->binding != nullptr && name->binding->scope == scope ? name->binding : nullptr;
  }
  bool is_listed(const Name* name, uint32_t begin, uint32_t end) const {
    return name->last_reference - begin < end - begin && references_[name->last_reference].name == name;
  }

  void hoist_block_functions(Scope* scope);
  void link_body_to_parameters(Scope* scope);
  Variable* declare_implicit(Scope* scope, Name* name);
  Variable* find_described(Scope* scope, Name* name);
  void resolve_references(Scope* scope);
  void allocate(Scope* scope);
  void recycle(Scope* scope);
  bool conflicts_outside_eval(const Scope* eval_scope, const Name* name) const;

  Arena& arena_;
  NameTable& names_;
  Scope* current_ = nullptr;
  bool summarizing_ = false;
  std::vector<Reference> references_;
  std::vector<BlockFunction> block_functions_;
  Scope* free_scopes_ = nullptr;
  Variable* free_variables_ = nullptr;
};

}  // namespace shoal::frontend
