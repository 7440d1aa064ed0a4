// Array.prototype.sort and toSorted: a natural merge sort that spends as few calls of the comparator as it can.
#include <numeric>

#include "builtins/array_methods.h"

namespace shoal {
namespace {

// `precedes(later, earlier)` says whether two items are out of order. It may be inconsistent, and it may collect
// garbage, so both spans are roots if the items are values.
template <typename T, typename Precedes>
class MergeSort {
 public:
  MergeSort(std::span<T> items, std::span<T> scratch, Precedes precedes)
      : items_(items), scratch_(scratch), precedes_(precedes) {}

  Result<void> sort() {
    std::vector<size_t> starts;
    for (size_t begin = 0; begin < items_.size();) {
      const size_t end = TRY(take_run(begin));
      starts.push_back(std::exchange(begin, end));
      // Merging neighbours of similar size early keeps the work in the cache, and the tree balanced.
      while (starts.size() > 1 && starts.back() - starts.end()[-2] < 2 * (end - starts.back()))
        TRY(merge_last(starts, end));
    }
    while (starts.size() > 1) TRY(merge_last(starts, items_.size()));
    return {};
  }

 private:
  static constexpr size_t kShortestRun = 24;

  // Finds a run that is in order, or in strictly reverse order, and lengthens a short one by binary insertion.
  Result<size_t> take_run(size_t begin) {
    size_t end = begin + 1;
    if (end == items_.size()) return end;
    const bool descends = TRY(precedes_(items_[end], items_[begin]));
    for (++end; end < items_.size() && TRY(precedes_(items_[end], items_[end - 1])) == descends;) ++end;
    if (descends) std::reverse(items_.begin() + begin, items_.begin() + end);

    for (; end < std::min(begin + kShortestRun, items_.size()); ++end) {
      size_t low = begin;
      for (size_t high = end; low < high;) {
        const size_t middle = (low + high) / 2;
        const bool goes_left = TRY(precedes_(items_[end], items_[middle]));
        high = goes_left ? middle : high;
        low = goes_left ? low : middle + 1;
      }
      const T item = items_[end];
      std::copy_backward(items_.begin() + low, items_.begin() + end, items_.begin() + end + 1);
      items_[low] = item;
    }
    return end;
  }

  Result<void> merge_last(std::vector<size_t>& starts, size_t end) {
    T* right = items_.data() + starts.back();
    starts.pop_back();
    T* out = items_.data() + starts.back();
    if (!TRY(precedes_(right[0], right[-1]))) return {};
    T* left = scratch_.data();
    T* const left_end = std::copy(out, right, left);
    while (left != left_end && right != items_.data() + end) {
      const bool takes_right = TRY(precedes_(*right, *left));
      *out++ = *(takes_right ? right : left);
      right += takes_right;
      left += !takes_right;
    }
    std::copy(left, left_end, out);
    return {};
  }

  std::span<T> items_;
  std::span<T> scratch_;
  Precedes precedes_;
};

// Converts each value to a string once, and sorts their indices.
Result<void> sort_as_strings(Runtime& rt, ValueList& values) {
  gc::RootedVector<String*> strings(rt.heap);
  for (const Value value : values) {
    String* string = TRY(to_string(rt, value));
    string->view(rt);
    strings.push_back(string);
  }
  // Nothing is allocated in the heap from here on, so the views stay valid.
  std::vector<StringView> views;
  for (String* string : strings) views.push_back(string->view(rt));
  std::vector<uint32_t> order(values.size());
  std::vector<uint32_t> scratch(values.size());
  std::iota(order.begin(), order.end(), 0);
  const auto precedes = [&](uint32_t a, uint32_t b) -> Result<bool> { return views[a].compare(views[b]) < 0; };
  TRY(MergeSort(std::span(order), std::span(scratch), precedes).sort());
  const std::vector<Value> unsorted = values;
  std::ranges::transform(order, values.begin(), [&](uint32_t index) { return unsorted[index]; });
  return {};
}

// 23.1.3.30.1 SortIndexedProperties
Result<void> read_and_sort(Runtime& rt, const ArrayLike& self, Value comparator, ArrayResult::Holes holes,
                           ValueList& values) {
  size_t undefined_count = 0;
  for (uint64_t index = 0; index < self.length; ++index) {
    const Value value = TRY(holes == ArrayResult::Holes::Keep ? find_element(rt, self.object, index)
                                                              : get_element(rt, self.object, index));
    if (values.size() + undefined_count >= kMaxDenseLength) return throw_range_error(rt, "Invalid array length");
    if (value.is_undefined())
      ++undefined_count;
    else if (!value.is_hole())
      values.push_back(value);
  }
  TRY(sort_values(rt, values, comparator));
  values.resize(values.size() + undefined_count, kUndefined);
  return {};
}

}  // namespace

Result<void> check_comparator(Runtime& rt, Value comparator) {
  if (comparator.is_undefined() || comparator.is_callable()) return {};
  return throw_type_error(rt, "The comparison function must be either a function or undefined");
}

// 23.1.3.30.2 CompareArrayElements
Result<void> sort_values(Runtime& rt, ValueList& values, Value comparator) {
  if (values.size() < 2) return {};
  if (comparator.is_undefined()) return sort_as_strings(rt, values);
  ValueList scratch(rt.heap);
  scratch.resize(values.size());
  const auto precedes = [&rt, comparator](Value a, Value b) __attribute__((always_inline)) -> Result<bool> {
    const Value order = TRY(call(rt, comparator, kUndefined, {a, b}));
    return order.is_int32() ? order.as_int32() < 0 : TRY(to_number(rt, order)) < 0;
  };
  return MergeSort(std::span<Value>(values), std::span<Value>(scratch), precedes).sort();
}

// 23.1.3.30
Result<Value> array_sort(Runtime& rt, const CallInfo& info) {
  TRY(check_comparator(rt, info[0]));
  const ArrayLike self = TRY(ArrayLike::from(rt, info.receiver));
  if (self.length <= 1) return self.object;
  ValueList values(rt.heap);
  TRY(read_and_sort(rt, self, info[0], ArrayResult::Holes::Keep, values));
  uint64_t index = 0;
  if (Array* array = self.as_fast(rt))
    while (index < values.size() && try_store_element(rt, array, index, values[index])) ++index;
  for (; index < self.length; ++index)
    TRY(put_element(rt, self.object, index, index < values.size() ? values[index] : Value::hole()));
  return self.object;
}

// 23.1.3.34
Result<Value> array_to_sorted(Runtime& rt, const CallInfo& info) {
  TRY(check_comparator(rt, info[0]));
  const ArrayLike self = TRY(ArrayLike::from(rt, info.receiver));
  if (self.length > UINT32_MAX) return throw_range_error(rt, "Invalid array length");
  ValueList values(rt.heap);
  TRY(read_and_sort(rt, self, info[0], ArrayResult::Holes::Fill, values));
  return make_array(rt, values);
}

}  // namespace shoal
