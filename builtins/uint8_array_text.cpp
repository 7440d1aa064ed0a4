// Uint8Array to and from base64 and hexadecimal (23.3 of the 2026 edition).
#include "base/unicode.h"
#include "builtins/buffers.h"

namespace shoal {
namespace {

constexpr std::string_view kAlphabets[] = {"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
                                           "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"};

enum class LastChunk : uint8_t { Loose, Strict, StopBeforePartial };

// What was decoded before the end, the limit, or an error.
struct Decoded {
  std::vector<uint8_t> bytes;
  uint32_t read = 0;
  const char* error = nullptr;
};

Result<std::string_view> read_alphabet(Runtime& rt, Value options) {
  return kAlphabets[TRY(to_choice(rt, TRY(get_option(rt, options, "alphabet")), {"base64", "base64url"}))];
}

struct Base64Decoder {
  static Result<Base64Decoder> configure(Runtime& rt, Value options) {
    const std::string_view alphabet = TRY(read_alphabet(rt, options));
    const Value handling = TRY(get_option(rt, options, "lastChunkHandling"));
    Base64Decoder decoder{
        static_cast<LastChunk>(TRY(to_choice(rt, handling, {"loose", "strict", "stop-before-partial"}))), {}};
    decoder.digits.fill(-1);
    for (int8_t digit = 0; const char c : alphabet) decoder.digits[c] = digit++;
    return decoder;
  }

  // FromBase64
  Decoded decode(StringView text, size_t limit) const {
    Decoded out;
    uint32_t index = 0;
    uint32_t chunk = 0;
    uint32_t count = 0;
    const auto has_more = [&] {
      while (index < text.length() && text[index] <= ' ' && is_one_of(text[index], "\t\n\f\r ")) ++index;
      return index < text.length();
    };
    const auto flush = [&] {
      for (uint32_t bits = 6 * count; bits >= 8; bits -= 8) out.bytes.push_back(chunk >> (bits - 8));
      out.read = index;
      chunk = count = 0;
    };
    const auto stop = [&](const char* error) {
      out.error = error;
      return std::move(out);
    };
    const char* const incomplete =
        last_chunk == LastChunk::StopBeforePartial ? nullptr : "The base64 input ends too soon";

    while (out.bytes.size() < limit) {
      if (!has_more()) {
        if (count > 0 && (count == 1 || last_chunk != LastChunk::Loose)) return stop(incomplete);
        flush();
        break;
      }
      const char16_t c = text[index++];
      if (c == '=') {
        if (count < 2) return stop("Unexpected padding in base64 input");
        if (count == 2 && !has_more()) return stop(incomplete);
        if (count == 2 && text[index] == '=') ++index;
        if (has_more()) return stop("Unexpected text after the padding in base64 input");
        if (last_chunk == LastChunk::Strict && chunk % (1U << (6 * count % 8)) != 0)
          return stop("The base64 input has extra bits");
        flush();
        break;
      }
      if (c >= digits.size() || digits[c] < 0) return stop("Invalid character in base64 input");
      if (count >= 2 && limit - out.bytes.size() < count) break;
      chunk = chunk << 6 | digits[c];
      if (++count == 4) flush();
    }
    return out;
  }

  LastChunk last_chunk;
  std::array<int8_t, 128> digits;
};

struct HexDecoder {
  static Result<HexDecoder> configure(Runtime&, Value) { return HexDecoder(); }

  // FromHex
  static Decoded decode(StringView text, size_t limit) {
    if (text.length() % 2 != 0) return {.error = "Hexadecimal input must have an even length"};
    Decoded out;
    for (; out.read < text.length() && out.bytes.size() < limit; out.read += 2) {
      if (!is_hex_digit(text[out.read]) || !is_hex_digit(text[out.read + 1])) {
        out.error = "Invalid character in hexadecimal input";
        break;
      }
      out.bytes.push_back(digit_value(text[out.read]) * 16 + digit_value(text[out.read + 1]));
    }
    return out;
  }
};

Result<TypedArray*> this_bytes(Runtime& rt, const CallInfo& info) {
  auto* array = info.receiver.try_as<TypedArray>();
  if (!array || array->type != ElementType::Uint8) return throw_incompatible_receiver(rt, info);
  return array;
}

template <typename Decoder>
Result<Value> decode_new(Runtime& rt, const CallInfo& info) {
  if (!info[0].is_string()) return throw_is_not(rt, info[0], "a string");
  const Decoder decoder = TRY(Decoder::configure(rt, info[1]));
  const Decoded decoded = decoder.decode(info[0].as<String>()->view(rt), SIZE_MAX);
  if (decoded.error) return throw_error(rt, ErrorType::SyntaxError, decoded.error);
  TypedArray* array = TRY(allocate_typed_array(rt, ElementType::Uint8, decoded.bytes.size()));
  std::ranges::copy(decoded.bytes, array->data);
  return array;
}

template <typename Decoder>
Result<Value> decode_into(Runtime& rt, const CallInfo& info) {
  TypedArray* array = TRY(this_bytes(rt, info));
  if (!info[0].is_string()) return throw_is_not(rt, info[0], "a string");
  const Decoder decoder = TRY(Decoder::configure(rt, info[1]));
  const size_t limit = TRY(checked_length(rt, array));
  const Decoded decoded = decoder.decode(info[0].as<String>()->view(rt), limit);
  std::ranges::copy(decoded.bytes, array->data);
  if (decoded.error) return throw_error(rt, ErrorType::SyntaxError, decoded.error);
  Object* result = make_object(rt);
  add_property(rt, result, key_named(rt, "read"), Value::number(decoded.read));
  add_property(rt, result, key_named(rt, "written"), Value::number(decoded.bytes.size()));
  return result;
}

}  // namespace

Result<Value> uint8_array_from_base64(Runtime& rt, const CallInfo& info) { return decode_new<Base64Decoder>(rt, info); }
Result<Value> uint8_array_from_hex(Runtime& rt, const CallInfo& info) { return decode_new<HexDecoder>(rt, info); }
Result<Value> uint8_array_set_from_base64(Runtime& rt, const CallInfo& info) {
  return decode_into<Base64Decoder>(rt, info);
}
Result<Value> uint8_array_set_from_hex(Runtime& rt, const CallInfo& info) { return decode_into<HexDecoder>(rt, info); }

Result<Value> uint8_array_to_base64(Runtime& rt, const CallInfo& info) {
  TypedArray* array = TRY(this_bytes(rt, info));
  const std::string_view alphabet = TRY(read_alphabet(rt, info[0]));
  const bool pads = !to_boolean(TRY(get_option(rt, info[0], "omitPadding")));
  const size_t length = TRY(checked_length(rt, array));
  FlatString* text = TRY(try_allocate_string(rt, pads ? (length + 2) / 3 * 4 : (4 * length + 2) / 3, false));
  uint8_t* out = text->latin1();
  for (size_t index = 0; index < length; index += 3) {
    const size_t count = std::min<size_t>(length - index, 3);
    uint32_t chunk = 0;
    for (size_t i = 0; i < count; ++i) chunk |= uint32_t{array->data[index + i]} << (16 - 8 * i);
    for (size_t i = 0; i <= count; ++i) *out++ = alphabet[(chunk >> (18 - 6 * i)) & 63];
  }
  std::fill(out, text->latin1() + text->length, '=');
  return text;
}

Result<Value> uint8_array_to_hex(Runtime& rt, const CallInfo& info) {
  TypedArray* array = TRY(this_bytes(rt, info));
  FlatString* text = TRY(try_allocate_string(rt, 2 * TRY(checked_length(rt, array)), false));
  for (uint32_t i = 0; i < text->length; ++i)
    text->latin1()[i] = "0123456789abcdef"[(array->data[i / 2] >> (i % 2 ? 0 : 4)) & 15];
  return text;
}

}  // namespace shoal
