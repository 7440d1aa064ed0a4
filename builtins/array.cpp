// The Array constructor, the tables of Array (23.1), and array iterators.
#include "builtins/array_methods.h"
#include "builtins/buffers.h"
#include "builtins/leaves.h"

namespace shoal {
namespace {

// 23.1.1.1
Result<Value> array_constructor(Runtime& rt, const CallInfo& info) {
  const bool is_subclass = info.is_construct() && info.new_target != info.callee;
  Object* prototype =
      is_subclass ? TRY(prototype_from_constructor(rt, info.new_target, Intrinsic::ArrayPrototype)) : nullptr;
  if (info.count == 1 && info[0].is_number()) {
    const double length = info[0].as_number();
    if (length != double_to_uint32(length)) return throw_range_error(rt, "Invalid array length");
    return make_array_of_length(rt, double_to_uint32(length), prototype);
  }
  if (!prototype) return make_array(rt, info.arguments());
  const ElementsKind kind = kind_for(info.arguments(), ElementsKind::PackedInt32);
  return make_array(rt, Shape::initial(rt, CellKind::Array, prototype, kind), info.arguments());
}

// 23.1.2.1
Result<Value> array_from(Runtime& rt, const CallInfo& info) {
  const Value items = info[0];
  const Value mapper = info[1].is_undefined() ? kUndefined : TRY(require_callable(rt, info[1]));
  uint64_t index = 0;
  const auto add = [&](ArrayResult& result, Value value) -> Result<void> {
    if (!mapper.is_undefined()) value = TRY(call(rt, mapper, info[2], {value, Value::number(index)}));
    return result.define(rt, index++, value);
  };

  if (items.is<Array>() && iterates_by_index(rt, items) && info.receiver == rt.intrinsic(Intrinsic::Array)) {
    ArrayResult result = TRY(ArrayResult::make(rt, items.as<Array>()->length));
    TRY(for_each_value(rt, items, [&](Value value) { return add(result, value); }));
    return result.finish(rt, index);
  }
  if (const Value method = TRY(get_method(rt, items, rt.symbols.iterator)); !method.is_undefined()) {
    ArrayResult result = TRY(ArrayResult::from_constructor(rt, info.receiver, std::nullopt));
    const IteratorRecord record = TRY(IteratorRecord::open_with_method(rt, items, method));
    TRY(iterate(rt, record, [&](Value value) { return add(result, value); }));
    return result.finish(rt, index);
  }
  const ArrayLike source = TRY(ArrayLike::from(rt, items));
  ArrayResult result = TRY(ArrayResult::from_constructor(rt, info.receiver, source.length));
  while (index < source.length) TRY(add(result, TRY(get_element(rt, source.object, index))));
  return result.finish(rt, index);
}

// 23.1.2.2
Result<Value> array_is_array(Runtime& rt, const CallInfo& info) { return as_value(is_array(rt, info[0])); }

// 23.1.2.3
Result<Value> array_of(Runtime& rt, const CallInfo& info) {
  ArrayResult result = TRY(ArrayResult::from_constructor(rt, info.receiver, info.count));
  for (uint32_t index = 0; index < info.count; ++index) TRY(result.define(rt, index, info[index]));
  return result.finish(rt, info.count);
}

// 23.1.3.36
Result<Value> array_to_string(Runtime& rt, const CallInfo& info) {
  Object* object = TRY(to_object(rt, info.receiver));
  const Value join = TRY(get(rt, object, rt.names.join));
  return call(rt, join.is_callable() ? join : rt.intrinsic(Intrinsic::ObjectToString), object);
}

// 23.1.3.5 entries, 23.1.3.19 keys, 23.1.3.38 values
template <Yields kYields>
Result<Value> array_iterator(Runtime& rt, const CallInfo& info) {
  return make_array_iterator(rt, TRY(to_object(rt, info.receiver)), kYields);
}

// 23.1.5.2.1
Result<Value> array_iterator_step(Runtime& rt, ArrayIterator* iterator) {
  Object* iterated = iterator->iterated;
  const Value key = iterator->index;
  if (key == Value::int32(ArrayIterator::kExhausted)) return Value::hole();
  const auto index = static_cast<uint64_t>(key.as_number());
  auto* typed = iterated->try_as<TypedArray>();
  if (index >= (typed ? TRY(checked_length(rt, typed)) : TRY(ArrayLike::from(rt, iterated)).length)) {
    iterator->index = Value::int32(ArrayIterator::kExhausted);
    return Value::hole();
  }
  iterator->index = Value::number(index + 1);
  const auto yields = static_cast<Yields>(iterator->yields.as_int32());
  if (yields == Yields::Keys) return key;
  const Value value = TRY(get_element(rt, iterated, index));
  return yields == Yields::Values ? value : make_pair(rt, key, value);
}

template <ArrayMethod kMethod>
Result<Value> on_array_like(Runtime& rt, const CallInfo& info) {
  Object* object = TRY(to_object(rt, info.receiver));
  return kMethod(rt, {object, TRY(ArrayLike::length_of(rt, object))}, info);
}

// 23.1.3.41
void list_unscopables(Runtime& rt, Object* list) {
  for (const char* name : {"at", "copyWithin", "entries", "fill", "find", "findIndex", "findLast", "findLastIndex",
                           "flat", "flatMap", "includes", "keys", "toReversed", "toSorted", "toSpliced", "values"})
    add_property(rt, list, key_named(rt, name), Value::boolean(true));
}

constexpr Row kConstructorRows[] = {
    prototype_row(Intrinsic::ArrayPrototype),
    Row::method("from", array_from, 1),
    Row::method("fromAsync", array_from_async, 1),
    Row::method("isArray", array_is_array, 1, Known::ArrayIsArray),
    Row::method("of", array_of, 0),
    kSpeciesRow,
};

constexpr Row kPrototypeRows[] = {
    constructor_row(Intrinsic::Array),
    Row::method("at", on_array_like<array_at>, 1, Known::ArrayAt),
    Row::method("concat", array_concat, 1),
    Row::method("copyWithin", on_array_like<array_copy_within>, 2),
    Row::method("entries", array_iterator<Yields::Entries>, 0, Known::ArrayEntries),
    Row::method("every", on_array_like<array_every>, 1, Known::ArrayEvery),
    Row::method("fill", on_array_like<array_fill>, 1),
    Row::method("filter", on_array_like<array_filter>, 1, Known::ArrayFilter),
    Row::method("find", on_array_like<array_find>, 1, Known::ArrayFind),
    Row::method("findIndex", on_array_like<array_find_index>, 1, Known::ArrayFindIndex),
    Row::method("findLast", on_array_like<array_find_last>, 1),
    Row::method("findLastIndex", on_array_like<array_find_last_index>, 1),
    Row::method("flat", on_array_like<array_flat>, 0),
    Row::method("flatMap", on_array_like<array_flat_map>, 1),
    Row::method("forEach", on_array_like<array_for_each>, 1, Known::ArrayForEach),
    Row::method("includes", on_array_like<array_includes>, 1),
    Row::method("indexOf", on_array_like<array_index_of>, 1),
    Row::method("join", on_array_like<array_join>, 1),
    Row::method("keys", array_iterator<Yields::Keys>, 0, Known::ArrayKeys),
    Row::method("lastIndexOf", on_array_like<array_last_index_of>, 1),
    Row::method("map", on_array_like<array_map>, 1, Known::ArrayMap),
    Row::method("pop", on_array_like<array_pop>, 0, Known::ArrayPop),
    Row::method("push", on_array_like<array_push>, 1, Known::ArrayPush),
    Row::method("reduce", on_array_like<array_reduce>, 1, Known::ArrayReduce),
    Row::method("reduceRight", on_array_like<array_reduce_right>, 1),
    Row::method("reverse", on_array_like<array_reverse>, 0),
    Row::method("shift", on_array_like<array_shift>, 0),
    Row::method("slice", on_array_like<array_slice>, 2),
    Row::method("some", on_array_like<array_some>, 1, Known::ArraySome),
    Row::method("sort", array_sort, 1),
    Row::method("splice", on_array_like<array_splice>, 2),
    Row::method("toLocaleString", on_array_like<array_to_locale_string>, 0),
    Row::method("toReversed", on_array_like<array_to_reversed>, 0),
    Row::method("toSorted", array_to_sorted, 1),
    Row::method("toSpliced", on_array_like<array_to_spliced>, 2),
    Row::link("toString", Intrinsic::ArrayToString),
    Row::method("unshift", on_array_like<array_unshift>, 1),
    Row::link("values", Intrinsic::ArrayValues),
    Row::method("with", on_array_like<array_with>, 2),
    Row::link("@@iterator", Intrinsic::ArrayValues),
    Row::link("@@unscopables", Intrinsic::ArrayUnscopables, kOnlyConfigurable),
};

constexpr Row kIteratorRows[] = {
    Row::method("next", iterator_next<ArrayIterator, array_iterator_step>, 0, Known::ArrayIteratorNext),
    Row::tag("Array Iterator"),
};

bool can_step_in_leaf(Runtime& rt, ArrayIterator* iterator) {
  auto* array = iterator->iterated->try_as<Array>();
  if (!array || !iterator->index.is_int32() || !can_yield_in_leaf(rt, iterator->yields)) return false;
  const uint32_t index = iterator->index.as_int32();
  return index >= array->length || !peek_element(array, index).is_hole();
}

bool takes_index(Runtime& rt, Value receiver, Value index, Value) {
  return index.is_int32() && as_fast_array(rt, receiver);
}

bool is_plain_search(Runtime& rt, Value receiver, Value, Value start) {
  return (start.is_undefined() || start.is_int32()) && as_fast_array(rt, receiver);
}

constexpr LeafMethod kLeaves[] = {
    leaf_method<on_array_like<array_at>, takes_index>("Array.at"),
    leaf_method<on_array_like<array_includes>, is_plain_search>("Array.includes", types::kBoolean),
    leaf_method<on_array_like<array_index_of>, is_plain_search>("Array.indexOf", types::kInt32),
    leaf_iterator<ArrayIterator, array_iterator_step, can_step_in_leaf>("ArrayIterator.next"),
};

constexpr BuiltinObject kTables[] = {
    constructor_table(Intrinsic::Array, "Array", array_constructor, 1, kConstructorRows, Intrinsic::FunctionPrototype,
                      Known::ArrayConstructor),
    {.id = Intrinsic::ArrayPrototype, .kind = CellKind::Array, .properties = kPrototypeRows},
    {.id = Intrinsic::ArrayUnscopables, .prototype = Intrinsic::None, .finish = list_unscopables},
    object_table(Intrinsic::ArrayIteratorPrototype, kIteratorRows, Intrinsic::IteratorPrototype),
    function_table(Intrinsic::ArrayToString, "toString", array_to_string, 0),
    function_table(Intrinsic::ArrayValues, "values", array_iterator<Yields::Values>, 0, Known::ArrayValues),
};

}  // namespace

Object* make_array_iterator(Runtime& rt, Object* iterated, Yields yields) {
  auto* iterator = allocate_object<ArrayIterator>(rt, rt.intrinsic(Intrinsic::ArrayIteratorPrototype));
  iterator->iterated = iterated;
  iterator->index = Value::int32(0);
  iterator->yields = Value::int32(static_cast<int32_t>(yields));
  return iterator;
}

void install_array(Runtime& rt) {
  rt.add_builtins(kTables);
  add_leaves(rt, kLeaves);
}

}  // namespace shoal
