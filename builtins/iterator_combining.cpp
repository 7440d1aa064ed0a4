// Iterator.concat, Iterator.zip and Iterator.zipKeyed.
#include "builtins/iterators.h"

namespace shoal {
namespace {

Array* make_list(Runtime& rt) { return make_array(rt, ElementsKind::PackedValues); }

// The list holds each iterable and then its @@iterator method. The count is how far into the list it has got.
Result<Value> step_concat(Runtime& rt, IteratorHelper* helper) {
  for (;;) {
    if (helper->inner.iterator)
      if (const Value value = TRY(helper->inner.step(rt)); !value.is_hole()) return value;
    if (helper->count == helper->list->length) return Value::hole();
    const Value* pair = helper->list->values() + static_cast<size_t>(helper->count);
    helper->count += 2;
    helper->inner = TRY(IteratorRecord::open_with_method(rt, pair[0], pair[1]));
    rt.heap.write_barrier(helper);
  }
}

Result<void> close_concat(Runtime& rt, IteratorHelper* helper) {
  return helper->inner.iterator ? helper->inner.close(rt) : Result<void>();
}

enum class ZipMode : uint8_t { Shortest, Longest, Strict };

// A view of a list that holds each iterator and then its `next`. Null replaces an iterator that has ended.
struct Iterators {
  uint32_t size() const { return list->length / 2; }
  bool is_open(size_t index) const { return !list->values()[2 * index].is_null(); }
  void forget(size_t index) const { list->values()[2 * index] = Value::null(); }
  IteratorRecord operator[](size_t index) const {
    return {list->values()[2 * index].as<Object>(), list->values()[2 * index + 1]};
  }

  Result<void> open(Runtime& rt, Value iterable) const {
    const IteratorRecord record = TRY(open_flattenable(rt, iterable));
    TRY(append_element(rt, list, record.iterator));
    return append_element(rt, list, record.next);
  }

  // IteratorCloseAll. The first failure wins.
  Result<void> close(Runtime& rt, Result<void> outcome = {}) const {
    for (uint32_t index = size(); index-- > 0;)
      if (is_open(index)) outcome = outcome ? (*this)[index].close(rt) : (*this)[index].close_after_throw(rt);
    return outcome;
  }

  // Closes all the others if taking a step of this one failed.
  template <typename T>
  Result<T> check(Runtime& rt, size_t index, Result<T> result) const {
    if (result) return result;
    forget(index);
    TRY(close(rt, Failure(Thrown{})));
    return result;
  }

  Array* list;
};

// In strict mode, after iterator `ended` has.
Result<void> check_all_ended(Runtime& rt, Iterators iterators, uint32_t ended) {
  uint32_t index = 1;
  for (; ended == 0 && index < iterators.size() && TRY(iterators.check(rt, index, skip_value(rt, iterators[index])));
       ++index)
    iterators.forget(index);
  if (ended == 0 && index == iterators.size()) return {};
  return iterators.close(rt, throw_type_error(rt, "The iterators have different lengths"));
}

// IteratorZip. The count is the mode, and the operand is an array of keys or undefined.
Result<Value> step_zip(Runtime& rt, IteratorHelper* helper) {
  const Iterators iterators{helper->list};
  const auto mode = static_cast<ZipMode>(helper->count);
  Array* results = make_array(rt);
  bool has_any = false;
  for (uint32_t index = 0; index < iterators.size(); ++index) {
    const Value value =
        iterators.is_open(index) ? TRY(iterators.check(rt, index, iterators[index].step(rt))) : Value::hole();
    if (value.is_hole()) iterators.forget(index);
    if (value.is_hole() && mode != ZipMode::Longest) {
      TRY(mode == ZipMode::Strict ? check_all_ended(rt, iterators, index) : iterators.close(rt));
      return Value::hole();
    }
    has_any |= !value.is_hole();
    const Value padding = index < helper->padding->length ? helper->padding->values()[index] : kUndefined;
    TRY(append_element(rt, results, value.is_hole() ? padding : value));
  }
  if (!has_any) return Value::hole();
  if (helper->operand.is_undefined()) return results;
  Object* record = make_object(rt, static_cast<Object*>(nullptr));
  for (uint32_t index = 0; index < results->length; ++index) {
    const PropertyKey key = TRY(to_property_key(rt, helper->operand.as<Array>()->values()[index]));
    TRY(create_data_property(rt, record, key, peek_element(results, index)));
  }
  return record;
}

Result<void> close_zip(Runtime& rt, IteratorHelper* helper) { return Iterators{helper->list}.close(rt); }

// open_all(helper, iterables, padding option) fills in the helper's lists.
template <typename OpenAll>
Result<Value> make_zip(Runtime& rt, const CallInfo& info, OpenAll open_all) {
  Object* iterables = TRY(require_object(rt, info[0]));
  const size_t mode = TRY(to_choice(rt, TRY(get_option(rt, info[1], "mode")), {"shortest", "longest", "strict"}));
  const Value padding =
      static_cast<ZipMode>(mode) == ZipMode::Longest ? TRY(get_option(rt, info[1], "padding")) : kUndefined;
  if (!padding.is_undefined()) TRY(require_object(rt, padding));

  IteratorHelper* helper = IteratorHelper::make(rt, step_zip, close_zip);
  helper->count = static_cast<double>(mode);
  helper->operand = kUndefined;
  rt.store(helper, helper->list, make_list(rt));
  rt.store(helper, helper->padding, make_list(rt));
  if (const Result<void> opened = open_all(helper, iterables, padding); !opened)
    TRY(Iterators{helper->list}.close(rt, opened));
  return helper;
}

}  // namespace

Result<Value> iterator_concat(Runtime& rt, const CallInfo& info) {
  Array* list = make_list(rt);
  for (const Value iterable : info.arguments()) {
    const Value method = TRY(get_method(rt, TRY(require_object(rt, iterable)), rt.symbols.iterator));
    if (method.is_undefined()) return throw_is_not(rt, iterable, "iterable");
    for (const Value item : {iterable, method}) TRY(append_element(rt, list, item));
  }
  IteratorHelper* helper = IteratorHelper::make(rt, step_concat, close_concat);
  helper->list = list;
  return helper;
}

Result<Value> iterator_zip(Runtime& rt, const CallInfo& info) {
  return make_zip(rt, info, [&](IteratorHelper* helper, Object* iterables, Value padding) -> Result<void> {
    const Iterators iterators{helper->list};
    TRY(iterate(rt, iterables, [&](Value iterable) -> Result<void> {
      const Result<void> opened = iterators.open(rt, iterable);
      if (opened) return {};
      // Those opened so far close before the iterator that gave them, and only once.
      const Result<void> closed = iterators.close(rt, opened);
      set_dense_length(rt, iterators.list, 0);
      return closed;
    }));
    if (padding.is_undefined()) return {};
    const IteratorRecord record = TRY(IteratorRecord::open(rt, padding));
    while (helper->padding->length < iterators.size()) {
      const Value value = TRY(record.step(rt));
      if (value.is_hole()) return {};
      TRY(append_element(rt, helper->padding, value));
    }
    return record.close(rt);
  });
}

Result<Value> iterator_zip_keyed(Runtime& rt, const CallInfo& info) {
  return make_zip(rt, info, [&](IteratorHelper* helper, Object* iterables, Value padding) -> Result<void> {
    KeyList all_keys(rt.heap);
    KeyList keys(rt.heap);
    TRY(own_keys(rt, iterables, all_keys));
    for (const PropertyKey key : all_keys) {
      const auto descriptor = TRY(get_own_property(rt, iterables, key));
      const Value iterable = descriptor && *descriptor->enumerable ? TRY(get(rt, iterables, key)) : kUndefined;
      if (iterable.is_undefined()) continue;
      keys.push_back(key);
      TRY(Iterators{helper->list}.open(rt, iterable));
    }
    rt.store(helper, helper->operand, make_array_of_keys(rt, keys));
    if (padding.is_undefined()) return {};
    for (const PropertyKey key : keys) TRY(append_element(rt, helper->padding, TRY(get(rt, padding, key))));
    return {};
  });
}

}  // namespace shoal
