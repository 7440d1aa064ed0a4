// Map and Set objects, and what other built-ins share with them.
#pragma once

#include "builtins/array_like.h"
#include "runtime/hash_table.h"

namespace shoal {

struct MapObject : Collection {
  static constexpr CellKind kKind = CellKind::Map;
};

struct SetObject : Collection {
  static constexpr CellKind kKind = CellKind::Set;

  static SetObject* make(Runtime& rt, HashTable* table);
  Result<void> add(Runtime& rt, Value member) { return put(rt, member, canonical_key(member)); }
};

// 7.3.35 GroupBy: a table from each key to an array of its items.
enum class GroupKeys : uint8_t { PropertyKeys, AnyValues };
Result<HashTable*> group_by(Runtime& rt, Value items, Value callback, GroupKeys keys);

// 24.1.1.2 AddEntriesFromIterable, with visit(key, value) as the adder.
template <typename Visit>
Result<void> for_each_entry(Runtime& rt, Value iterable, Visit visit) {
  return for_each_value(rt, iterable, [&](Value item) -> Result<void> {
    if (!item.is_object())
      return throw_type_error(rt, "Iterator value {} is not an entry object", {describe(rt, item)});
    const Value key = TRY(get_element(rt, item.as<Object>(), 0));
    return visit(key, TRY(get_element(rt, item.as<Object>(), 1)));
  });
}

// The last steps of the constructors of Map, Set, WeakMap and WeakSet: calls `set` or `add` for each item.
Result<Value> fill_collection(Runtime& rt, Object* collection, Value iterable, bool has_values);

// The methods that combine and compare sets, in set_algebra.cpp.
Result<Value> set_difference(Runtime& rt, const CallInfo& info);
Result<Value> set_intersection(Runtime& rt, const CallInfo& info);
Result<Value> set_is_disjoint_from(Runtime& rt, const CallInfo& info);
Result<Value> set_is_subset_of(Runtime& rt, const CallInfo& info);
Result<Value> set_is_superset_of(Runtime& rt, const CallInfo& info);
Result<Value> set_symmetric_difference(Runtime& rt, const CallInfo& info);
Result<Value> set_union(Runtime& rt, const CallInfo& info);

}  // namespace shoal
