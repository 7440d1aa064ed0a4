// WeakMap (24.3), WeakSet (24.4), WeakRef (26.1) and FinalizationRegistry (26.2).
#include "builtins/weak_collections.h"

#include "builtins/collections.h"
#include "builtins/leaves.h"
#include "builtins/library_state.h"

namespace shoal {
namespace {

template <CellKind kWeakKind>
struct WeakObject : Object {
  static constexpr CellKind kKind = kWeakKind;

  WeakTable* table;
};

using WeakMap = WeakObject<CellKind::WeakMap>;
using WeakSet = WeakObject<CellKind::WeakSet>;
using WeakRef = WeakObject<CellKind::WeakRef>;

struct Registration : Cell {
  WeakTable* target;
  Value held;  // The hole once it is unregistered or cleaned up.
  Registration* next;
  Registration* next_with_token;
};

struct FinalizationRegistry : Object {
  static constexpr CellKind kKind = CellKind::FinalizationRegistry;

  Value cleanup;
  Registration* registrations;
  WeakTable* by_token;
};

// 9.13 CanBeHeldWeakly
bool can_be_held_weakly(Value value) {
  return value.is_object() || (value.is_symbol() && value.as<Symbol>()->role != Symbol::Role::Registered);
}

Result<Value> require_weak_key(Runtime& rt, Value value) {
  if (!can_be_held_weakly(value)) return throw_is_not(rt, value, "an object or an unregistered symbol");
  return value;
}

// 24.3.1.1, 24.4.1.1
template <typename T, Intrinsic kPrototype>
Result<Value> weak_constructor(Runtime& rt, const CallInfo& info) {
  T* collection = TRY(create_from_constructor<T>(rt, info, kPrototype));
  rt.store(collection, collection->table, WeakTable::make(rt));
  return fill_collection(rt, collection, info[0], T::kKind == CellKind::WeakMap);
}

// 24.3.3.2, 24.4.3.3
template <typename T>
Result<Value> weak_delete(Runtime& rt, const CallInfo& info) {
  WeakTable::Entry* entry = TRY(this_as<T>(rt, info))->table->find(rt, info[0]);
  if (entry) *entry = {Value::null(), Value::hole()};
  return Value::boolean(entry != nullptr);
}

// 24.3.3.4, 24.4.3.4
template <typename T>
Result<Value> weak_has(Runtime& rt, const CallInfo& info) {
  return Value::boolean(TRY(this_as<T>(rt, info))->table->find(rt, info[0]) != nullptr);
}

// 24.3.3.5 set, 24.4.3.1 add
template <typename T>
Result<Value> weak_put(Runtime& rt, const CallInfo& info) {
  T* collection = TRY(this_as<T>(rt, info));
  const Value value = T::kKind == CellKind::WeakMap ? info[1] : kUndefined;
  rt.store(collection, collection->table, collection->table->put(rt, TRY(require_weak_key(rt, info[0])), value));
  return collection;
}

// 24.3.3.3
Result<Value> weak_map_get(Runtime& rt, const CallInfo& info) {
  const WeakTable::Entry* entry = TRY(this_as<WeakMap>(rt, info))->table->find(rt, info[0]);
  return entry ? entry->value : kUndefined;
}

// getOrInsert, getOrInsertComputed
template <bool kComputes>
Result<Value> weak_map_get_or_insert(Runtime& rt, const CallInfo& info) {
  WeakMap* map = TRY(this_as<WeakMap>(rt, info));
  const Value key = TRY(require_weak_key(rt, info[0]));
  if (kComputes) TRY(require_callable(rt, info[1]));
  if (const WeakTable::Entry* entry = map->table->find(rt, key)) return entry->value;
  const Value value = kComputes ? TRY(call(rt, info[1], kUndefined, {key})) : info[1];
  rt.store(map, map->table, map->table->put(rt, key, value));
  return value;
}

// 9.11 AddToKeptObjects
Value keep_for_this_turn(Runtime& rt, Value target) {
  gc::Rooted<HashTable*>& kept = library_state(rt).kept_alive;
  kept = (kept ? kept.get() : HashTable::make(rt))->put(rt, target, target);
  return target;
}

// 26.1.1.1
Result<Value> weak_ref_constructor(Runtime& rt, const CallInfo& info) {
  if (info.is_construct()) TRY(require_weak_key(rt, info[0]));
  WeakRef* reference = TRY(create_from_constructor<WeakRef>(rt, info, Intrinsic::WeakRefPrototype));
  rt.store(reference, reference->table, WeakTable::make_reference(rt, keep_for_this_turn(rt, info[0])));
  return reference;
}

// 26.1.3.2
Result<Value> weak_ref_deref(Runtime& rt, const CallInfo& info) {
  const Value target = TRY(this_as<WeakRef>(rt, info))->table->target();
  return target.is_null() ? kUndefined : keep_for_this_turn(rt, target);
}

void renew_canary(Runtime& rt) { library_state(rt).collection_canary = WeakTable::make_reference(rt, make_object(rt)); }

// 26.2.1.1
Result<Value> registry_constructor(Runtime& rt, const CallInfo& info) {
  if (info.is_construct()) TRY(require_callable(rt, info[0]));
  auto* registry =
      TRY(create_from_constructor<FinalizationRegistry>(rt, info, Intrinsic::FinalizationRegistryPrototype));
  registry->cleanup = info[0];
  rt.store(registry, registry->by_token, WeakTable::make(rt));
  gc::Rooted<WeakTable*>& registries = library_state(rt).finalization_registries;
  if (!registries) {
    registries = WeakTable::make(rt);
    renew_canary(rt);
  }
  registries = registries->put(rt, registry, kUndefined);
  return registry;
}

Registration* registrations_with_token(Runtime& rt, FinalizationRegistry* registry, Value token) {
  const WeakTable::Entry* entry = registry->by_token->find(rt, token);
  return entry ? static_cast<Registration*>(entry->value.cell()) : nullptr;
}

// 26.2.3.2
Result<Value> registry_register(Runtime& rt, const CallInfo& info) {
  auto* registry = TRY(this_as<FinalizationRegistry>(rt, info));
  if (TRY(require_weak_key(rt, info[0])) == info[1])
    return throw_type_error(rt, "The target and the held value must not be the same");
  const Value token = info[2].is_undefined() ? kUndefined : TRY(require_weak_key(rt, info[2]));
  WeakTable* target = WeakTable::make_reference(rt, info[0]);
  auto* registration = make_cell<Registration>(rt);
  registration->target = target;
  registration->held = info[1];
  registration->next = registry->registrations;
  registration->next_with_token = registrations_with_token(rt, registry, token);
  rt.store(registry, registry->registrations, registration);
  if (!token.is_undefined()) rt.store(registry, registry->by_token, registry->by_token->put(rt, token, registration));
  return kUndefined;
}

// 26.2.3.3
Result<Value> registry_unregister(Runtime& rt, const CallInfo& info) {
  auto* registry = TRY(this_as<FinalizationRegistry>(rt, info));
  bool removed = false;
  Registration* registration = registrations_with_token(rt, registry, TRY(require_weak_key(rt, info[0])));
  for (; registration; registration = std::exchange(registration->next_with_token, nullptr))
    removed |= !std::exchange(registration->held, Value::hole()).is_hole();
  return Value::boolean(removed);
}

// 9.12 CleanupFinalizationRegistry
Result<void> run_cleanup(Runtime& rt, Value cleanup, Value registration, Value) {
  const Value held = std::exchange(static_cast<Registration*>(registration.cell())->held, Value::hole());
  if (!held.is_hole()) TRY(call(rt, cleanup, kUndefined, {held}));
  return {};
}

bool enqueue_cleanups(Runtime& rt, FinalizationRegistry* registry) {
  bool has_any = false;
  Registration* registration = std::exchange(registry->registrations, nullptr);
  while (registration) {
    Registration* next = std::exchange(registration->next, nullptr);
    if (registration->target->target().is_null()) {
      rt.enqueue_job(run_cleanup, registry->cleanup, registration);
      has_any = true;
    } else if (!registration->held.is_hole()) {
      rt.store(registration, registration->next, registry->registrations);
      rt.store(registry, registry->registrations, registration);
    }
    registration = next;
  }
  return has_any;
}

constexpr Row kWeakMapRows[] = {prototype_row(Intrinsic::WeakMapPrototype)};
constexpr Row kWeakMapPrototypeRows[] = {
    constructor_row(Intrinsic::WeakMap),
    Row::method("delete", weak_delete<WeakMap>, 1),
    Row::method("get", weak_map_get, 1),
    Row::method("getOrInsert", weak_map_get_or_insert<false>, 2),
    Row::method("getOrInsertComputed", weak_map_get_or_insert<true>, 2),
    Row::method("has", weak_has<WeakMap>, 1),
    Row::method("set", weak_put<WeakMap>, 2),
    Row::tag("WeakMap"),
};

constexpr Row kWeakSetRows[] = {prototype_row(Intrinsic::WeakSetPrototype)};
constexpr Row kWeakSetPrototypeRows[] = {
    constructor_row(Intrinsic::WeakSet),
    Row::method("add", weak_put<WeakSet>, 1),
    Row::method("delete", weak_delete<WeakSet>, 1),
    Row::method("has", weak_has<WeakSet>, 1),
    Row::tag("WeakSet"),
};

constexpr Row kWeakRefRows[] = {prototype_row(Intrinsic::WeakRefPrototype)};
constexpr Row kWeakRefPrototypeRows[] = {
    constructor_row(Intrinsic::WeakRef),
    Row::method("deref", weak_ref_deref, 0),
    Row::tag("WeakRef"),
};

constexpr Row kRegistryRows[] = {prototype_row(Intrinsic::FinalizationRegistryPrototype)};
constexpr Row kRegistryPrototypeRows[] = {
    constructor_row(Intrinsic::FinalizationRegistry),
    Row::method("register", registry_register, 2),
    Row::method("unregister", registry_unregister, 1),
    Row::tag("FinalizationRegistry"),
};

constexpr LeafMethod kLeaves[] = {
    leaf_method<weak_map_get, has_receiver<WeakMap>>("WeakMap.get"),
    leaf_method<weak_has<WeakMap>, has_receiver<WeakMap>>("WeakMap.has", types::kBoolean),
    leaf_method<weak_has<WeakSet>, has_receiver<WeakSet>>("WeakSet.has", types::kBoolean),
};

constexpr BuiltinObject kTables[] = {
    constructor_table(Intrinsic::WeakMap, "WeakMap", weak_constructor<WeakMap, Intrinsic::WeakMapPrototype>, 0,
                      kWeakMapRows),
    object_table(Intrinsic::WeakMapPrototype, kWeakMapPrototypeRows),
    constructor_table(Intrinsic::WeakSet, "WeakSet", weak_constructor<WeakSet, Intrinsic::WeakSetPrototype>, 0,
                      kWeakSetRows),
    object_table(Intrinsic::WeakSetPrototype, kWeakSetPrototypeRows),
    constructor_table(Intrinsic::WeakRef, "WeakRef", weak_ref_constructor, 1, kWeakRefRows),
    object_table(Intrinsic::WeakRefPrototype, kWeakRefPrototypeRows),
    constructor_table(Intrinsic::FinalizationRegistry, "FinalizationRegistry", registry_constructor, 1, kRegistryRows),
    object_table(Intrinsic::FinalizationRegistryPrototype, kRegistryPrototypeRows),
};

// The entry with this key, or else the unused one where it would go.
WeakTable::Entry* probe(Runtime& rt, WeakTable* table, Value key) {
  for (uint32_t index = rt.heap.identity_hash(key.cell());; ++index) {
    WeakTable::Entry* entry = &table->entries()[index & (table->capacity - 1)];
    if (entry->key == key || entry->key.is_hole()) return entry;
  }
}

}  // namespace

WeakTable* WeakTable::make(Runtime& rt, uint32_t capacity) {
  auto* table = make_cell<WeakTable>(rt, kKind, sizeof(WeakTable) + capacity * sizeof(Entry));
  table->capacity = capacity;
  return table;
}

WeakTable* WeakTable::make_reference(Runtime& rt, Value target) {
  WeakTable* table = make(rt, 1);
  table->entries()[0] = {target, kUndefined};
  return table;
}

WeakTable::Entry* WeakTable::find(Runtime& rt, Value key) {
  if (!can_be_held_weakly(key)) return nullptr;
  Entry* entry = probe(rt, this, key);
  return entry->key == key ? entry : nullptr;
}

WeakTable* WeakTable::put(Runtime& rt, Value key, Value value) {
  WeakTable* table = this;
  if (used >= capacity / 4 * 3) {
    table = make(rt, std::bit_ceil<uint32_t>(2 * std::ranges::count_if(entries(), &Entry::is_live) + 4));
    for (const Entry& entry : entries()) {
      if (!entry.is_live()) continue;
      *probe(rt, table, entry.key) = entry;
      ++table->used;
    }
  }
  Entry* entry = probe(rt, table, key);
  if (entry->key.is_hole()) ++table->used;
  *entry = {key, value};
  rt.heap.write_barrier_range(table, entry, entry + 1);
  return table;
}

bool enqueue_finalization_jobs(Runtime& rt) {
  LibraryState& state = library_state(rt);
  if (!state.finalization_registries || !state.collection_canary->target().is_null()) return false;
  renew_canary(rt);
  bool has_any = false;
  for (const WeakTable::Entry& entry : state.finalization_registries->entries())
    if (entry.is_live()) has_any |= enqueue_cleanups(rt, entry.key.as<FinalizationRegistry>());
  return has_any;
}

void install_weak_collections(Runtime& rt) {
  rt.heap.set_layout(static_cast<uint8_t>(CellKind::WeakTable),
                     {.raw_begin = 1, .raw_end = 2, .holds_ephemerons = true});
  rt.add_builtins(kTables);
  add_leaves(rt, kLeaves);
}

}  // namespace shoal
