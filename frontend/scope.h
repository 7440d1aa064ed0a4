// Scopes and variables, as the bytecode generator finds them after a parse.
//
// A variable lives in a register unless an inner function or an eval can see it. Then it has a slot in a context, a
// heap cell that each entry into its scope makes anew. `this`, `new.target`, private names and the like are variables
// too, with names that no program can spell.
#pragma once

#include <cstdint>

#include "frontend/names.h"

namespace shoal::frontend {

struct FunctionDeclaration;
struct Scope;
struct ScopeDescription;

enum class VariableKind : uint8_t {
  // These hold a value from the start of their scope.
  Var,
  Function,  // Declared at the top of a function or script.
  Parameter,
  CatchParameter,
  OwnName,   // A function expression's name for itself.
  Implicit,  // Set by the engine: `this`, `arguments`, `new.target`, a home object.
  BlockFunction,

  // These have a temporal dead zone.
  Let,
  Const,
  DerivedThis,

  Import,

  PrivateField,
  PrivateMethod,
  // An accessor takes two slots: the getter's, then the setter's.
  PrivateGetter,
  PrivateSetter,
  PrivateAccessor,
};

constexpr bool has_dead_zone(VariableKind kind) {
  return kind >= VariableKind::Let && kind <= VariableKind::DerivedThis;
}

// Whether a `var` of the same name may not be hoisted past it.
constexpr bool is_lexical(VariableKind kind) { return kind >= VariableKind::BlockFunction; }

enum class Location : uint8_t {
  Unused,
  Register,
  Context,
  Outside,  // Declared by a script on the global object, or by sloppy eval code in its caller.
};

inline constexpr uint32_t kNever = UINT32_MAX;

struct Variable {
  Name* name;
  Scope* scope;
  Variable* next = nullptr;         // In its scope, in order of declaration.
  Variable* shadowed = nullptr;     // What the name means outside the scope, while the scope is open.
  Variable* copied_from = nullptr;  // A `var` starts with the value of the parameter that it shadows.

  VariableKind kind;
  Location location = Location::Unused;
  bool is_referenced = false;
  bool is_captured = false;
  bool is_assigned = false;            // Some code may store to it after its declaration has.
  bool escapes = false;                // Of `arguments`: some use does more than read a property.
  bool has_initializer = false;        // Of a `var`.
  bool is_checked = false;             // Some use may come in its dead zone.
  bool is_static = false;              // Of a private name.
  bool is_plain_function = false;      // Neither async nor a generator, so sloppy blocks may declare it twice.
  bool is_hoisted_from_block = false;  // Declared by nothing but Annex B's copy of a function in a block.

  // Its context slot, or else the register that the generator gives it.
  uint32_t index = 0;

  // Code in [initialized_at, initialized_until) cannot run before the declaration has.
  uint32_t initialized_at = kNever;
  uint32_t initialized_until = kNever;

  uint32_t last_declared_at = 0;
};

enum class ScopeKind : uint8_t {
  Script,
  Module,
  Eval,
  Function,
  Body,  // Of a function whose parameters are more than plain names, or a static block.
  Block,
  Switch,
  Class,  // The private names.
  With,
};

// The first slots of some contexts have a fixed use.
inline constexpr uint32_t kBindingObjectSlot = 0;  // Of `with`, or of the variables that sloppy eval code adds.
inline constexpr uint32_t kModuleRecordSlot = 0;
inline constexpr uint32_t kInstanceBrandSlot = 0;  // Of a class with private methods.
inline constexpr uint32_t kStaticBrandSlot = 1;

struct Scope {
  ScopeKind kind;
  bool is_strict = false;
  bool is_arrow = false;
  bool contains_eval = false;       // Here or in any inner scope or function.
  bool has_eval_variables = false;  // Sloppy eval code may declare variables here.
  bool has_simple_parameters = true;
  bool is_derived_constructor = false;
  bool has_mapped_arguments = false;
  bool has_private_methods = false;
  bool joins_parent = false;  // Its lexical names may not repeat its parent's: a function body, a catch block.
  bool has_using = false;
  bool has_await_using = false;

  Scope* parent = nullptr;
  Variable* first_variable = nullptr;
  Variable* last_variable = nullptr;
  FunctionDeclaration* first_function = nullptr;  // Hoisted to the start of the scope.
  FunctionDeclaration* last_function = nullptr;
  Variable* arguments = nullptr;  // The variable that receives the arguments object.
  Name* own_name = nullptr;

  // Set for a scope that is outside the text being parsed. Its variables are listed there and not here.
  const ScopeDescription* description = nullptr;

  uint32_t slot_count = 0;
  uint32_t begin = 0;
  uint32_t created_at = 0;  // Of a function: see FunctionHeader.

  // While the scope is open: its depth, and where its part of the scope builder's lists starts.
  uint32_t depth = 0;
  uint32_t first_reference = 0;
  uint32_t first_block_function = 0;

  bool has_context() const { return slot_count != 0; }
  bool has_binding_object() const { return kind == ScopeKind::With || has_eval_variables; }
  bool is_function_boundary() const { return kind <= ScopeKind::Function; }
  bool holds_vars() const { return kind <= ScopeKind::Body; }
  bool is_sloppy_eval() const { return kind == ScopeKind::Eval && !is_strict; }

  Variable* find(const Name* name) const {
    Variable* variable = first_variable;
    while (variable != nullptr && variable->name != name) variable = variable->next;
    return variable;
  }
};

}  // namespace shoal::frontend
