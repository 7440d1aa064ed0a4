// How a property site takes on entries, on its way from uninitialized to megamorphic.
#pragma once

#include "runtime/feedback.h"
#include "runtime/function_info.h"
#include "runtime/properties.h"
#include "runtime/state.h"

namespace shoal::cached {

using Action = CacheEntry::Action;

inline bool is_megamorphic(const PropertySite& site) { return site.state == PropertySite::State::Megamorphic; }

// The entry for this shape, if its condition holds. Counts a use.
inline CacheEntry* find_entry(PropertySite& site, ShapeId shape) {
  for (uint32_t index = 0; index < site.entry_count; ++index) {
    CacheEntry& entry = site.entry(index);
    if (entry.shape != shape) continue;
    ++entry.count;
    return entry.applies() ? &entry : nullptr;
  }
  return nullptr;
}

// Replaces any entry for the same shape. The key is only for the event log.
void add_entry(Runtime& rt, FunctionInfo* owner, PropertySite& site, CacheEntry entry, PropertyKey key = {});
void make_megamorphic(Runtime& rt, FunctionInfo* owner, PropertySite& site, PropertyKey key = {}, ShapeId missed = 0);

// Offers an entry to the table that megamorphic sites share.
void share_entry(Runtime& rt, SharedCache& cache, PropertyKey key, const CacheEntry& entry);

// The commonest store at a megamorphic site: to an inline field that the shared table knows. False if it is another.
SHOAL_INLINE bool try_shared_store(Runtime& rt, Value target, PropertyKey name, Value value) {
  if (!target.is_cell()) return false;
  const CacheEntry* entry = rt.state().store_cache.find(target.cell()->shape_id, name);
  if (!entry || (entry->action != Action::StoreInline && entry->action != Action::AddInline) ||
      !entry->type.admit(value))
    return false;
  auto* object = target.as<Object>();
  if (entry->action == Action::AddInline) rt.store_shape(object, entry->operand.as<Shape>()->id);
  rt.store(object, object->word(entry->slot), value);
  return true;
}

// The condition of entries that add properties under this root. Null if the prototype chain has a proxy.
Assumption* additions_unchanged(Runtime& rt, TreeShape* root);

// The value's shape, after moving it off a deprecated one.
inline Shape* current_shape(Runtime& rt, PropertySite& site, Value value) {
  if (rt.shape(value.shape_id())->is_deprecated) [[unlikely]] {
    site.saw_deprecated_shape = true;
    migrate(rt, value.as<Object>());
  }
  return rt.shape(value.shape_id());
}

// Each records that an entry is about to depend on the shape: on its properties as they are, or also on what it lacks.
// False for a dictionary that changes too often for that.
bool rely_on_presence(Shape* shape);
bool rely_on_absence(Shape* shape);

inline CacheEntry generic_entry(const Shape* shape) { return {.shape = shape->id, .action = Action::Generic}; }

// Where the lookup of a name that an object lacks ends among its prototypes.
struct Inherited {
  // Null if the answer cannot be cached.
  Assumption* condition = nullptr;
  // Null if no prototype has the name.
  Object* holder = nullptr;
  Property* property = nullptr;
};
Inherited find_inherited(Runtime& rt, FunctionInfo* owner, Shape* shape, PropertyKey name);

// With no owner, the runtime itself is storing.
inline OnRefusal refusal_in(const FunctionInfo* owner) {
  return !owner || owner->description->is_strict ? OnRefusal::Throw : OnRefusal::ReturnFalse;
}

// What a keyed site does for a string or a symbol.
Result<Value> has_named(Runtime& rt, FunctionInfo* owner, PropertySite& site, Object* object, PropertyKey name);
enum class StoreMode : uint8_t { Assign, Define };
Result<void> store_name(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object, PropertyKey name,
                        Value value, StoreMode mode, bool is_computed);

}  // namespace shoal::cached
