// The methods that search, fold or join the elements of an array or a typed array.
#include "base/number_conversion.h"
#include "builtins/array_methods.h"
#include "builtins/buffers.h"
#include "builtins/library_state.h"

namespace shoal {
namespace {

enum class Direction : uint8_t { Forward, Backward };

uint64_t nth_index(const ArrayLike& self, uint64_t n, Direction direction) {
  return direction == Direction::Forward ? n : self.length - 1 - n;
}

// Whether the callback's answer for some element is `wanted`. It stops there.
Result<bool> any_answer_is(Runtime& rt, const ArrayLike& self, const CallInfo& info, std::optional<bool> wanted) {
  const Value callback = TRY(require_callable(rt, info[0]));
  for (uint64_t index = 0; index < self.length; ++index) {
    const Value value = TRY(self.visit(rt, index));
    if (value.is_hole()) continue;
    const Value answer = TRY(call(rt, callback, info[1], {value, Value::number(index), self.object}));
    if (wanted && to_boolean(answer) == *wanted) return true;
  }
  return false;
}

struct Found {
  Value index;
  Value value;
};

// 23.1.3.12.1 FindViaPredicate
Result<Found> find_via_predicate(Runtime& rt, const ArrayLike& self, const CallInfo& info, Direction direction) {
  const Value predicate = TRY(require_callable(rt, info[0]));
  for (uint64_t n = 0; n < self.length; ++n) {
    const uint64_t index = nth_index(self, n, direction);
    const Found found{Value::number(index), TRY(get_element(rt, self.object, index))};
    if (to_boolean(TRY(call(rt, predicate, info[1], {found.value, found.index, self.object})))) return found;
  }
  return Found{Value::int32(-1), kUndefined};
}

Result<Value> reduce(Runtime& rt, const ArrayLike& self, const CallInfo& info, Direction direction) {
  const Value callback = TRY(require_callable(rt, info[0]));
  Value total = info.count > 1 ? info[1] : Value::hole();
  for (uint64_t n = 0; n < self.length; ++n) {
    const uint64_t index = nth_index(self, n, direction);
    const Value value = TRY(self.visit(rt, index));
    if (value.is_hole()) continue;
    total = total.is_hole() ? value
                            : TRY(call(rt, callback, kUndefined, {total, value, Value::number(index), self.object}));
  }
  if (total.is_hole()) return throw_type_error(rt, "Reduce of empty array with no initial value");
  return total;
}

// Tests a block of items at a time, which the compiler turns into vector instructions.
template <typename T, typename Test>
int64_t find_first(const T* items, uint64_t begin, uint64_t end, Test test) {
  constexpr uint64_t kBlock = 64 / sizeof(T);
  for (; begin + kBlock <= end; begin += kBlock) {
    bool found = false;
    for (uint64_t i = 0; i < kBlock; ++i) found |= test(items[begin + i]);
    if (found) break;
  }
  for (; begin < end; ++begin)
    if (test(items[begin])) return static_cast<int64_t>(begin);
  return -1;
}

// The first index from `begin` on that is strictly equal to `sought`, or -1. None if that takes the general steps.
std::optional<int64_t> search_directly(Runtime& rt, const ArrayLike& self, Value sought, uint64_t begin) {
  const auto search = [&](const auto* items, auto test) { return find_first(items, begin, self.length, test); };
  const double number = sought.is_number() ? sought.as_number() : NAN;
  if (self.is_typed) {
    auto* array = self.object->as<TypedArray>();
    if (array->current_length() != self.length) return std::nullopt;
    return with_number_type(array->type, std::optional<int64_t>(), [&]<typename T>(T*) -> int64_t {
      if (std::is_integral_v<T> && !(number >= INT32_MIN && number <= UINT32_MAX)) return -1;
      const T target = convert_number<T>(number);
      return target == number ? search(reinterpret_cast<T*>(array->data), [=](T item) { return item == target; }) : -1;
    });
  }
  const ElementsKind kind = elements_kind(rt, self.object);
  Array* array = kind == ElementsKind::Frozen ? self.object->as<Array>() : self.as_fast(rt);
  if (!array || array->length != self.length) return std::nullopt;
  if (is_double(kind)) return search(array->doubles(), [=](double item) { return item == number; });
  if (sought.is_number() && !is_int32(kind))
    return search(array->values(), [=](Value item) { return item.is_number() && item.as_number() == number; });
  if (!sought.is_string() && !sought.is_bigint()) {
    const Value bits = sought.is_number() ? Value::number(number + 0.0) : sought;
    return search(array->values(), [=](Value item) { return item == bits; });
  }
  if (sought.is_bigint()) return std::nullopt;
  const StringView text = sought.as<String>()->view(rt);
  for (uint64_t index = begin; index < self.length; ++index) {
    const Value item = array->values()[index];
    auto* other = item.is_hole() ? nullptr : item.try_as<String>();
    // Flattening a rope of another length would be wasted.
    if (other && (!other->is<RopeString>() || other->length == text.length()) && have_same_text(other->view(rt), text))
      return index;
  }
  return -1;
}

// An array that contains itself joins as the empty string there, as in every other engine.
template <typename Append>
Result<Value> join(Runtime& rt, const ArrayLike& self, StringView separator, Append append) {
  TRY(rt.check_stack());
  auto& being_joined = library_state(rt).arrays_being_joined;
  if (std::ranges::count(being_joined, self.object) > 0) return empty_string(rt);
  if (self.length > 1 && separator.length() > String::kMaxLength / (self.length - 1))
    return throw_range_error(rt, "Invalid string length");

  StringBuilder builder(rt);
  const auto append_all = [&]() -> Result<void> {
    for (uint64_t index = 0; index < self.length && !builder.is_too_long(); ++index) {
      if (index > 0 && separator.length() > 0) builder.append(separator);
      const Value value = TRY(get_element(rt, self.object, index));
      if (!value.is_nullish()) TRY(append(builder, value));
    }
    return {};
  };
  being_joined.push_back(self.object);
  const Result<void> appended = append_all();
  being_joined.pop_back();
  TRY(appended);
  return builder.finish();
}

}  // namespace

// 23.1.3.1
Result<Value> array_at(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  const int64_t relative = TRY(to_saturated_integer(rt, info[0]));
  const uint64_t index = relative < 0 ? self.length + relative : relative;
  return index < self.length ? get_element(rt, self.object, index) : kUndefined;
}

// 23.1.3.6
Result<Value> array_every(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  return Value::boolean(!TRY(any_answer_is(rt, self, info, false)));
}

// 23.1.3.9
Result<Value> array_find(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  return TRY(find_via_predicate(rt, self, info, Direction::Forward)).value;
}

// 23.1.3.10
Result<Value> array_find_index(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  return TRY(find_via_predicate(rt, self, info, Direction::Forward)).index;
}

// 23.1.3.11
Result<Value> array_find_last(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  return TRY(find_via_predicate(rt, self, info, Direction::Backward)).value;
}

// 23.1.3.12
Result<Value> array_find_last_index(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  return TRY(find_via_predicate(rt, self, info, Direction::Backward)).index;
}

// 23.1.3.15
Result<Value> array_for_each(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  TRY(any_answer_is(rt, self, info, std::nullopt));
  return kUndefined;
}

// 23.1.3.16
Result<Value> array_includes(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  if (self.length == 0) return Value::boolean(false);
  const Value sought = info[0];
  const uint64_t begin = TRY(to_relative_index(rt, info[1], self.length));
  // Unlike indexOf, this finds NaN, and finds undefined in a hole.
  if (!sought.is_undefined() && !(sought.is_double() && std::isnan(sought.as_double())))
    if (const std::optional<int64_t> index = search_directly(rt, self, sought, begin))
      return Value::boolean(*index >= 0);
  for (uint64_t index = begin; index < self.length; ++index)
    if (same_value_zero(rt, TRY(get_element(rt, self.object, index)), sought)) return Value::boolean(true);
  return Value::boolean(false);
}

// 23.1.3.17
Result<Value> array_index_of(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  if (self.length == 0) return Value::int32(-1);
  const uint64_t begin = TRY(to_relative_index(rt, info[1], self.length));
  if (const std::optional<int64_t> index = search_directly(rt, self, info[0], begin)) return Value::number(*index);
  for (uint64_t index = begin; index < self.length; ++index) {
    const Value value = TRY(find_element(rt, self.object, index));
    if (!value.is_hole() && strictly_equal(rt, value, info[0])) return Value::number(index);
  }
  return Value::int32(-1);
}

// 23.1.3.18
Result<Value> array_join(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  const StringView separator = info[0].is_undefined() ? "," : TRY(to_string(rt, info[0]))->view(rt);
  return join(rt, self, separator, [&](StringBuilder& builder, Value value) -> Result<void> {
    if (NumberBuffer buffer; value.is_number())
      builder.append(number_to_string(value.as_number(), buffer));
    else
      builder.append(TRY(to_string(rt, value)));
    return {};
  });
}

// 23.1.3.20
Result<Value> array_last_index_of(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  if (self.length == 0) return Value::int32(-1);
  const auto length = static_cast<int64_t>(self.length);
  const int64_t from = info.count > 1 ? TRY(to_saturated_integer(rt, info[1])) : -1;
  int64_t index = from < 0 ? length + from : std::min(from, length - 1);
  // Here equal values have equal bits.
  if (Array* array = self.as_fast(rt);
      array && !is_double(elements_kind(rt, array)) &&
      (info[0].is_object() || (info[0].is_int32() && is_int32(elements_kind(rt, array))))) {
    for (const Value sought = info[0], *items = array->values(); index >= 0 && items[index] != sought;) --index;
    return Value::number(std::max<int64_t>(index, -1));
  }
  for (; index >= 0; --index) {
    const Value value = TRY(find_element(rt, self.object, index));
    if (!value.is_hole() && strictly_equal(rt, value, info[0])) return Value::number(index);
  }
  return Value::int32(-1);
}

// 23.1.3.24
Result<Value> array_reduce(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  return reduce(rt, self, info, Direction::Forward);
}

// 23.1.3.25
Result<Value> array_reduce_right(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  return reduce(rt, self, info, Direction::Backward);
}

// 23.1.3.29
Result<Value> array_some(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  return as_value(any_answer_is(rt, self, info, true));
}

// 23.1.3.32
Result<Value> array_to_locale_string(Runtime& rt, const ArrayLike& self, const CallInfo&) {
  return join(rt, self, ",", [&](StringBuilder& builder, Value value) -> Result<void> {
    builder.append(TRY(to_string(rt, TRY(invoke(rt, value, rt.names.to_locale_string)))));
    return {};
  });
}

}  // namespace shoal
