// The global object (19), and its functions on text.
#include <unicode/utf8.h>

#include "base/number_conversion.h"
#include "builtins/string_methods.h"

namespace shoal {
namespace {

// 19.2.2
Result<Value> is_finite(Runtime& rt, const CallInfo& info) {
  return Value::boolean(std::isfinite(TRY(to_number(rt, info[0]))));
}

// 19.2.3
Result<Value> is_nan(Runtime& rt, const CallInfo& info) {
  return Value::boolean(std::isnan(TRY(to_number(rt, info[0]))));
}

std::string_view as_text(std::span<const uint8_t> text) {
  return {reinterpret_cast<const char*>(text.data()), text.size()};
}
std::u16string_view as_text(std::span<const char16_t> text) { return {text.data(), text.size()}; }

// 19.2.4
Result<Value> global_parse_float(Runtime& rt, const CallInfo& info) {
  if (info[0].is_int32()) return info[0];
  const StringView text = TRY(to_string(rt, info[0]))->view(rt);
  return Value::number(text.visit([](auto units) { return parse_float(as_text(units)); }));
}

// 19.2.5
Result<Value> global_parse_int(Runtime& rt, const CallInfo& info) {
  if (info[0].is_number() && (info[1].is_undefined() || info[1] == Value::int32(10))) {
    // Outside this range the number's text has an exponent or a negative zero in it.
    const double number = info[0].as_number();
    if (std::fabs(number) >= 1 && std::fabs(number) < 0x1p53) return Value::number(std::trunc(number));
  }
  String* string = TRY(to_string(rt, info[0]));
  const int32_t radix = info[1].is_undefined() ? 0 : TRY(to_int32(rt, info[1]));
  return Value::number(string->view(rt).visit([&](auto units) { return parse_int(as_text(units), radix); }));
}

constexpr std::string_view kUpperHexDigits = "0123456789ABCDEF";
constexpr std::string_view kUriMarks = "-_.!~*'()";
constexpr std::string_view kUriReserved = ";/?:@&=+$,#";

std::optional<uint32_t> read_escape(StringView text, uint32_t index, std::string_view prefix, uint32_t digits) {
  const uint32_t start = index + prefix.size();
  if (start + digits > text.length() || text[index] != '%' || !(text.substring(index, start) == prefix))
    return std::nullopt;
  uint32_t value = 0;
  for (uint32_t i = start; i < start + digits; ++i) {
    if (!is_hex_digit(text[i])) return std::nullopt;
    value = value * 16 + digit_value(text[i]);
  }
  return value;
}

Failure throw_malformed_uri(Runtime& rt) { return throw_error(rt, ErrorType::URIError, "URI malformed"); }

// 19.2.6.5 Encode
template <bool kKeepsReserved>
Result<Value> encode_uri(Runtime& rt, const CallInfo& info) {
  const StringView text = TRY(to_string(rt, info[0]))->view(rt);
  StringBuilder builder(rt);
  for (uint32_t i = 0; i < text.length();) {
    const char32_t c = code_point_at(text, i);
    i += code_unit_count(c);
    if (digit_value(c) < 36 || is_one_of(c, kUriMarks) || (kKeepsReserved && is_one_of(c, kUriReserved))) {
      builder.append(static_cast<char16_t>(c));
      continue;
    }
    if (is_surrogate(c)) return throw_malformed_uri(rt);
    uint8_t bytes[U8_MAX_LENGTH];
    size_t count = 0;
    U8_APPEND_UNSAFE(bytes, count, c);
    for (const uint8_t byte : std::span(bytes, count)) append_hex_escape(builder, "%", byte, 2, kUpperHexDigits);
  }
  return builder.finish();
}

// 19.2.6.6 Decode
template <bool kKeepsReserved>
Result<Value> decode_uri(Runtime& rt, const CallInfo& info) {
  const StringView text = TRY(to_string(rt, info[0]))->view(rt);
  StringBuilder builder(rt);
  for (uint32_t i = 0; i < text.length();) {
    if (text[i] != '%') {
      builder.append(text[i++]);
      continue;
    }
    uint8_t bytes[U8_MAX_LENGTH];
    int32_t count = 0;
    do {
      const std::optional<uint32_t> byte = read_escape(text, i, "%", 2);
      if (!byte) return throw_malformed_uri(rt);
      bytes[count++] = *byte;
      i += 3;
    } while (count <= U8_COUNT_TRAIL_BYTES(bytes[0]));
    int32_t consumed = 0;
    UChar32 c = 0;
    U8_NEXT(bytes, consumed, count, c);
    if (c < 0) return throw_malformed_uri(rt);
    if (kKeepsReserved && is_one_of(c, kUriReserved))
      builder.append(text.substring(i - 3, i));
    else
      builder.append_code_point(c);
  }
  return builder.finish();
}

// B.2.1.1
Result<Value> escape(Runtime& rt, const CallInfo& info) {
  const StringView text = TRY(to_string(rt, info[0]))->view(rt);
  StringBuilder builder(rt);
  for (uint32_t i = 0; i < text.length(); ++i) {
    const char16_t unit = text[i];
    if (digit_value(unit) < 36 || is_one_of(unit, "@*_+-./"))
      builder.append(unit);
    else
      append_hex_escape(builder, unit > 0xff ? "%u" : "%", unit, unit > 0xff ? 4 : 2, kUpperHexDigits);
  }
  return builder.finish();
}

// B.2.1.2
Result<Value> unescape(Runtime& rt, const CallInfo& info) {
  const StringView text = TRY(to_string(rt, info[0]))->view(rt);
  StringBuilder builder(rt);
  for (uint32_t i = 0; i < text.length();) {
    const std::optional<uint32_t> wide = read_escape(text, i, "%u", 4);
    const std::optional<uint32_t> narrow = read_escape(text, i, "%", 2);
    builder.append(static_cast<char16_t>(wide.value_or(narrow.value_or(text[i]))));
    i += wide ? 6 : narrow ? 3 : 1;
  }
  return builder.finish();
}

#define LINK(Name) Row::link(#Name, Intrinsic::Name)
constexpr Row kGlobalRows[] = {
    Row::link("globalThis", Intrinsic::Global),
    Row::constant("Infinity", std::numeric_limits<double>::infinity()),
    Row::constant("NaN", std::numeric_limits<double>::quiet_NaN()),
    {.name = "undefined", .kind = Row::Kind::Undefined, .attributes = kFrozen},
    Row::link("eval", Intrinsic::Eval),
    Row::method("isFinite", is_finite, 1),
    Row::method("isNaN", is_nan, 1),
    Row::link("parseFloat", Intrinsic::ParseFloat),
    Row::link("parseInt", Intrinsic::ParseInt),
    Row::method("decodeURI", decode_uri<true>, 1),
    Row::method("decodeURIComponent", decode_uri<false>, 1),
    Row::method("encodeURI", encode_uri<true>, 1),
    Row::method("encodeURIComponent", encode_uri<false>, 1),
    Row::method("escape", escape, 1),
    Row::method("unescape", unescape, 1),
    LINK(AggregateError),
    LINK(Array),
    LINK(ArrayBuffer),
    LINK(AsyncDisposableStack),
    LINK(Atomics),
    LINK(BigInt),
    LINK(BigInt64Array),
    LINK(BigUint64Array),
    LINK(Boolean),
    LINK(DataView),
    LINK(Date),
    LINK(DisposableStack),
    LINK(Error),
    LINK(EvalError),
    LINK(FinalizationRegistry),
    LINK(Float16Array),
    LINK(Float32Array),
    LINK(Float64Array),
    LINK(Function),
    LINK(Int8Array),
    LINK(Int16Array),
    LINK(Int32Array),
    LINK(Iterator),
    LINK(Map),
    LINK(Math),
    LINK(Number),
    LINK(Object),
    LINK(Promise),
    LINK(Proxy),
    LINK(RangeError),
    LINK(ReferenceError),
    LINK(Reflect),
    LINK(RegExp),
    LINK(Set),
    LINK(SharedArrayBuffer),
    LINK(String),
    LINK(SuppressedError),
    LINK(Symbol),
    LINK(SyntaxError),
    LINK(TypeError),
    LINK(Uint8Array),
    LINK(Uint8ClampedArray),
    LINK(Uint16Array),
    LINK(Uint32Array),
    LINK(URIError),
    LINK(WeakMap),
    LINK(WeakRef),
    LINK(WeakSet),
    Row::link("JSON", Intrinsic::Json),
};
#undef LINK

constexpr BuiltinObject kTables[] = {
    object_table(Intrinsic::Global, kGlobalRows),
    function_table(Intrinsic::ParseFloat, "parseFloat", global_parse_float, 1),
    function_table(Intrinsic::ParseInt, "parseInt", global_parse_int, 2),
};

}  // namespace

void install_global(Runtime& rt) { rt.add_builtins(kTables); }

}  // namespace shoal
