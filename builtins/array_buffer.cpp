// ArrayBuffer (25.1) and SharedArrayBuffer (25.2).
#include "builtins/buffers.h"

namespace shoal {
namespace {

template <bool kShared>
Result<ArrayBuffer*> this_buffer(Runtime& rt, const CallInfo& info) {
  auto* buffer = info.receiver.try_as<ArrayBuffer>();
  if (!buffer || buffer->is_shared != kShared) return throw_incompatible_receiver(rt, info);
  return buffer;
}

Failure throw_invalid_length(Runtime& rt) { return throw_range_error(rt, "Invalid array buffer length"); }

// 25.1.4.1, 25.2.3.1
template <bool kShared>
Result<Value> buffer_constructor(Runtime& rt, const CallInfo& info) {
  if (!info.is_construct()) return throw_requires_new(rt, info);
  const uint64_t length = TRY(to_index(rt, info[0]));
  const Value option = info[1].is_object() ? TRY(get_option(rt, info[1], "maxByteLength")) : kUndefined;
  std::optional<uint64_t> max_length;
  if (!option.is_undefined()) max_length = TRY(to_index(rt, option));
  if (length > max_length.value_or(length)) return throw_invalid_length(rt);
  const Intrinsic fallback = kShared ? Intrinsic::SharedArrayBufferPrototype : Intrinsic::ArrayBufferPrototype;
  return ArrayBuffer::make(rt, TRY(prototype_from_constructor(rt, info.new_target, fallback)), length, max_length,
                           kShared);
}

// 25.1.5.1
Result<Value> buffer_is_view(Runtime&, const CallInfo& info) { return Value::boolean(info[0].is<BufferView>()); }

// 25.1.6.1, 25.2.5.1
template <bool kShared>
Result<Value> buffer_byte_length(Runtime& rt, const CallInfo& info) {
  return Value::number(TRY(this_buffer<kShared>(rt, info))->byte_length());
}

// 25.1.6.3
Result<Value> buffer_detached(Runtime& rt, const CallInfo& info) {
  return Value::boolean(TRY(this_buffer<false>(rt, info))->is_detached);
}

// 25.1.6.4, 25.2.5.5
template <bool kShared>
Result<Value> buffer_max_byte_length(Runtime& rt, const CallInfo& info) {
  const ArrayBuffer* buffer = TRY(this_buffer<kShared>(rt, info));
  return Value::number(buffer->is_resizable && !buffer->is_detached ? buffer->max_byte_length()
                                                                    : buffer->byte_length());
}

// 25.1.6.5 resizable, 25.2.5.4 growable
template <bool kShared>
Result<Value> buffer_resizable(Runtime& rt, const CallInfo& info) {
  return Value::boolean(TRY(this_buffer<kShared>(rt, info))->is_resizable);
}

// 25.1.6.6 resize, 25.2.5.3 grow
template <bool kShared>
Result<Value> buffer_resize(Runtime& rt, const CallInfo& info) {
  ArrayBuffer* buffer = TRY(this_buffer<kShared>(rt, info));
  if (!buffer->is_resizable) return throw_incompatible_receiver(rt, info);
  const uint64_t length = TRY(to_index(rt, info[0]));
  if (buffer->is_detached) return throw_detached(rt);
  if (length > buffer->max_byte_length() || (kShared && length < buffer->byte_length()))
    return throw_invalid_length(rt);
  buffer->resize(length);
  return kUndefined;
}

// 25.1.6.7, 25.2.5.6
template <bool kShared>
Result<Value> buffer_slice(Runtime& rt, const CallInfo& info) {
  ArrayBuffer* buffer = TRY(this_buffer<kShared>(rt, info));
  if (buffer->is_detached) return throw_detached(rt);
  const size_t length = buffer->byte_length();
  const uint64_t begin = TRY(to_relative_index(rt, info[0], length));
  const uint64_t count = std::max(TRY(to_relative_index(rt, info[1], length, length)), begin) - begin;
  const Value constructor =
      TRY(species_constructor(rt, buffer, kShared ? Intrinsic::SharedArrayBuffer : Intrinsic::ArrayBuffer));
  auto* result = TRY(construct(rt, constructor, {Value::number(count)}))->template try_as<ArrayBuffer>();
  if (!result || result->is_shared != kShared || result == buffer || result->byte_length() < count)
    return throw_type_error(rt, "The species constructor did not make a new buffer of the requested length");
  if (result->is_detached || buffer->is_detached) return throw_detached(rt);
  if (begin < buffer->byte_length() && count > 0)
    std::memmove(result->data, buffer->data + begin, std::min(count, buffer->byte_length() - begin));
  return result;
}

// 25.1.3.3 ArrayBufferCopyAndDetach
template <bool kKeepsResizability>
Result<Value> buffer_transfer(Runtime& rt, const CallInfo& info) {
  ArrayBuffer* buffer = TRY(this_buffer<false>(rt, info));
  const uint64_t length = info[0].is_undefined() ? buffer->byte_length() : TRY(to_index(rt, info[0]));
  if (buffer->is_detached) return throw_detached(rt);
  std::optional<uint64_t> max_length;
  if (kKeepsResizability && buffer->is_resizable) max_length = buffer->max_byte_length();
  if (length > max_length.value_or(length)) return throw_invalid_length(rt);
  ArrayBuffer* result =
      TRY(ArrayBuffer::make(rt, rt.intrinsic(Intrinsic::ArrayBufferPrototype), length, max_length, false));
  std::copy_n(buffer->data, std::min(length, buffer->byte_length()), result->data);
  buffer->detach(rt);
  return result;
}

constexpr Row kBufferRows[] = {
    prototype_row(Intrinsic::ArrayBufferPrototype),
    Row::method("isView", buffer_is_view, 1),
    kSpeciesRow,
};

constexpr Row kBufferPrototypeRows[] = {
    constructor_row(Intrinsic::ArrayBuffer),
    Row::accessor("byteLength", buffer_byte_length<false>),
    Row::accessor("detached", buffer_detached),
    Row::accessor("maxByteLength", buffer_max_byte_length<false>),
    Row::accessor("resizable", buffer_resizable<false>),
    Row::method("resize", buffer_resize<false>, 1),
    Row::method("slice", buffer_slice<false>, 2),
    Row::method("transfer", buffer_transfer<true>, 0),
    Row::method("transferToFixedLength", buffer_transfer<false>, 0),
    Row::tag("ArrayBuffer"),
};

constexpr Row kSharedRows[] = {prototype_row(Intrinsic::SharedArrayBufferPrototype), kSpeciesRow};

constexpr Row kSharedPrototypeRows[] = {
    constructor_row(Intrinsic::SharedArrayBuffer),
    Row::accessor("byteLength", buffer_byte_length<true>),
    Row::method("grow", buffer_resize<true>, 1),
    Row::accessor("growable", buffer_resizable<true>),
    Row::accessor("maxByteLength", buffer_max_byte_length<true>),
    Row::method("slice", buffer_slice<true>, 2),
    Row::tag("SharedArrayBuffer"),
};

constexpr BuiltinObject kTables[] = {
    constructor_table(Intrinsic::ArrayBuffer, "ArrayBuffer", buffer_constructor<false>, 1, kBufferRows),
    object_table(Intrinsic::ArrayBufferPrototype, kBufferPrototypeRows),
    constructor_table(Intrinsic::SharedArrayBuffer, "SharedArrayBuffer", buffer_constructor<true>, 1, kSharedRows),
    object_table(Intrinsic::SharedArrayBufferPrototype, kSharedPrototypeRows),
};

}  // namespace

void install_array_buffer(Runtime& rt) { rt.add_builtins(kTables); }

}  // namespace shoal
