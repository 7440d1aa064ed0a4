// Makes built-in objects from their tables, as late as possible.
#pragma once

#include "runtime/realm.h"

namespace shoal {

// Gives a property that still has a lazy_row its value.
void make_lazy_property(Runtime& rt, Object* object, Property& property);

// Gives an object that has no table yet the rows of one. They must outlive the runtime.
void add_lazy_properties(Runtime& rt, Realm& realm, Object* object, std::span<const BuiltinProperty> rows);

}  // namespace shoal
