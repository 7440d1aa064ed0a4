// The object of `import * as name` (ECMA-262 10.4.6).
#pragma once

#include "runtime/object.h"

namespace shoal {

struct ModuleNamespace : Object {
  static constexpr CellKind kKind = CellKind::ModuleNamespace;

  static ModuleNamespace* make(Runtime& rt);

  // The export's current value is `*variable`, a word of `holder`; the hole means it is uninitialized.
  void add_export(Runtime& rt, PropertyKey name, Cell* holder, const Value* variable);

  bool has(Runtime& rt, PropertyKey name) const;
  // The hole if there is no such export. Throws if it is uninitialized.
  Result<Value> read(Runtime& rt, PropertyKey name) const;

  // Maps each name to a ValueArray of its holder and the index of the word.
  Object* exports;
};

}  // namespace shoal
