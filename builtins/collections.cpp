// Map (24.1), Set (24.2) and their iterators.
#include "builtins/collections.h"

#include "builtins/leaves.h"

namespace shoal {
namespace {

// 24.1.1.1, 24.2.2.1
template <typename T, Intrinsic kPrototype>
Result<Value> collection_constructor(Runtime& rt, const CallInfo& info) {
  T* collection = TRY(create_from_constructor<T>(rt, info, kPrototype));
  rt.store(collection, collection->table, HashTable::make(rt));
  return fill_collection(rt, collection, info[0], T::kKind == CellKind::Map);
}

// 24.1.2.1
Result<Value> map_group_by(Runtime& rt, const CallInfo& info) {
  HashTable* groups = TRY(group_by(rt, info[0], info[1], GroupKeys::AnyValues));
  auto* map = allocate_object<MapObject>(rt, rt.intrinsic(Intrinsic::MapPrototype));
  rt.store(map, map->table, groups);
  return map;
}

// 24.1.3.1, 24.2.4.2
template <typename T>
Result<Value> collection_clear(Runtime& rt, const CallInfo& info) {
  T* collection = TRY(this_as<T>(rt, info));
  rt.store(collection, collection->table, collection->table->clear(rt));
  return kUndefined;
}

// 24.1.3.3, 24.2.4.4
template <typename T>
Result<Value> collection_delete(Runtime& rt, const CallInfo& info) {
  return Value::boolean(TRY(this_as<T>(rt, info))->remove(rt, info[0]));
}

// 24.1.3.5, 24.2.4.7
template <typename T>
Result<Value> collection_for_each(Runtime& rt, const CallInfo& info) {
  T* collection = TRY(this_as<T>(rt, info));
  const Value callback = TRY(require_callable(rt, info[0]));
  for (HashCursor cursor{collection->table}; const HashTable::Entry* entry = cursor.next();)
    TRY(call(rt, callback, info[1], {entry->value, entry->key, collection}));
  return kUndefined;
}

// 24.1.3.7, 24.2.4.8
template <typename T>
Result<Value> collection_has(Runtime& rt, const CallInfo& info) {
  return Value::boolean(TRY(this_as<T>(rt, info))->table->find(rt, info[0]) != nullptr);
}

// 24.1.3.10, 24.2.4.14
template <typename T>
Result<Value> collection_size(Runtime& rt, const CallInfo& info) {
  return Value::number(TRY(this_as<T>(rt, info))->table->size);
}

// 24.1.3.6
Result<Value> map_get(Runtime& rt, const CallInfo& info) {
  const HashTable::Entry* entry = TRY(this_as<MapObject>(rt, info))->table->find(rt, info[0]);
  return entry ? entry->value : kUndefined;
}

// 24.1.3.9
Result<Value> map_set(Runtime& rt, const CallInfo& info) {
  TRY(TRY(this_as<MapObject>(rt, info))->put(rt, info[0], info[1]));
  return info.receiver;
}

// getOrInsert, getOrInsertComputed
template <bool kComputes>
Result<Value> map_get_or_insert(Runtime& rt, const CallInfo& info) {
  MapObject* map = TRY(this_as<MapObject>(rt, info));
  if (kComputes) TRY(require_callable(rt, info[1]));
  if (const HashTable::Entry* entry = map->table->find(rt, info[0])) return entry->value;
  const Value value = kComputes ? TRY(call(rt, info[1], kUndefined, {canonical_key(info[0])})) : info[1];
  TRY(map->put(rt, info[0], value));
  return value;
}

// 24.2.4.1
Result<Value> set_add(Runtime& rt, const CallInfo& info) {
  TRY(TRY(this_as<SetObject>(rt, info))->add(rt, info[0]));
  return info.receiver;
}

// 24.1.5.1 CreateMapIterator, 24.2.6.1 CreateSetIterator
template <typename T, Yields kYields>
Result<Value> collection_iterator(Runtime& rt, const CallInfo& info) {
  constexpr bool kIsMap = T::kKind == CellKind::Map;
  T* collection = TRY(this_as<T>(rt, info));
  auto* iterator = allocate_object<std::conditional_t<kIsMap, MapIterator, SetIterator>>(
      rt, rt.intrinsic(kIsMap ? Intrinsic::MapIteratorPrototype : Intrinsic::SetIteratorPrototype));
  iterator->table = collection->table;
  iterator->index = Value::int32(0);
  iterator->yields = Value::int32(static_cast<int32_t>(kYields));
  return iterator;
}

// 24.1.5.2.1, 24.2.6.2.1
template <typename Iterator>
Result<Value> collection_iterator_step(Runtime& rt, Iterator* iterator) {
  if (!iterator->table) return Value::hole();
  HashCursor cursor{iterator->table, static_cast<uint32_t>(iterator->index.as_int32())};
  const HashTable::Entry* entry = cursor.next();
  if (!entry || cursor.table != iterator->table) rt.store(iterator, iterator->table, entry ? cursor.table : nullptr);
  if (!entry) return Value::hole();
  iterator->index = Value::number(cursor.index);
  const auto yields = static_cast<Yields>(iterator->yields.as_int32());
  if (yields == Yields::Entries) return make_pair(rt, entry->key, entry->value);
  return yields == Yields::Keys ? entry->key : entry->value;
}

constexpr Row kMapRows[] = {
    prototype_row(Intrinsic::MapPrototype),
    Row::method("groupBy", map_group_by, 2),
    kSpeciesRow,
};

constexpr Row kMapPrototypeRows[] = {
    constructor_row(Intrinsic::Map),
    Row::method("clear", collection_clear<MapObject>, 0),
    Row::method("delete", collection_delete<MapObject>, 1),
    Row::link("entries", Intrinsic::MapEntries),
    Row::method("forEach", collection_for_each<MapObject>, 1),
    Row::method("get", map_get, 1),
    Row::method("getOrInsert", map_get_or_insert<false>, 2),
    Row::method("getOrInsertComputed", map_get_or_insert<true>, 2),
    Row::method("has", collection_has<MapObject>, 1),
    Row::method("keys", collection_iterator<MapObject, Yields::Keys>, 0, Known::MapKeys),
    Row::method("set", map_set, 2),
    Row::accessor("size", collection_size<MapObject>),
    Row::method("values", collection_iterator<MapObject, Yields::Values>, 0, Known::MapValues),
    Row::link("@@iterator", Intrinsic::MapEntries),
    Row::tag("Map"),
};

constexpr Row kSetRows[] = {prototype_row(Intrinsic::SetPrototype), kSpeciesRow};

constexpr Row kSetPrototypeRows[] = {
    constructor_row(Intrinsic::Set),
    Row::method("add", set_add, 1),
    Row::method("clear", collection_clear<SetObject>, 0),
    Row::method("delete", collection_delete<SetObject>, 1),
    Row::method("difference", set_difference, 1),
    Row::method("entries", collection_iterator<SetObject, Yields::Entries>, 0),
    Row::method("forEach", collection_for_each<SetObject>, 1),
    Row::method("has", collection_has<SetObject>, 1),
    Row::method("intersection", set_intersection, 1),
    Row::method("isDisjointFrom", set_is_disjoint_from, 1),
    Row::method("isSubsetOf", set_is_subset_of, 1),
    Row::method("isSupersetOf", set_is_superset_of, 1),
    Row::link("keys", Intrinsic::SetValues),
    Row::accessor("size", collection_size<SetObject>),
    Row::method("symmetricDifference", set_symmetric_difference, 1),
    Row::method("union", set_union, 1),
    Row::link("values", Intrinsic::SetValues),
    Row::link("@@iterator", Intrinsic::SetValues),
    Row::tag("Set"),
};

constexpr Row kMapIteratorRows[] = {
    Row::method("next", iterator_next<MapIterator, collection_iterator_step>, 0, Known::MapIteratorNext),
    Row::tag("Map Iterator"),
};

constexpr Row kSetIteratorRows[] = {
    Row::method("next", iterator_next<SetIterator, collection_iterator_step>, 0, Known::SetIteratorNext),
    Row::tag("Set Iterator"),
};

template <typename T>
bool has_room(Runtime&, Value receiver, Value, Value) {
  return receiver.is<T>() && receiver.as<T>()->table->size < HashTable::kMaxSize;
}

template <typename Iterator>
bool can_step_in_leaf(Runtime& rt, Iterator* iterator) {
  return can_yield_in_leaf(rt, iterator->yields);
}

constexpr LeafMethod kLeaves[] = {
    leaf_method<map_get, has_receiver<MapObject>>("Map.get"),
    changing_receiver(leaf_method<map_set, has_room<MapObject>>("Map.set", types::kPlainObject)),
    leaf_method<collection_has<MapObject>, has_receiver<MapObject>>("Map.has", types::kBoolean),
    changing_receiver(
        leaf_method<collection_delete<MapObject>, has_receiver<MapObject>>("Map.delete", types::kBoolean)),
    leaf_method<collection_size<MapObject>, has_receiver<MapObject>>("Map.size", types::kInt32),
    changing_receiver(leaf_method<set_add, has_room<SetObject>>("Set.add", types::kPlainObject)),
    leaf_method<collection_has<SetObject>, has_receiver<SetObject>>("Set.has", types::kBoolean),
    changing_receiver(
        leaf_method<collection_delete<SetObject>, has_receiver<SetObject>>("Set.delete", types::kBoolean)),
    leaf_method<collection_size<SetObject>, has_receiver<SetObject>>("Set.size", types::kInt32),
    leaf_iterator<MapIterator, collection_iterator_step, can_step_in_leaf>("MapIterator.next"),
    leaf_iterator<SetIterator, collection_iterator_step, can_step_in_leaf>("SetIterator.next"),
};

constexpr BuiltinObject kTables[] = {
    constructor_table(Intrinsic::Map, "Map", collection_constructor<MapObject, Intrinsic::MapPrototype>, 0, kMapRows),
    object_table(Intrinsic::MapPrototype, kMapPrototypeRows),
    object_table(Intrinsic::MapIteratorPrototype, kMapIteratorRows, Intrinsic::IteratorPrototype),
    function_table(Intrinsic::MapEntries, "entries", collection_iterator<MapObject, Yields::Entries>, 0,
                   Known::MapEntries),
    constructor_table(Intrinsic::Set, "Set", collection_constructor<SetObject, Intrinsic::SetPrototype>, 0, kSetRows),
    object_table(Intrinsic::SetPrototype, kSetPrototypeRows),
    object_table(Intrinsic::SetIteratorPrototype, kSetIteratorRows, Intrinsic::IteratorPrototype),
    function_table(Intrinsic::SetValues, "values", collection_iterator<SetObject, Yields::Values>, 0, Known::SetValues),
};

}  // namespace

SetObject* SetObject::make(Runtime& rt, HashTable* table) {
  auto* set = allocate_object<SetObject>(rt, rt.intrinsic(Intrinsic::SetPrototype));
  set->table = table;
  return set;
}

Result<HashTable*> group_by(Runtime& rt, Value items, Value callback, GroupKeys keys) {
  TRY(require_callable(rt, callback));
  HashTable* groups = HashTable::make(rt);
  uint64_t index = 0;
  TRY(for_each_value(rt, items, [&](Value item) -> Result<void> {
    Value key = TRY(call(rt, callback, kUndefined, {item, Value::number(index++)}));
    if (keys == GroupKeys::PropertyKeys) key = TRY(to_property_key(rt, key)).to_value(rt);
    if (const HashTable::Entry* entry = groups->find(rt, key))
      return append_element(rt, entry->value.as<Array>(), item);
    groups = groups->put(rt, key, make_array(rt, {&item, 1}));
    return {};
  }));
  return groups;
}

Result<Value> fill_collection(Runtime& rt, Object* collection, Value iterable, bool has_values) {
  if (iterable.is_nullish()) return collection;
  const Value adder = TRY(require_callable(rt, TRY(get(rt, collection, has_values ? rt.names.set : rt.names.add))));
  const auto* native = adder.try_as<NativeFunction>();
  const bool is_plain =
      native &&
      (collection->is<MapObject>() ? native->code == map_set : collection->is<SetObject>() && native->code == set_add);
  const auto add = [&](std::initializer_list<Value> arguments) -> Result<void> {
    const Value* values = arguments.begin();
    if (is_plain)
      return collection->as<Collection>()->put(rt, values[0], has_values ? values[1] : canonical_key(values[0]));
    TRY(call(rt, adder, collection, arguments));
    return {};
  };
  TRY(has_values ? for_each_entry(rt, iterable, [&](Value key, Value value) { return add({key, value}); })
                 : for_each_value(rt, iterable, [&](Value member) { return add({member}); }));
  return collection;
}

void install_collections(Runtime& rt) {
  HashTable::set_layout(rt);
  rt.add_builtins(kTables);
  add_leaves(rt, kLeaves);
}

}  // namespace shoal
