// The methods of Array.prototype that make a new array from an old one.
#include "builtins/array_methods.h"
#include "runtime/inline_cache.h"

namespace shoal {
namespace {

using Holes = ArrayResult::Holes;

// 23.1.3.2.1 IsConcatSpreadable
Result<bool> is_concat_spreadable(Runtime& rt, Value value) {
  if (!value.is_object()) return false;
  if (cached::surely_lacks(rt, value, rt.symbols.is_concat_spreadable)) return value.is<Array>();
  const Value spreadable = TRY(get(rt, value, rt.symbols.is_concat_spreadable));
  return spreadable.is_undefined() ? is_array(rt, value) : to_boolean(spreadable);
}

// 23.1.3.13.1 FlattenIntoArray. With `mapping`, its arguments are the mapper and the mapper's receiver.
Result<uint64_t> flatten_into(Runtime& rt, ArrayResult& target, uint64_t next, const ArrayLike& source, int64_t depth,
                              const CallInfo* mapping) {
  TRY(rt.check_stack());
  for (uint64_t index = 0; index < source.length; ++index) {
    Value value = TRY(find_element(rt, source.object, index));
    if (value.is_hole()) continue;
    if (mapping) value = TRY(call(rt, (*mapping)[0], (*mapping)[1], {value, Value::number(index), source.object}));
    if (depth > 0 && value.is_object() && TRY(is_array(rt, value)))
      next = TRY(flatten_into(rt, target, next, TRY(ArrayLike::from(rt, value)), depth - 1, nullptr));
    else
      TRY(target.define(rt, next++, value));
  }
  return next;
}

Result<Value> flatten(Runtime& rt, const ArrayLike& self, int64_t depth, const CallInfo* mapping) {
  ArrayResult result = TRY(ArrayResult::from_species(rt, self.object, 0));
  TRY(flatten_into(rt, result, 0, self, depth, mapping));
  return result.finish(rt);
}

}  // namespace

// 23.1.3.2
Result<Value> array_concat(Runtime& rt, const CallInfo& info) {
  Object* object = TRY(to_object(rt, info.receiver));
  ArrayResult result = TRY(ArrayResult::from_species(rt, object, 0));
  uint64_t length = 0;
  for (uint32_t i = 0; i <= info.count; ++i) {
    const Value item = i == 0 ? object : info[i - 1];
    const bool spreads = TRY(is_concat_spreadable(rt, item));
    const uint64_t count = spreads ? TRY(ArrayLike::from(rt, item)).length : 1;
    if (length + count > kMaxSafeLength) return throw_too_long(rt);
    TRY(spreads ? result.copy(rt, length, item.as<Object>(), 0, count, Holes::Keep) : result.define(rt, length, item));
    length += count;
  }
  return result.finish(rt, length);
}

// 23.1.3.8
Result<Value> array_filter(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  const Value callback = TRY(require_callable(rt, info[0]));
  ArrayResult result = TRY(ArrayResult::from_species(rt, self.object, 0));
  uint64_t kept = 0;
  for (uint64_t index = 0; index < self.length; ++index) {
    const Value value = TRY(find_element(rt, self.object, index));
    if (!value.is_hole() && to_boolean(TRY(call(rt, callback, info[1], {value, Value::number(index), self.object}))))
      TRY(result.define(rt, kept++, value));
  }
  return result.finish(rt);
}

// 23.1.3.13
Result<Value> array_flat(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  return flatten(rt, self, info[0].is_undefined() ? 1 : TRY(to_saturated_integer(rt, info[0])), nullptr);
}

// 23.1.3.14
Result<Value> array_flat_map(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  TRY(require_callable(rt, info[0]));
  return flatten(rt, self, 1, &info);
}

// 23.1.3.21
Result<Value> array_map(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  const Value callback = TRY(require_callable(rt, info[0]));
  ArrayResult result = TRY(ArrayResult::from_species(rt, self.object, self.length));
  for (uint64_t index = 0; index < self.length; ++index) {
    const Value value = TRY(find_element(rt, self.object, index));
    if (!value.is_hole())
      TRY(result.define(rt, index, TRY(call(rt, callback, info[1], {value, Value::number(index), self.object}))));
  }
  return result.finish(rt);
}

// 23.1.3.28
Result<Value> array_slice(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  const uint64_t begin = TRY(to_relative_index(rt, info[0], self.length));
  const uint64_t count = std::max(TRY(to_relative_index(rt, info[1], self.length, self.length)), begin) - begin;
  ArrayResult result = TRY(ArrayResult::from_species(rt, self.object, count));
  TRY(result.copy(rt, 0, self.object, begin, count, Holes::Keep));
  return result.finish(rt, count);
}

// 23.1.3.33
Result<Value> array_to_reversed(Runtime& rt, const ArrayLike& self, const CallInfo&) {
  ArrayResult result = TRY(ArrayResult::make(rt, self.length));
  for (uint64_t index = 0; index < self.length; ++index)
    TRY(result.define(rt, index, TRY(get_element(rt, self.object, self.length - 1 - index))));
  return result.finish(rt);
}

// 23.1.3.39
Result<Value> array_with(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  const int64_t relative = TRY(to_saturated_integer(rt, info[0]));
  const uint64_t index = relative < 0 ? self.length + relative : relative;
  if (index >= self.length) return throw_range_error(rt, "Invalid index: {}", {describe(rt, info[0])});
  ArrayResult result = TRY(ArrayResult::make(rt, self.length));
  TRY(result.copy(rt, 0, self.object, 0, index, Holes::Fill));
  TRY(result.define(rt, index, info[1]));
  TRY(result.copy(rt, index + 1, self.object, index + 1, self.length - index - 1, Holes::Fill));
  return result.finish(rt);
}

}  // namespace shoal
