// Variables that closures capture live in contexts, one for each run of a scope.
//
//   header | parent | scope | slots ...
#pragma once

#include <memory>

#include "runtime/assumption.h"
#include "runtime/value.h"

namespace shoal {

namespace frontend {
struct ScopeDescription;
}

struct Context;

// What all contexts of one scope share. Never moves.
struct ScopeInfo : Cell {
  static constexpr CellKind kKind = CellKind::ScopeInfo;

  std::shared_ptr<const frontend::ScopeDescription> description;
  uint32_t slot_count;
  // Stops at 2. While it is 1, as for a module's scope, the compiler treats the one context as a constant.
  uint32_t context_count;
  // Made by the compiler when it does so. The second context breaks it.
  Assumption* has_one_context;
  // That one context, which this does not keep alive. Else null.
  Context* only_context;
};

struct Context : Cell {
  static constexpr CellKind kKind = CellKind::Context;

  // Full of holes.
  static Context* make(Runtime& rt, ScopeInfo* scope, Context* parent);
  static Context* clone(Runtime& rt, Context* original);

  Value* slots() { return reinterpret_cast<Value*>(this + 1); }

  Context* parent;  // Null for the realm's empty context, in which scripts run.
  ScopeInfo* scope;
};

}  // namespace shoal
