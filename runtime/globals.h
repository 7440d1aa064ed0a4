// Global variables. Those of `var` and `function` are properties of the global object; those of `let`, `const` and
// `class` are kept beside it and shadow it. Either kind lives in a PropertyCell, which sites and compiled code refer
// to.
#pragma once

#include "runtime/realm.h"

namespace shoal {

// Null if no script has declared the name.
PropertyCell* find_lexical_global(Runtime& rt, Realm& realm, PropertyKey name);
// The name must be new. The variable starts uninitialized.
void declare_lexical_global(Runtime& rt, Realm& realm, PropertyKey name, bool is_const);
void initialize_lexical_global(Runtime& rt, Realm& realm, PropertyKey name, Value value);

// The cell of the variable that the name refers to. Null if it is no plain variable.
PropertyCell* find_global_cell(Runtime& rt, Realm& realm, PropertyKey name);

// The meanings of LdaGlobal and StaGlobal.
Result<Value> load_global(Runtime& rt, Realm& realm, PropertyKey name, bool is_inside_typeof);
Result<void> store_global(Runtime& rt, Realm& realm, PropertyKey name, Value value, bool is_strict);

}  // namespace shoal
