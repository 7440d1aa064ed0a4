// %IteratorHelperPrototype% (27.1.2.1), and the helpers that draw on one source.
#include "builtins/iterators.h"

namespace shoal {
namespace {

using State = IteratorHelper::State;

Failure throw_running(Runtime& rt) { return throw_type_error(rt, "The iterator helper is already running"); }

// 27.1.2.1.1
Result<Value> helper_step(Runtime& rt, IteratorHelper* helper) {
  if (helper->state == State::Running) return throw_running(rt);
  if (helper->state == State::Done) return Value::hole();
  helper->state = State::Running;
  const Result<Value> value = helper->step(rt, helper);
  helper->state = value && !value->is_hole() ? State::Suspended : State::Done;
  return value;
}

// 27.1.2.1.2
Result<Value> helper_return(Runtime& rt, const CallInfo& info) {
  IteratorHelper* helper = TRY(this_as<IteratorHelper>(rt, info));
  if (helper->state == State::Running) return throw_running(rt);
  if (helper->state != State::Done) {
    helper->state = helper->state == State::NotStarted ? State::Done : State::Running;
    const Result<void> closed = helper->close(rt, helper);
    helper->state = State::Done;
    TRY(closed);
  }
  return make_iterator_result(rt, kUndefined, true);
}

Result<void> close_inner_and_source(Runtime& rt, IteratorHelper* helper) {
  if (helper->inner.iterator) TRY(closing_on_throw(rt, helper->source, helper->inner.close(rt)));
  return helper->source.iterator ? helper->source.close(rt) : Result<void>();
}

IteratorHelper* make_helper(Runtime& rt, IteratorHelper::Step step, IteratorRecord source, Value operand,
                            double count = 0) {
  IteratorHelper* helper = IteratorHelper::make(rt, step, close_inner_and_source);
  helper->source = source;
  helper->operand = operand;
  helper->count = count;
  return helper;
}

Result<Value> call_operand(Runtime& rt, IteratorHelper* helper, Value value) {
  return closing_on_throw(rt, helper->source,
                          call(rt, helper->operand, kUndefined, {value, Value::number(helper->count++)}));
}

Result<Value> step_map(Runtime& rt, IteratorHelper* helper) {
  const Value value = TRY(helper->source.step(rt));
  return value.is_hole() ? value : call_operand(rt, helper, value);
}

Result<Value> step_filter(Runtime& rt, IteratorHelper* helper) {
  for (;;) {
    const Value value = TRY(helper->source.step(rt));
    if (value.is_hole() || to_boolean(TRY(call_operand(rt, helper, value)))) return value;
  }
}

Result<Value> step_flat_map(Runtime& rt, IteratorHelper* helper) {
  for (;;) {
    if (helper->inner.iterator) {
      const Value value = TRY(closing_on_throw(rt, helper->source, helper->inner.step(rt)));
      if (!value.is_hole()) return value;
    }
    const Value mapped = TRY(step_map(rt, helper));
    if (mapped.is_hole()) return mapped;
    helper->inner = TRY(closing_on_throw(rt, helper->source, open_flattenable(rt, mapped)));
    rt.heap.write_barrier(helper);
  }
}

Result<Value> step_take(Runtime& rt, IteratorHelper* helper) {
  if (helper->count-- > 0) return helper->source.step(rt);
  TRY(helper->source.close(rt));
  return Value::hole();
}

Result<Value> step_drop(Runtime& rt, IteratorHelper* helper) {
  for (; helper->count > 0; --helper->count)
    if (TRY(skip_value(rt, helper->source))) return Value::hole();
  return helper->source.step(rt);
}

// Adds values until the array has `count`. Returns false, and forgets the source, if that ends first.
Result<bool> fill_up(Runtime& rt, IteratorHelper* helper, Array* values) {
  while (helper->source.iterator && values->length < helper->count) {
    const Value value = TRY(helper->source.step(rt));
    if (value.is_hole())
      helper->source = {};
    else
      TRY(append_element(rt, values, value));
  }
  return helper->source.iterator != nullptr;
}

Result<Value> step_chunks(Runtime& rt, IteratorHelper* helper) {
  Array* chunk = make_array(rt);
  TRY(fill_up(rt, helper, chunk));
  return chunk->length > 0 ? chunk : Value::hole();
}

// The list holds the last window but for its first value. The operand says whether a short first window counts.
Result<Value> step_windows(Runtime& rt, IteratorHelper* helper) {
  const bool is_first = !helper->list;
  Array* window = is_first ? make_array(rt) : helper->list;
  const bool is_full = TRY(fill_up(rt, helper, window));
  if (!is_full && !(is_first && window->length > 0 && helper->operand.is_true())) return Value::hole();
  ArrayResult rest = TRY(ArrayResult::make(rt, window->length));
  TRY(rest.copy(rt, 0, window, 1, window->length - 1, ArrayResult::Holes::Keep));
  rt.store(helper, helper->list, rest.object(rt)->as<Array>());
  return window;
}

Result<Value> make_with_limit(Runtime& rt, const CallInfo& info, IteratorHelper::Step step) {
  double limit = 0;
  const IteratorRecord source = TRY(this_iterator(rt, info, [&]() -> Result<void> {
    limit = std::trunc(TRY(to_number(rt, info[0])));
    if (limit >= 0 && (limit <= kMaxSafeLength || std::isinf(limit))) return {};
    return throw_range_error(rt, "{} is not a valid limit", {describe(rt, info[0])});
  }));
  return make_helper(rt, step, source, kUndefined, limit);
}

Result<void> check_size(Runtime& rt, Value size) {
  if (!size.is_number() || !is_integral(size.as_number())) return throw_is_not(rt, size, "an integer");
  if (size.as_number() >= 1 && size.as_number() <= UINT32_MAX) return {};
  return throw_range_error(rt, "{} is not a valid size", {describe(rt, size)});
}

constexpr Row kRows[] = {
    Row::method("next", iterator_next<IteratorHelper, helper_step>, 0),
    Row::method("return", helper_return, 0),
    Row::tag("Iterator Helper"),
};

constexpr BuiltinObject kTables[] = {
    object_table(Intrinsic::IteratorHelperPrototype, kRows, Intrinsic::IteratorPrototype)};

}  // namespace

IteratorHelper* IteratorHelper::make(Runtime& rt, Step step, Close close) {
  auto* helper = allocate_object<IteratorHelper>(rt, rt.intrinsic(Intrinsic::IteratorHelperPrototype));
  helper->step = step;
  helper->close = close;
  return helper;
}

Result<bool> skip_value(Runtime& rt, const IteratorRecord& record) {
  Object* result = TRY(require_object(rt, TRY(call(rt, record.next, record.iterator))));
  return to_boolean(TRY(get(rt, result, rt.names.done)));
}

Result<Value> iterator_chunks(Runtime& rt, const CallInfo& info) {
  const IteratorRecord source = TRY(this_iterator(rt, info, [&] { return check_size(rt, info[0]); }));
  return make_helper(rt, step_chunks, source, kUndefined, info[0].as_number());
}

// 27.1.4.2
Result<Value> iterator_drop(Runtime& rt, const CallInfo& info) { return make_with_limit(rt, info, step_drop); }

// 27.1.4.4
Result<Value> iterator_filter(Runtime& rt, const CallInfo& info) {
  return make_helper(rt, step_filter, TRY(this_iterator_with_callback(rt, info)), info[0]);
}

// 27.1.4.6
Result<Value> iterator_flat_map(Runtime& rt, const CallInfo& info) {
  return make_helper(rt, step_flat_map, TRY(this_iterator_with_callback(rt, info)), info[0]);
}

// 27.1.4.8
Result<Value> iterator_map(Runtime& rt, const CallInfo& info) {
  return make_helper(rt, step_map, TRY(this_iterator_with_callback(rt, info)), info[0]);
}

// 27.1.4.11
Result<Value> iterator_take(Runtime& rt, const CallInfo& info) { return make_with_limit(rt, info, step_take); }

Result<Value> iterator_windows(Runtime& rt, const CallInfo& info) {
  bool allows_partial = false;
  const IteratorRecord source = TRY(this_iterator(rt, info, [&]() -> Result<void> {
    TRY(check_size(rt, info[0]));
    allows_partial = TRY(to_choice(rt, info[1], {"only-full", "allow-partial"})) == 1;
    return {};
  }));
  return make_helper(rt, step_windows, source, Value::boolean(allows_partial), info[0].as_number());
}

void install_iterator_helpers(Runtime& rt) {
  rt.heap.set_layout(static_cast<uint8_t>(IteratorHelper::kKind),
                     {.raw_begin = offsetof(IteratorHelper, step) / gc::kWordSize,
                      .raw_end = offsetof(IteratorHelper, source) / gc::kWordSize});
  rt.add_builtins(kTables);
}

}  // namespace shoal
