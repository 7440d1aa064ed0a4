// TextEncoder and TextDecoder, for UTF-8.
#include <algorithm>

#include "base/unicode.h"
#include "runtime/typed_array.h"
#include "tools/shell/globals.h"

namespace shoal::shell {
namespace {

struct Decoder : Object {
  static constexpr CellKind kKind = CellKind::HostObject;

  Value is_fatal;
  Value keeps_byte_order_mark;
  // While streaming: whether any text has come out, and the bytes of an unfinished character, as Latin-1.
  Value has_started;
  String* pending;
};

Result<Object*> prototype_for(Runtime& rt, const CallInfo& call) {
  if (!call.is_construct())
    return throw_type_error(rt, "Class constructor {} cannot be invoked without 'new'",
                            {call.callee->name->to_utf8(rt)});
  return prototype_from_constructor(rt, call.new_target, Intrinsic::ObjectPrototype);
}

Result<Value> construct_encoder(Runtime& rt, const CallInfo& call) {
  return make_object(rt, TRY(prototype_for(rt, call)));
}

Result<Value> encode(Runtime& rt, const CallInfo& call) {
  return make_bytes(rt, call[0].is_undefined() ? "" : TRY(to_text(rt, call[0])));
}

bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

Result<Value> encode_into(Runtime& rt, const CallInfo& call) {
  std::string bytes = TRY(text_argument(rt, call[0], "source"));
  auto* target = call[1].try_as<TypedArray>();
  if (!target || target->type != ElementType::Uint8)
    return throw_type_error(rt, "The \"destination\" argument must be a Uint8Array");
  size_t written = std::min(bytes.size(), target->current_length().value_or(0));
  while (is_continuation(bytes[written])) --written;
  bytes.resize(written);
  std::ranges::copy(bytes, target->data);
  Object* result = make_object(rt);
  put(rt, result, "read", Value::number(utf8_to_utf16(bytes).size()));
  put(rt, result, "written", Value::number(written));
  return result;
}

Result<Value> construct_decoder(Runtime& rt, const CallInfo& call) {
  Object* prototype = TRY(prototype_for(rt, call));
  std::string label = call[0].is_undefined() ? "utf-8" : TRY(to_text(rt, call[0]));
  std::ranges::transform(label, label.begin(), [](char c) { return is_ascii_letter(c) ? c | 0x20 : c; });
  if (label != "utf-8" && label != "utf8") {
    return throw_coded_error(rt, ErrorType::RangeError, "ERR_ENCODING_NOT_SUPPORTED",
                             "The \"" + label + "\" encoding is not supported: only UTF-8 is");
  }
  const bool is_fatal = to_boolean(TRY(option(rt, call[1], "fatal")));
  const bool keeps_mark = to_boolean(TRY(option(rt, call[1], "ignoreBOM")));
  auto* decoder = allocate_object<Decoder>(rt, prototype);
  decoder->is_fatal = Value::boolean(is_fatal);
  decoder->keeps_byte_order_mark = Value::boolean(keeps_mark);
  decoder->pending = rt.names.empty.string();
  return decoder;
}

Result<Decoder*> this_decoder(Runtime& rt, const CallInfo& call) {
  if (!call.receiver.is<Decoder>())
    return throw_type_error(rt, "{} is not a TextDecoder", {describe(rt, call.receiver)});
  return call.receiver.as<Decoder>();
}

// How many bytes at the end start a character without finishing it.
size_t unfinished_length(std::string_view bytes) {
  for (size_t length = 1; length <= std::min<size_t>(3, bytes.size()); ++length) {
    const char byte = bytes[bytes.size() - length];
    if (!is_continuation(byte))
      return static_cast<size_t>(std::countl_one(static_cast<uint8_t>(byte))) > length ? length : 0;
  }
  return 0;
}

Result<Value> decode(Runtime& rt, const CallInfo& call) {
  Decoder* decoder = TRY(this_decoder(rt, call));
  const bool is_streaming = to_boolean(TRY(option(rt, call[1], "stream")));
  const std::optional<std::string_view> input = call[0].is_undefined() ? "" : bytes_of(call[0]);
  if (!input) return throw_type_error(rt, "The \"input\" argument must be an ArrayBuffer or a view of one");
  if (input->size() > String::kMaxLength) return throw_range_error(rt, "Invalid string length");

  const auto pending = decoder->pending->view(rt).latin1();
  std::string bytes = std::string(pending.begin(), pending.end()).append(*input);
  const size_t complete = bytes.size() - (is_streaming ? unfinished_length(bytes) : 0);
  rt.store(decoder, decoder->pending, make_string(rt, std::string_view(bytes).substr(complete)));
  bytes.resize(complete);

  const std::u16string text = utf8_to_utf16(bytes);
  if (decoder->is_fatal.is_true() && utf16_to_utf8(text) != bytes)
    return throw_coded_error(rt, ErrorType::TypeError, "ERR_ENCODING_INVALID_ENCODED_DATA",
                             "The encoded data was not valid for encoding utf-8");
  const bool drops_mark =
      text.starts_with(u'\xfeff') && !decoder->has_started.is_true() && !decoder->keeps_byte_order_mark.is_true();
  decoder->has_started = Value::boolean(is_streaming && (decoder->has_started.is_true() || !text.empty()));
  return make_string(rt, std::u16string_view(text).substr(drops_mark ? 1 : 0));
}

template <Value Decoder::* kField>
Result<Value> get_setting(Runtime& rt, const CallInfo& call) {
  return TRY(this_decoder(rt, call))->*kField;
}

constexpr Row kEncoder[] = {function_row("encode", encode, 0), function_row("encodeInto", encode_into, 2),
                            Row::string("encoding", "utf-8", kOnlyConfigurable), Row::tag("TextEncoder")};
constexpr Row kDecoder[] = {function_row("decode", decode, 0), Row::string("encoding", "utf-8", kOnlyConfigurable),
                            Row::accessor("fatal", get_setting<&Decoder::is_fatal>),
                            Row::accessor("ignoreBOM", get_setting<&Decoder::keeps_byte_order_mark>),
                            Row::tag("TextDecoder")};

}  // namespace

void install_text_coding(Runtime& rt) {
  put_global(rt, "TextEncoder", make_class(rt, "TextEncoder", construct_encoder, make_host_object(rt, kEncoder)));
  put_global(rt, "TextDecoder", make_class(rt, "TextDecoder", construct_decoder, make_host_object(rt, kDecoder)));
}

}  // namespace shoal::shell
