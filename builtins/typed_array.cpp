// The typed array constructors (23.2.1, 23.2.2, 23.2.5 to 23.2.7), and copying into typed arrays.
#include "builtins/array_like.h"
#include "builtins/buffers.h"

namespace shoal {
namespace {

// 23.2.5.1.3 InitializeTypedArrayFromArrayBuffer
Result<Value> view_buffer(Runtime& rt, ElementType type, Object* prototype, ArrayBuffer* buffer, const CallInfo& info) {
  const size_t size = size_of(type);
  const auto throw_misaligned = [&](std::string_view what) {
    return throw_range_error(rt, "The {} of {} should be a multiple of {}",
                             {what, info.callee->name->to_utf8(rt), std::to_string(size)});
  };
  const uint64_t offset = TRY(to_index(rt, info[1]));
  if (offset % size != 0) return throw_misaligned("start offset");
  std::optional<size_t> length;
  if (!info[2].is_undefined()) length = TRY(to_index(rt, info[2]));
  if (buffer->is_detached) return throw_detached(rt);
  const size_t available = buffer->byte_length();
  const bool takes_the_rest = !length && !buffer->is_resizable;
  if (takes_the_rest && available % size != 0) return throw_misaligned("byte length");
  if (offset + length.value_or(0) * size > available)
    return throw_range_error(rt, "The typed array is outside the bounds of the buffer");
  return TypedArray::make(rt, prototype, type, buffer, offset, takes_the_rest ? (available - offset) / size : length);
}

// The values of an iterable, read to the end, or else the object itself as an array-like.
Result<ArrayLike> read_source(Runtime& rt, Value source) {
  Array* array = as_fast_array(rt, source);
  if (array && elements_kind(rt, array) < ElementsKind::PackedValues && iterates_by_index(rt, array))
    return ArrayLike::from(rt, array);
  const Value method = TRY(get_method(rt, source, rt.symbols.iterator));
  if (method.is_undefined()) return ArrayLike::from(rt, source);
  return ArrayLike::from(rt, TRY(collect(rt, TRY(IteratorRecord::open_with_method(rt, source, method)))));
}

// 23.2.5.1
Result<Value> construct_with_type(Runtime& rt, ElementType type, const CallInfo& info) {
  if (!info.is_construct()) return throw_requires_new(rt, info);
  const uint64_t requested = info[0].is_object() ? 0 : TRY(to_index(rt, info[0]));
  Object* prototype = TRY(prototype_from_constructor(rt, info.new_target, constructor_of(type) + 1));
  if (!info[0].is_object()) return allocate_typed_array(rt, type, requested, prototype);
  if (auto* buffer = info[0].try_as<ArrayBuffer>()) return view_buffer(rt, type, prototype, buffer, info);
  if (auto* source = info[0].try_as<TypedArray>()) {
    const size_t length = TRY(checked_length(rt, source));
    TypedArray* array = TRY(allocate_typed_array(rt, type, length, prototype));
    TRY(copy_typed_elements(rt, array, 0, source, length));
    return array;
  }
  const ArrayLike source = TRY(read_source(rt, info[0]));
  TypedArray* array = TRY(allocate_typed_array(rt, type, source.length, prototype));
  TRY(copy_array_like(rt, array, 0, source.object, source.length));
  return array;
}

template <ElementType kType>
Result<Value> typed_array_constructor(Runtime& rt, const CallInfo& info) {
  return construct_with_type(rt, kType, info);
}

// 23.2.1.1
Result<Value> abstract_constructor(Runtime& rt, const CallInfo&) {
  return throw_type_error(rt, "Abstract class TypedArray not directly constructable");
}

// 23.2.2.1
Result<Value> typed_array_from(Runtime& rt, const CallInfo& info) {
  if (!is_constructor(info.receiver)) return throw_is_not(rt, info.receiver, "a constructor");
  const Value mapper = info[1].is_undefined() ? kUndefined : TRY(require_callable(rt, info[1]));
  ArrayLike source = TRY(read_source(rt, info[0]));
  // The constructor and the mapper could change an array that was supposed to have been read already.
  if (source.object == info[0].try_as<Array>() && iterates_by_index(rt, source.object))
    source.object = TRY(collect(rt, source.object));
  TypedArray* array = TRY(construct_typed_array(rt, info.receiver, {Value::number(source.length)}));
  if (mapper.is_undefined()) {
    TRY(copy_array_like(rt, array, 0, source.object, source.length));
    return array;
  }
  for (uint64_t index = 0; index < source.length; ++index) {
    const Value value = TRY(get_element(rt, source.object, index));
    TRY(set_typed_element(rt, array, index, TRY(call(rt, mapper, info[2], {value, Value::number(index)}))));
  }
  return array;
}

// 23.2.2.2
Result<Value> typed_array_of(Runtime& rt, const CallInfo& info) {
  if (!is_constructor(info.receiver)) return throw_is_not(rt, info.receiver, "a constructor");
  TypedArray* array = TRY(construct_typed_array(rt, info.receiver, {Value::number(info.count)}));
  for (uint32_t index = 0; index < info.count; ++index) TRY(set_typed_element(rt, array, index, info[index]));
  return array;
}

// Stores number_at(0), number_at(1) and so on. Returns false if the target's type needs the general conversion.
template <typename NumberAt>
bool store_numbers(TypedArray* target, size_t index, size_t count, NumberAt number_at) {
  return target->type != ElementType::Uint8Clamped && with_number_type(target->type, false, [&]<typename To>(To*) {
           To* out = reinterpret_cast<To*>(target->data) + index;
           for (size_t i = 0; i < count; ++i) out[i] = convert_number<To>(number_at(i));
           return true;
         });
}

// Converts in two steps, through a block of doubles, so that there is no loop for each pair of types.
bool convert_numbers(TypedArray* target, size_t index, ElementType type, const uint8_t* source, size_t count) {
  constexpr size_t kBlock = 256;
  double block[kBlock];
  for (size_t done = 0; done < count; done += kBlock) {
    const size_t size = std::min(kBlock, count - done);
    const bool is_read = with_number_type(type, false, [&]<typename From>(From*) {
      std::copy_n(reinterpret_cast<const From*>(source) + done, size, block);
      return true;
    });
    if (!is_read || !store_numbers(target, index + done, size, [&](size_t i) { return block[i]; })) return false;
  }
  return true;
}

constexpr Row kAbstractRows[] = {
    prototype_row(Intrinsic::TypedArrayPrototype),
    Row::method("from", typed_array_from, 1),
    Row::method("of", typed_array_of, 0),
    kSpeciesRow,
};

// Only Uint8Array has the rows after the first two.
constexpr std::array<Row, 4> constructor_rows(ElementType type) {
  return {prototype_row(constructor_of(type) + 1), Row::constant("BYTES_PER_ELEMENT", size_of(type)),
          Row::method("fromBase64", uint8_array_from_base64, 1), Row::method("fromHex", uint8_array_from_hex, 1)};
}

constexpr std::array<Row, 6> prototype_rows(ElementType type) {
  return {constructor_row(constructor_of(type)),
          Row::constant("BYTES_PER_ELEMENT", size_of(type)),
          Row::method("setFromBase64", uint8_array_set_from_base64, 1),
          Row::method("setFromHex", uint8_array_set_from_hex, 1),
          Row::method("toBase64", uint8_array_to_base64, 0),
          Row::method("toHex", uint8_array_to_hex, 0)};
}

#define X(Name, type)                                                 \
  constexpr auto k##Name##Rows = constructor_rows(ElementType::Name); \
  constexpr auto k##Name##PrototypeRows = prototype_rows(ElementType::Name);
SHOAL_ELEMENT_TYPES(X)
#undef X

constexpr std::span<const Row> rows_for(ElementType type, std::span<const Row> rows) {
  return type == ElementType::Uint8 ? rows : rows.first(2);
}

#define X(Name, type)                                                                                     \
  constructor_table(Intrinsic::Name##Array, #Name "Array", typed_array_constructor<ElementType::Name>, 3, \
                    rows_for(ElementType::Name, k##Name##Rows), Intrinsic::TypedArray),                   \
      object_table(Intrinsic::Name##ArrayPrototype, rows_for(ElementType::Name, k##Name##PrototypeRows),  \
                   Intrinsic::TypedArrayPrototype),
constexpr BuiltinObject kTables[] = {
    constructor_table(Intrinsic::TypedArray, "TypedArray", abstract_constructor, 0, kAbstractRows),
    SHOAL_ELEMENT_TYPES(X)};
#undef X

}  // namespace

Result<void> set_typed_element(Runtime& rt, TypedArray* array, uint64_t index, Value value) {
  const Value numeric = TRY(to_element_numeric(rt, array->type, value));
  if (index < array->current_length().value_or(0)) write_element(array->type, element_address(array, index), numeric);
  return {};
}

// 23.2.5.1.1 AllocateTypedArray
Result<TypedArray*> allocate_typed_array(Runtime& rt, ElementType type, uint64_t length, Object* prototype) {
  ArrayBuffer* buffer = TRY(ArrayBuffer::make(rt, rt.intrinsic(Intrinsic::ArrayBufferPrototype), length * size_of(type),
                                              std::nullopt, false));
  return TypedArray::make(rt, prototype ? prototype : rt.intrinsic(constructor_of(type) + 1), type, buffer, 0, length);
}

Result<TypedArray*> construct_typed_array(Runtime& rt, Value constructor, std::initializer_list<Value> arguments) {
  Object* object = TRY(construct(rt, constructor, arguments));
  auto* array = object->try_as<TypedArray>();
  if (!array) return throw_is_not(rt, object, "a typed array");
  const size_t length = TRY(checked_length(rt, array));
  if (arguments.size() == 1 && static_cast<double>(length) < arguments.begin()->as_number())
    return throw_type_error(rt, "The constructor made a typed array that is too short");
  return array;
}

Result<void> copy_typed_elements(Runtime& rt, TypedArray* target, size_t index, TypedArray* source, size_t count) {
  if (holds_bigints(target->type) != holds_bigints(source->type))
    return throw_type_error(rt, "Cannot mix BigInt and other types, use explicit conversions");
  if (count == 0) return {};
  const size_t size = size_of(source->type);
  if (target->type == source->type || holds_bigints(source->type)) {
    std::memmove(element_address(target, index), source->data, count * size);
    return {};
  }
  std::vector<uint8_t> snapshot;
  if (target->buffer->data == source->buffer->data) snapshot.assign(source->data, source->data + count * size);
  const uint8_t* bytes = snapshot.empty() ? source->data : snapshot.data();
  if (convert_numbers(target, index, source->type, bytes, count)) return {};
  for (size_t i = 0; i < count; ++i)
    write_element(target->type, element_address(target, index + i), read_element(rt, source->type, bytes + i * size));
  return {};
}

Result<void> copy_array_like(Runtime& rt, TypedArray* target, size_t index, Object* source, uint64_t count) {
  Array* array = ArrayLike{source, count}.as_fast(rt);
  if (array && count > 0 && index + count <= target->current_length().value_or(0)) {
    const ElementsKind kind = elements_kind(rt, array);
    if (kind == ElementsKind::PackedInt32 &&
        store_numbers(target, index, count, [values = array->values()](size_t i) { return values[i].as_int32(); }))
      return {};
    if (kind == ElementsKind::PackedDouble &&
        store_numbers(target, index, count, [doubles = array->doubles()](size_t i) { return doubles[i]; }))
      return {};
  }
  for (uint64_t i = 0; i < count; ++i) TRY(set_typed_element(rt, target, index + i, TRY(get_element(rt, source, i))));
  return {};
}

void install_typed_array(Runtime& rt) {
  rt.add_builtins(kTables);
  install_typed_array_prototype(rt);
}

}  // namespace shoal
