// The methods of Array.prototype (23.1.3). Those that %TypedArray%.prototype shares come first.
#pragma once

#include "builtins/array_like.h"

namespace shoal {

// array_visiting.cpp: they read each element.
Result<Value> array_at(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_every(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_find(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_find_index(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_find_last(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_find_last_index(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_for_each(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_includes(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_index_of(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_join(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_last_index_of(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_reduce(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_reduce_right(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_some(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_to_locale_string(Runtime& rt, const ArrayLike& self, const CallInfo& info);

// array_copying.cpp: they make a new array.
Result<Value> array_concat(Runtime& rt, const CallInfo& info);
Result<Value> array_filter(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_flat(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_flat_map(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_map(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_slice(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_to_reversed(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_with(Runtime& rt, const ArrayLike& self, const CallInfo& info);

// array_editing.cpp: they change the array. toSpliced is beside splice.
Result<Value> array_copy_within(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_fill(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_pop(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_push(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_reverse(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_shift(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_splice(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_to_spliced(Runtime& rt, const ArrayLike& self, const CallInfo& info);
Result<Value> array_unshift(Runtime& rt, const ArrayLike& self, const CallInfo& info);

// array_sorting.cpp
Result<Value> array_sort(Runtime& rt, const CallInfo& info);
Result<Value> array_to_sorted(Runtime& rt, const CallInfo& info);
Result<void> check_comparator(Runtime& rt, Value comparator);
// A stable sort. No value is undefined.
Result<void> sort_values(Runtime& rt, ValueList& values, Value comparator);

// array_from_async.cpp
Result<Value> array_from_async(Runtime& rt, const CallInfo& info);

// 23.1.5.1 CreateArrayIterator
Object* make_array_iterator(Runtime& rt, Object* iterated, Yields yields);

[[nodiscard]] inline Failure throw_too_long(Runtime& rt) {
  return throw_type_error(rt, "An array-like object cannot be longer than 2**53 - 1");
}

}  // namespace shoal
