// The methods of Array.prototype that add, remove and move elements.
#include "builtins/array_methods.h"

namespace shoal {
namespace {

using Holes = ArrayResult::Holes;

// A dense array's items as plain words, whether they are values or doubles.
uint64_t* words_of(Array* array) { return reinterpret_cast<uint64_t*>(array->doubles()); }

void note_moved(Runtime& rt, Array* array, uint64_t begin, uint64_t end) {
  if (elements_kind(rt, array) >= ElementsKind::PackedValues)
    rt.heap.write_barrier_range(array->elements, words_of(array) + begin, words_of(array) + end);
}

// The ranges may overlap. They lie within the capacity.
void move_dense(Runtime& rt, Array* array, uint64_t from, uint64_t to, uint64_t count) {
  if (from == to || count == 0) return;
  std::memmove(words_of(array) + to, words_of(array) + from, count * sizeof(Value));
  note_moved(rt, array, to, to + count);
}

Result<void> move_one_by_one(Runtime& rt, Object* object, uint64_t from, uint64_t to, uint64_t count, bool backward) {
  for (uint64_t n = 0; n < count; ++n) {
    const uint64_t offset = backward ? count - 1 - n : n;
    TRY(put_element(rt, object, to + offset, TRY(find_element(rt, object, from + offset))));
  }
  return {};
}

// What splice does to the array, of which push, pop, shift and unshift are special cases. Returns the new length.
Result<Value> replace_range(Runtime& rt, const ArrayLike& self, uint64_t start, uint64_t removed,
                            std::span<const Value> items) {
  const uint64_t tail = self.length - start - removed;
  const uint64_t length = start + items.size() + tail;
  if (length > kMaxSafeLength) return throw_too_long(rt);

  if (Array* array = self.as_fast(rt); array && length <= kMaxDenseLength) {
    if (!items.empty()) widen_elements(rt, array, kind_for(items, ElementsKind::PackedInt32));
    if (length > array->capacity()) reserve_elements(rt, array, std::max<uint64_t>(length, 4));
    move_dense(rt, array, start + removed, start + items.size(), tail);
    if (length < self.length) set_dense_length(rt, array, length);
    array->length = length;
    for (const Value item : items) try_store_element(rt, array, start++, item);
    return Value::number(length);
  }

  if (length != self.length)
    TRY(move_one_by_one(rt, self.object, start + removed, start + items.size(), tail, length > self.length));
  for (uint64_t index = self.length; index > length; --index)
    TRY(put_element(rt, self.object, index - 1, Value::hole()));
  for (const Value item : items) TRY(put_element(rt, self.object, start++, item));
  TRY(set(rt, self.object, rt.names.length, Value::number(length)));
  return Value::number(length);
}

Result<Value> remove_one(Runtime& rt, const ArrayLike& self, uint64_t index) {
  const bool is_empty = self.length == 0;
  const Value value = is_empty ? kUndefined : TRY(get_element(rt, self.object, index));
  TRY(replace_range(rt, self, is_empty ? 0 : index, is_empty ? 0 : 1, {}));
  return value;
}

// Keeps a long queue from taking quadratic time: its large store loses a word at the front, and nothing moves. Once
// in some thousands of calls the heap refuses, and the array gets a new store.
void trim_first(Runtime& rt, Array* array) {
  constexpr size_t kHeaderWords = sizeof(ElementsStore) / gc::kWordSize;
  if (auto* trimmed = static_cast<ElementsStore*>(rt.heap.trim_front(array->elements, kHeaderWords))) {
    --trimmed->capacity;
    rt.store(array, array->elements, trimmed);
  } else {
    Array* fresh = make_array(rt, elements_kind(rt, array), array->length + array->length / 2);
    std::copy_n(words_of(array) + 1, array->length - 1, words_of(fresh));
    // Trimming needs the only reference, even if the other is in a dead array.
    rt.store(array, array->elements, std::exchange(fresh->elements, rt.empty_store));
    note_moved(rt, array, 0, array->length - 1);
  }
  --array->length;
}

struct Splice {
  SHOAL_INLINE static Result<Splice> read(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
    const uint64_t start = TRY(to_relative_index(rt, info[0], self.length));
    const auto available = static_cast<int64_t>(self.length - start);
    const uint64_t removed = info.count == 0 ? 0
                             : info.count == 1
                                 ? available
                                 : std::clamp<int64_t>(TRY(to_saturated_integer(rt, info[1])), 0, available);
    const uint64_t length = self.length - removed + info.arguments(2).size();
    if (length > kMaxSafeLength) return throw_too_long(rt);
    return Splice{start, removed, length};
  }

  uint64_t start;
  uint64_t removed;
  uint64_t new_length;
};

}  // namespace

// 23.1.3.4
Result<Value> array_copy_within(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  const uint64_t to = TRY(to_relative_index(rt, info[0], self.length));
  const uint64_t from = TRY(to_relative_index(rt, info[1], self.length));
  const uint64_t end = TRY(to_relative_index(rt, info[2], self.length, self.length));
  const uint64_t count = std::min(std::max(end, from) - from, self.length - to);
  if (Array* array = self.as_fast(rt))
    move_dense(rt, array, from, to, count);
  else
    TRY(move_one_by_one(rt, self.object, from, to, count, from < to && to < from + count));
  return self.object;
}

// 23.1.3.7
Result<Value> array_fill(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  const uint64_t begin = TRY(to_relative_index(rt, info[1], self.length));
  const uint64_t end = TRY(to_relative_index(rt, info[2], self.length, self.length));
  if (Array* array = self.as_fast(rt); array && begin < end) {
    set_dense_element(rt, array, begin, info[0]);
    std::fill(words_of(array) + begin + 1, words_of(array) + end, uint64_t{words_of(array)[begin]});
    if (info[0].is_cell()) note_moved(rt, array, begin, end);
    return array;
  }
  for (uint64_t index = begin; index < end; ++index) TRY(put_element(rt, self.object, index, info[0]));
  return self.object;
}

// 23.1.3.22
Result<Value> array_pop(Runtime& rt, const ArrayLike& self, const CallInfo&) {
  const Value last = peek_element(self.object, self.length - 1);
  Array* array = last.is_hole() ? nullptr : self.as_fast(rt);
  if (!array) return remove_one(rt, self, self.length - 1);
  set_dense_length(rt, array, self.length - 1);
  return last;
}

// 23.1.3.23
Result<Value> array_push(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  Array* array = info.count == 1 && self.length < kMaxDenseLength ? self.as_fast(rt) : nullptr;
  if (!array) return replace_range(rt, self, self.length, 0, info.arguments());
  TRY(append_element(rt, array, info[0]));
  return Value::number(array->length);
}

// 23.1.3.26
Result<Value> array_reverse(Runtime& rt, const ArrayLike& self, const CallInfo&) {
  if (Array* array = self.as_fast(rt)) {
    std::reverse(words_of(array), words_of(array) + self.length);
    note_moved(rt, array, 0, self.length);
    return array;
  }
  for (uint64_t lower = 0; lower < self.length / 2; ++lower) {
    const uint64_t upper = self.length - 1 - lower;
    const Value lower_value = TRY(find_element(rt, self.object, lower));
    const Value upper_value = TRY(find_element(rt, self.object, upper));
    if (lower_value.is_hole() && upper_value.is_hole()) continue;
    TRY(put_element(rt, self.object, lower, upper_value));
    TRY(put_element(rt, self.object, upper, lower_value));
  }
  return self.object;
}

// 23.1.3.27
Result<Value> array_shift(Runtime& rt, const ArrayLike& self, const CallInfo&) {
  const Value first = peek_element(self.object, 0);
  Array* array = first.is_hole() ? nullptr : self.as_fast(rt);
  if (!array) return remove_one(rt, self, 0);
  if (array->elements->size_in_words == 0) {
    trim_first(rt, array);
  } else {
    move_dense(rt, array, 1, 0, array->length - 1);
    set_dense_length(rt, array, array->length - 1);
  }
  return first;
}

// 23.1.3.31
Result<Value> array_splice(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  const Splice splice = TRY(Splice::read(rt, self, info));
  ArrayResult removed = TRY(ArrayResult::from_species(rt, self.object, splice.removed));
  TRY(removed.copy(rt, 0, self.object, splice.start, splice.removed, Holes::Keep));
  TRY(removed.finish(rt, splice.removed));
  TRY(replace_range(rt, self, splice.start, splice.removed, info.arguments(2)));
  return removed.object(rt);
}

// 23.1.3.35
Result<Value> array_to_spliced(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  const Splice splice = TRY(Splice::read(rt, self, info));
  ArrayResult result = TRY(ArrayResult::make(rt, splice.new_length));
  TRY(result.copy(rt, 0, self.object, 0, splice.start, Holes::Fill));
  uint64_t next = splice.start;
  for (const Value item : info.arguments(2)) TRY(result.define(rt, next++, item));
  TRY(result.copy(rt, next, self.object, splice.start + splice.removed, splice.new_length - next, Holes::Fill));
  return result.finish(rt);
}

// 23.1.3.37
Result<Value> array_unshift(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  return replace_range(rt, self, 0, 0, info.arguments());
}

}  // namespace shoal
