// Iterator (27.1.3), and the methods of Iterator.prototype that consume an iterator (27.1.4).
#include "builtins/iterators.h"

namespace shoal {
namespace {

// 27.1.3.1.1
Result<Value> iterator_constructor(Runtime& rt, const CallInfo& info) {
  if (!info.is_construct()) return throw_requires_new(rt, info);
  if (info.new_target == info.callee) return throw_type_error(rt, "Abstract class Iterator not directly constructable");
  return make_object(rt, TRY(prototype_from_constructor(rt, info.new_target, Intrinsic::IteratorPrototype)));
}

struct IteratorWrapper : Object {
  static constexpr CellKind kKind = CellKind::IteratorWrapper;

  IteratorRecord iterated;
};

// 27.1.3.2.1
Result<Value> iterator_from(Runtime& rt, const CallInfo& info) {
  const IteratorRecord record = TRY(open_flattenable(rt, info[0], true));
  if (TRY(ordinary_has_instance(rt, rt.intrinsic(Intrinsic::Iterator), record.iterator))) return record.iterator;
  auto* wrapper = allocate_object<IteratorWrapper>(rt, rt.intrinsic(Intrinsic::IteratorWrapperPrototype));
  wrapper->iterated = record;
  return wrapper;
}

// 27.1.3.2.1.1.1
Result<Value> wrapper_next(Runtime& rt, const CallInfo& info) {
  const IteratorRecord record = TRY(this_as<IteratorWrapper>(rt, info))->iterated;
  return call(rt, record.next, record.iterator);
}

// 27.1.3.2.1.1.2
Result<Value> wrapper_return(Runtime& rt, const CallInfo& info) {
  Object* iterator = TRY(this_as<IteratorWrapper>(rt, info))->iterated.iterator;
  const Value method = TRY(get_method(rt, iterator, rt.names.return_));
  return method.is_undefined() ? make_iterator_result(rt, kUndefined, true) : call(rt, method, iterator);
}

// The first value for which test(value, index) holds, after closing the iterator; or else the hole.
template <typename Test>
Result<Value> find_value(Runtime& rt, const IteratorRecord& record, Test test) {
  for (uint64_t index = 0;; ++index) {
    const Value value = TRY(record.step(rt));
    if (value.is_hole()) return value;
    if (!TRY(closing_on_throw<bool>(rt, record, test(value, index)))) continue;
    TRY(record.close(rt));
    return value;
  }
}

Result<Value> find_answer(Runtime& rt, const CallInfo& info, std::optional<bool> wanted) {
  return find_value(rt, TRY(this_iterator_with_callback(rt, info)), [&](Value value, uint64_t index) -> Result<bool> {
    return to_boolean(TRY(call(rt, info[0], kUndefined, {value, Value::number(index)}))) == wanted;
  });
}

// 27.1.4.3 every, 27.1.4.10 some
template <bool kWanted>
Result<Value> iterator_test(Runtime& rt, const CallInfo& info) {
  return Value::boolean(TRY(find_answer(rt, info, kWanted)).is_hole() != kWanted);
}

// 27.1.4.5
Result<Value> iterator_find(Runtime& rt, const CallInfo& info) {
  const Value found = TRY(find_answer(rt, info, true));
  return found.is_hole() ? kUndefined : found;
}

// 27.1.4.7
Result<Value> iterator_for_each(Runtime& rt, const CallInfo& info) {
  TRY(find_answer(rt, info, std::nullopt));
  return kUndefined;
}

Result<Value> iterator_includes(Runtime& rt, const CallInfo& info) {
  const double skipped = info[1].is_undefined() ? 0 : info[1].is_number() ? info[1].as_number() : NAN;
  const IteratorRecord record = TRY(this_iterator(rt, info, [&]() -> Result<void> {
    if (std::trunc(skipped) != skipped) return throw_is_not(rt, info[1], "an integer");
    if (skipped < 0 || (std::isfinite(skipped) && skipped > kMaxSafeLength))
      return throw_range_error(rt, "Cannot skip {} values", {describe(rt, info[1])});
    return {};
  }));
  const auto test = [&](Value value, uint64_t index) {
    return static_cast<double>(index) >= skipped && same_value_zero(rt, value, info[0]);
  };
  return Value::boolean(!TRY(find_value(rt, record, test)).is_hole());
}

// 27.1.4.9
Result<Value> iterator_reduce(Runtime& rt, const CallInfo& info) {
  Value total = info.count > 1 ? info[1] : Value::hole();
  TRY(find_value(rt, TRY(this_iterator_with_callback(rt, info)), [&](Value value, uint64_t index) -> Result<bool> {
    total = total.is_hole() ? value : TRY(call(rt, info[0], kUndefined, {total, value, Value::number(index)}));
    return false;
  }));
  if (total.is_hole()) return throw_type_error(rt, "Reduce of a done iterator with no initial value");
  return total;
}

// 27.1.4.12
Result<Value> iterator_to_array(Runtime& rt, const CallInfo& info) {
  return collect(rt, TRY(IteratorRecord::adopt(rt, TRY(this_as<Object>(rt, info)))));
}

Result<Value> iterator_dispose(Runtime& rt, const CallInfo& info) {
  const Value method = TRY(get_method(rt, info.receiver, rt.names.return_));
  if (!method.is_undefined()) TRY(call(rt, method, info.receiver));
  return kUndefined;
}

// 7.3.37 SetterThatIgnoresPrototypeProperties
Result<Value> set_on_instance(Runtime& rt, const CallInfo& info, PropertyKey key) {
  Object* object = TRY(this_as<Object>(rt, info));
  if (object == rt.intrinsic(Intrinsic::IteratorPrototype))
    return throw_type_error(rt, "Cannot assign to read only property '{}' of Iterator.prototype", {key.describe()});
  TRY(TRY(has_own_property(rt, object, key)) ? set(rt, object, key, info[0])
                                             : create_data_property(rt, object, key, info[0]));
  return kUndefined;
}

// 27.1.4.1
Result<Value> get_constructor(Runtime& rt, const CallInfo&) { return rt.intrinsic(Intrinsic::Iterator); }
Result<Value> set_constructor(Runtime& rt, const CallInfo& info) {
  return set_on_instance(rt, info, rt.names.constructor);
}

// 27.1.4.14
Result<Value> get_tag(Runtime& rt, const CallInfo&) { return ascii_string(rt, "Iterator"); }
Result<Value> set_tag(Runtime& rt, const CallInfo& info) { return set_on_instance(rt, info, rt.symbols.to_string_tag); }

constexpr Row kConstructorRows[] = {
    prototype_row(Intrinsic::IteratorPrototype),    Row::method("concat", iterator_concat, 0),
    Row::method("from", iterator_from, 1),          Row::method("zip", iterator_zip, 1),
    Row::method("zipKeyed", iterator_zip_keyed, 1),
};

constexpr Row kPrototypeRows[] = {
    Row::accessor("constructor", get_constructor, set_constructor),
    Row::method("chunks", iterator_chunks, 1),
    Row::method("drop", iterator_drop, 1),
    Row::method("every", iterator_test<false>, 1),
    Row::method("filter", iterator_filter, 1),
    Row::method("find", iterator_find, 1),
    Row::method("flatMap", iterator_flat_map, 1),
    Row::method("forEach", iterator_for_each, 1),
    Row::method("includes", iterator_includes, 1),
    Row::method("map", iterator_map, 1),
    Row::method("reduce", iterator_reduce, 1),
    Row::method("some", iterator_test<true>, 1),
    Row::method("take", iterator_take, 1),
    Row::method("toArray", iterator_to_array, 0),
    Row::method("windows", iterator_windows, 1),
    Row::method("@@dispose", iterator_dispose, 0),
    Row::method("@@iterator", return_this, 0, Known::IteratorSelf),
    Row::accessor("@@toStringTag", get_tag, set_tag),
};

constexpr Row kWrapperRows[] = {Row::method("next", wrapper_next, 0), Row::method("return", wrapper_return, 0)};

constexpr BuiltinObject kTables[] = {
    constructor_table(Intrinsic::Iterator, "Iterator", iterator_constructor, 0, kConstructorRows),
    object_table(Intrinsic::IteratorPrototype, kPrototypeRows),
    object_table(Intrinsic::IteratorWrapperPrototype, kWrapperRows, Intrinsic::IteratorPrototype),
};

}  // namespace

Result<IteratorRecord> open_flattenable(Runtime& rt, Value value, bool allows_strings) {
  if (!allows_strings || !value.is_string()) TRY(require_object(rt, value));
  const Value method = TRY(get_method(rt, value, rt.symbols.iterator));
  return IteratorRecord::adopt(rt,
                               TRY(require_object(rt, method.is_undefined() ? value : TRY(call(rt, method, value)))));
}

void install_iterator(Runtime& rt) { rt.add_builtins(kTables); }

}  // namespace shoal
