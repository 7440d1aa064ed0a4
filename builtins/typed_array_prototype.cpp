// %TypedArray%.prototype (23.2.3). Any step that can run JavaScript can also shrink or detach the buffer.
#include "builtins/array_methods.h"
#include "builtins/buffers.h"

namespace shoal {
namespace {

TypedArray* typed(const ArrayLike& self) { return self.object->as<TypedArray>(); }

// 23.2.4.4 ValidateTypedArray
template <ArrayMethod kMethod>
Result<Value> on_typed_array(Runtime& rt, const CallInfo& info) {
  TypedArray* array = TRY(this_as<TypedArray>(rt, info));
  return kMethod(rt, {array, TRY(checked_length(rt, array)), true}, info);
}

// Calls visit(T*) with the array's elements as unsigned integers of their size.
template <typename Visit>
void with_bits(TypedArray* array, Visit visit) {
  const size_t size = size_of(array->type);
  if (size == 1) visit(array->data);
  if (size == 2) visit(reinterpret_cast<uint16_t*>(array->data));
  if (size == 4) visit(reinterpret_cast<uint32_t*>(array->data));
  if (size == 8) visit(reinterpret_cast<uint64_t*>(array->data));
}

bool has_default_species(Runtime& rt, TypedArray* array) {
  const Shape* shape = rt.shape_of(array);
  return rt.is_intact(Protector::Species) && shape->property_count == 0 &&
         shape->prototype == rt.intrinsic(constructor_of(array->type) + 1);
}

// 23.2.4.1 TypedArraySpeciesCreate
Result<TypedArray*> species_create(Runtime& rt, TypedArray* exemplar, std::initializer_list<Value> arguments) {
  const bool is_default = has_default_species(rt, exemplar);
  if (is_default && arguments.size() == 1)
    return allocate_typed_array(rt, exemplar->type, static_cast<uint64_t>(arguments.begin()->as_number()));
  const Intrinsic fallback = constructor_of(exemplar->type);
  const Value constructor = is_default ? rt.intrinsic(fallback) : TRY(species_constructor(rt, exemplar, fallback));
  TypedArray* result = TRY(construct_typed_array(rt, constructor, arguments));
  if (holds_bigints(result->type) != holds_bigints(exemplar->type))
    return throw_type_error(rt, "The species constructor made a typed array of the wrong content type");
  return result;
}

Result<ArrayLike> copy_of(Runtime& rt, const ArrayLike& self) {
  TypedArray* copy = TRY(allocate_typed_array(rt, typed(self)->type, self.length));
  TRY(copy_typed_elements(rt, copy, 0, typed(self), self.length));
  return ArrayLike{copy, self.length, true};
}

// 23.2.3.2
Result<Value> typed_buffer(Runtime& rt, const CallInfo& info) { return TRY(this_as<TypedArray>(rt, info))->buffer; }

// 23.2.3.3
Result<Value> typed_byte_length(Runtime& rt, const CallInfo& info) {
  const TypedArray* array = TRY(this_as<TypedArray>(rt, info));
  return Value::number(array->current_length().value_or(0) * size_of(array->type));
}

// 23.2.3.4
Result<Value> typed_byte_offset(Runtime& rt, const CallInfo& info) {
  const TypedArray* array = TRY(this_as<TypedArray>(rt, info));
  return Value::number(array->current_length() ? array->byte_offset : 0);
}

// 23.2.3.21
Result<Value> typed_length(Runtime& rt, const CallInfo& info) {
  return Value::number(TRY(this_as<TypedArray>(rt, info))->current_length().value_or(0));
}

// 23.2.3.38
Result<Value> typed_tag(Runtime& rt, const CallInfo& info) {
#define X(Name, type) #Name "Array",
  constexpr const char* kNames[] = {SHOAL_ELEMENT_TYPES(X)};
#undef X
  const auto* array = info.receiver.try_as<TypedArray>();
  return array ? intern(rt, kNames[static_cast<size_t>(array->type)]) : kUndefined;
}

// 23.2.3.6
Result<Value> typed_copy_within(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  const uint64_t to = TRY(to_relative_index(rt, info[0], self.length));
  const uint64_t from = TRY(to_relative_index(rt, info[1], self.length));
  const uint64_t end = TRY(to_relative_index(rt, info[2], self.length, self.length));
  if (end <= from || to == self.length) return self.object;
  TypedArray* array = typed(self);
  const size_t length = std::min(TRY(checked_length(rt, array)), self.length);
  if (std::max(from, to) >= length) return array;
  const size_t count = std::min(end - from, length - std::max(from, to));
  std::memmove(element_address(array, to), element_address(array, from), count * size_of(array->type));
  return array;
}

// 23.2.3.7 entries, 23.2.3.19 keys, 23.2.3.35 values
template <Yields kYields>
Result<Value> typed_iterator(Runtime& rt, const ArrayLike& self, const CallInfo&) {
  return make_array_iterator(rt, self.object, kYields);
}

// 23.2.3.9
Result<Value> typed_fill(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  TypedArray* array = typed(self);
  const Value value = TRY(to_element_numeric(rt, array->type, info[0]));
  const uint64_t begin = TRY(to_relative_index(rt, info[1], self.length));
  uint64_t end = TRY(to_relative_index(rt, info[2], self.length, self.length));
  end = std::min(end, TRY(checked_length(rt, array)));
  if (begin >= end) return array;
  write_element(array->type, element_address(array, begin), value);
  with_bits(array, [&]<typename T>(T* items) {
    if (const T bits = items[begin]; bits == 0)
      std::memset(items + begin, 0, (end - begin) * sizeof(T));
    else
      std::fill(items + begin, items + end, bits);
  });
  return array;
}

// 23.2.3.10
Result<Value> typed_filter(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  const Value callback = TRY(require_callable(rt, info[0]));
  Array* kept = make_array(rt);
  for (uint64_t index = 0; index < self.length; ++index) {
    const Value value = typed_element(rt, typed(self), index);
    if (to_boolean(TRY(call(rt, callback, info[1], {value, Value::number(index), self.object}))))
      TRY(append_element(rt, kept, value));
  }
  TypedArray* result = TRY(species_create(rt, typed(self), {Value::number(kept->length)}));
  TRY(copy_array_like(rt, result, 0, kept, kept->length));
  return result;
}

// 23.2.3.22
Result<Value> typed_map(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  const Value callback = TRY(require_callable(rt, info[0]));
  TypedArray* result = TRY(species_create(rt, typed(self), {Value::number(self.length)}));
  for (uint64_t index = 0; index < self.length; ++index) {
    const Value value = typed_element(rt, typed(self), index);
    TRY(set_typed_element(rt, result, index,
                          TRY(call(rt, callback, info[1], {value, Value::number(index), self.object}))));
  }
  return result;
}

// 23.2.3.25
Result<Value> typed_reverse(Runtime&, const ArrayLike& self, const CallInfo&) {
  with_bits(typed(self), [&](auto* items) { std::reverse(items, items + self.length); });
  return self.object;
}

// 23.2.3.26
Result<Value> typed_set(Runtime& rt, const CallInfo& info) {
  TypedArray* target = TRY(this_as<TypedArray>(rt, info));
  const int64_t offset = info.count > 1 ? TRY(to_saturated_integer(rt, info[1])) : 0;
  const auto throw_out_of_bounds = [&] { return throw_range_error(rt, "offset is out of bounds"); };
  if (offset < 0) return throw_out_of_bounds();
  const size_t length = TRY(checked_length(rt, target));
  auto* typed_source = info[0].try_as<TypedArray>();
  const ArrayLike source =
      typed_source ? ArrayLike{typed_source, TRY(checked_length(rt, typed_source))} : TRY(ArrayLike::from(rt, info[0]));
  if (offset + source.length > length) return throw_out_of_bounds();
  TRY(typed_source ? copy_typed_elements(rt, target, offset, typed_source, source.length)
                   : copy_array_like(rt, target, offset, source.object, source.length));
  return kUndefined;
}

// 23.2.3.27
Result<Value> typed_slice(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  TypedArray* array = typed(self);
  const uint64_t begin = TRY(to_relative_index(rt, info[0], self.length));
  uint64_t end = std::max(TRY(to_relative_index(rt, info[1], self.length, self.length)), begin);
  TypedArray* result = TRY(species_create(rt, array, {Value::number(end - begin)}));
  if (end == begin) return result;
  end = std::min(end, TRY(checked_length(rt, array)));
  if (end <= begin) return result;
  if (result->type != array->type) {
    for (uint64_t index = begin; index < end; ++index)
      TRY(set_typed_element(rt, result, index - begin, typed_element(rt, array, index)));
    return result;
  }
  const uint8_t* from = element_address(array, begin);
  const size_t bytes = (end - begin) * size_of(array->type);
  if (result->buffer->data != array->buffer->data) {
    std::memcpy(result->data, from, bytes);
  } else {
    // An overlapping copy must go upward, byte by byte.
    for (size_t i = 0; i < bytes; ++i) result->data[i] = from[i];
  }
  return result;
}

// By one byte at a time, least significant first.
template <typename T>
void radix_sort(std::vector<T>& keys) {
  std::vector<T> sorted(keys.size());
  for (size_t shift = 0; shift < 8 * sizeof(T); shift += 8) {
    std::array<size_t, 256> next{};
    for (const T key : keys) ++next[(key >> shift) & 0xff];
    if (next[(keys[0] >> shift) & 0xff] == keys.size()) continue;
    for (size_t total = 0; size_t& count : next) total += std::exchange(count, total);
    for (const T key : keys) sorted[next[(key >> shift) & 0xff]++] = key;
    keys.swap(sorted);
  }
}

// 23.2.4.7 CompareTypedArrayElements. Each element becomes an unsigned key in the same order: a signed integer by
// flipping its sign bit, and a negative float by flipping all. NaN loses its sign, and so comes last.
template <typename T>
void sort_numerically(std::span<T> items, ElementType type) {
  constexpr T kSign = T{1} << (8 * sizeof(T) - 1);
  constexpr auto kInfinity = static_cast<T>(sizeof(T) == 8   ? 0x7ff0'0000'0000'0000
                                            : sizeof(T) == 4 ? 0x7f80'0000
                                                             : 0x7c00);
  const bool is_float = type == ElementType::Float16 || type == ElementType::Float32 || type == ElementType::Float64;
  const bool is_signed = is_float || type == ElementType::Int8 || type == ElementType::Int16 ||
                         type == ElementType::Int32 || type == ElementType::BigInt64;
  const T flip = is_signed ? kSign : 0;

  std::vector<T> keys(items.begin(), items.end());
  for (T& key : keys) {
    if (is_float && (key & ~kSign) > kInfinity) key &= ~kSign;
    key = is_float && (key & kSign) ? ~key : key ^ flip;
  }
  if (keys.size() < 32 * sizeof(T))
    std::sort(keys.begin(), keys.end());
  else
    radix_sort(keys);
  std::ranges::transform(keys, items.begin(),
                         [&](T key) -> T { return is_float && !(key & kSign) ? ~key : key ^ flip; });
}

// 23.2.3.29
Result<Value> typed_sort(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  TypedArray* array = typed(self);
  TRY(check_comparator(rt, info[0]));
  if (info[0].is_undefined()) {
    with_bits(array, [&](auto* items) { sort_numerically(std::span(items, self.length), array->type); });
    return array;
  }
  ValueList values(rt.heap);
  for (uint64_t index = 0; index < self.length; ++index) values.push_back(typed_element(rt, array, index));
  TRY(sort_values(rt, values, info[0]));
  for (uint64_t index = 0; index < self.length; ++index) TRY(set_typed_element(rt, array, index, values[index]));
  return array;
}

// 23.2.3.30
Result<Value> typed_subarray(Runtime& rt, const CallInfo& info) {
  TypedArray* array = TRY(this_as<TypedArray>(rt, info));
  const size_t length = array->current_length().value_or(0);
  const uint64_t begin = TRY(to_relative_index(rt, info[0], length));
  const size_t offset = array->byte_offset + begin * size_of(array->type);
  if (array->tracks_length && info[1].is_undefined())
    return species_create(rt, array, {array->buffer, Value::number(offset)});
  const uint64_t count = std::max(TRY(to_relative_index(rt, info[1], length, length)), begin) - begin;
  if (has_default_species(rt, array) && array->current_length() == length)
    return TypedArray::make(rt, rt.shape_of(array)->prototype, array->type, array->buffer, offset, count);
  return species_create(rt, array, {array->buffer, Value::number(offset), Value::number(count)});
}

// 23.2.3.32 toReversed, 23.2.3.33 toSorted
template <ArrayMethod kInPlace>
Result<Value> typed_on_copy(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  return kInPlace(rt, TRY(copy_of(rt, self)), info);
}

// 23.2.3.36
Result<Value> typed_with(Runtime& rt, const ArrayLike& self, const CallInfo& info) {
  TypedArray* array = typed(self);
  const int64_t relative = TRY(to_saturated_integer(rt, info[0]));
  const uint64_t index = relative < 0 ? self.length + relative : relative;
  const Value value = TRY(to_element_numeric(rt, array->type, info[1]));
  const size_t current_length = array->current_length().value_or(0);
  if (index >= current_length) return throw_range_error(rt, "Invalid typed array index");
  TypedArray* result = TRY(allocate_typed_array(rt, array->type, self.length));
  TRY(copy_typed_elements(rt, result, 0, array, std::min(current_length, self.length)));
  for (size_t lost = current_length; lost < self.length; ++lost) TRY(set_typed_element(rt, result, lost, kUndefined));
  TRY(set_typed_element(rt, result, index, value));
  return result;
}

constexpr Row kRows[] = {
    constructor_row(Intrinsic::TypedArray),
    Row::method("at", on_typed_array<array_at>, 1),
    Row::accessor("buffer", typed_buffer),
    Row::accessor("byteLength", typed_byte_length),
    Row::accessor("byteOffset", typed_byte_offset),
    Row::method("copyWithin", on_typed_array<typed_copy_within>, 2),
    Row::method("entries", on_typed_array<typed_iterator<Yields::Entries>>, 0),
    Row::method("every", on_typed_array<array_every>, 1),
    Row::method("fill", on_typed_array<typed_fill>, 1),
    Row::method("filter", on_typed_array<typed_filter>, 1),
    Row::method("find", on_typed_array<array_find>, 1),
    Row::method("findIndex", on_typed_array<array_find_index>, 1),
    Row::method("findLast", on_typed_array<array_find_last>, 1),
    Row::method("findLastIndex", on_typed_array<array_find_last_index>, 1),
    Row::method("forEach", on_typed_array<array_for_each>, 1),
    Row::method("includes", on_typed_array<array_includes>, 1),
    Row::method("indexOf", on_typed_array<array_index_of>, 1),
    Row::method("join", on_typed_array<array_join>, 1),
    Row::method("keys", on_typed_array<typed_iterator<Yields::Keys>>, 0),
    Row::method("lastIndexOf", on_typed_array<array_last_index_of>, 1),
    Row::accessor("length", typed_length, nullptr, Known::TypedArrayLength),
    Row::method("map", on_typed_array<typed_map>, 1),
    Row::method("reduce", on_typed_array<array_reduce>, 1),
    Row::method("reduceRight", on_typed_array<array_reduce_right>, 1),
    Row::method("reverse", on_typed_array<typed_reverse>, 0),
    Row::method("set", typed_set, 1),
    Row::method("slice", on_typed_array<typed_slice>, 2),
    Row::method("some", on_typed_array<array_some>, 1),
    Row::method("sort", on_typed_array<typed_sort>, 1),
    Row::method("subarray", typed_subarray, 2),
    Row::method("toLocaleString", on_typed_array<array_to_locale_string>, 0),
    Row::method("toReversed", on_typed_array<typed_on_copy<typed_reverse>>, 0),
    Row::method("toSorted", on_typed_array<typed_on_copy<typed_sort>>, 1),
    Row::link("toString", Intrinsic::ArrayToString),
    Row::link("values", Intrinsic::TypedArrayValues),
    Row::method("with", on_typed_array<typed_with>, 2),
    Row::link("@@iterator", Intrinsic::TypedArrayValues),
    Row::accessor("@@toStringTag", typed_tag),
};

constexpr BuiltinObject kTables[] = {
    object_table(Intrinsic::TypedArrayPrototype, kRows),
    function_table(Intrinsic::TypedArrayValues, "values", on_typed_array<typed_iterator<Yields::Values>>, 0),
};

}  // namespace

void install_typed_array_prototype(Runtime& rt) { rt.add_builtins(kTables); }

}  // namespace shoal
