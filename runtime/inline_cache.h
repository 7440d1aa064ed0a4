// The instructions that have caches, in full: each tries the site's entries, then does the operation the long way and
// updates the site. A tier may put its own fast path in front. `owner` is the function that the site belongs to, and
// decides strictness.
#pragma once

#include <functional>

#include "runtime/feedback.h"

namespace shoal::cached {

Result<Value> load_named(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object, PropertyKey name);
Result<Value> load_super(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value start, PropertyKey name,
                         Value receiver);
Result<Value> load_keyed(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object, Value key);
Result<Value> has_keyed(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object, Value key);

Result<void> store_named(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object, PropertyKey name,
                         Value value);
Result<void> define_named(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object, PropertyKey name,
                          Value value);
Result<void> store_keyed(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object, Value key, Value value);
Result<void> define_keyed(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object, Value key, Value value);

// For the names that the runtime itself keeps asking for, with no site: through the table of megamorphic sites.
Result<Value> load_shared(Runtime& rt, Value object, PropertyKey name);
// Whether that is known to run nothing and give undefined.
bool surely_lacks(Runtime& rt, Value object, PropertyKey name);
// The same way, an assignment as strict code makes it.
Result<void> store_shared(Runtime& rt, Value object, PropertyKey name, Value value);
// For spread and Object.assign: copies all of an object's properties at once, if the two shapes have met before and
// nothing came of it but new properties. Otherwise `one_by_one` must do it.
Result<void> copy_properties(Runtime& rt, Object* target, Object* source,
                             const std::function<Result<void>()>& one_by_one);

Value load_prototype(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object);
Value test_array_iterable(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value iterable);
Result<Value> load_iteration_length(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value array);

Result<Value> load_global(Runtime& rt, FunctionInfo* owner, GlobalSite& site, PropertyKey name, bool is_inside_typeof);
Result<void> store_global(Runtime& rt, FunctionInfo* owner, GlobalSite& site, PropertyKey name, Value value);

Result<Value> create_this(Runtime& rt, FunctionInfo* owner, ConstructSite& site, Value callee, Value new_target);

// The names are the owner's constants from first_name on.
Object* create_object_literal(Runtime& rt, FunctionInfo* owner, LiteralSite& site, uint32_t first_name,
                              std::span<const Value> values, uint32_t capacity);
Array* create_array_literal(Runtime& rt, FunctionInfo* owner, LiteralSite& site, std::span<const Value> values);

// `Array(length)` or `new Array(length)` at a site that calls nothing else, for a length of at most kMaxDenseLength.
Array* create_array_of_length(Runtime& rt, CallSite& site, uint32_t length);

// The entry that a site of `owner` would make to load a name from this shape; Generic if there is no better one.
// The compiler asks when it knows more than the site does. Runs no JavaScript.
CacheEntry plan_load(Runtime& rt, FunctionInfo* owner, Shape* shape, PropertyKey name);

// Holds while no object on the shape's prototype chain gains, loses or reconfigures a property, changes a constant one,
// gets its first element, or changes its own prototype. Null if the chain has a proxy.
Assumption* prototype_chain_unchanged(Runtime& rt, Shape* shape);

}  // namespace shoal::cached
