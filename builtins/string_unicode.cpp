// The methods of String.prototype that need Unicode's tables. All use the root locale.
#include <unicode/ucol.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include "builtins/library_state.h"
#include "builtins/string_methods.h"

namespace shoal {

struct Collator {
  Collator() {
    UErrorCode status = U_ZERO_ERROR;
    handle = ucol_open("", &status);
    ucol_setAttribute(handle, UCOL_NORMALIZATION_MODE, UCOL_ON, &status);
    SHOAL_CHECK(U_SUCCESS(status));
  }
  Collator(const Collator&) = delete;
  ~Collator() { ucol_close(handle); }

  UCollator* handle;
  std::u16string operands[2];  // Kept, to save allocating them.
};

namespace {

// Runs convert(out, capacity, in, length, status), an ICU function that returns the length that it needs.
template <typename Convert>
Result<Value> convert_with_icu(Runtime& rt, StringView text, Convert convert) {
  const std::u16string in = text.to_utf16();
  std::u16string out(in.size(), 0);
  for (;;) {
    UErrorCode status = U_ZERO_ERROR;
    const int32_t length = convert(out.data(), out.size(), in.data(), in.size(), &status);
    const bool needs_room = status == U_BUFFER_OVERFLOW_ERROR;
    if (static_cast<uint32_t>(length) > String::kMaxLength || (U_FAILURE(status) && !needs_room))
      return throw_range_error(rt, "Invalid string length");
    out.resize(length);
    if (!needs_room) return make_string(rt, std::u16string_view(out));
  }
}

// `first` is 'A' to make letters lower case, and 'a' to make them upper case.
template <typename Convert>
Result<Value> change_case(Runtime& rt, String* string, uint8_t first, Convert convert) {
  const StringView text = string->view(rt);
  if (!text.is_two_byte()) {
    const auto change = [=](uint8_t c) -> uint8_t { return static_cast<uint8_t>(c - first) < 26 ? 0x20 : 0; };
    uint8_t seen = 0;
    for (const uint8_t c : text.latin1()) seen |= (c & 0x80) | change(c);
    if (seen == 0) return string;
    if (seen < 0x80) {
      if (text.length() == 1) return single_character_string(rt, text[0] ^ 0x20);
      FlatString* result = allocate_string(rt, text.length(), false);
      std::ranges::transform(text.latin1(), result->latin1(), [=](uint8_t c) { return c ^ change(c); });
      return result;
    }
  }
  return convert_with_icu(rt, text, [&](auto out, auto capacity, auto in, auto length, UErrorCode* status) {
    return convert(out, capacity, in, length, "", status);
  });
}

// The length of the text if there is none.
uint32_t find_lone_surrogate(StringView text, uint32_t index) {
  if (!text.is_two_byte()) return text.length();
  while (index < text.length()) {
    const char32_t c = code_point_at(text.utf16(), index);
    if (is_surrogate(c)) break;
    index += code_unit_count(c);
  }
  return index;
}

}  // namespace

// 22.1.3.10
Result<Value> string_is_well_formed(Runtime& rt, String* string, const CallInfo&) {
  return Value::boolean(find_lone_surrogate(string->view(rt), 0) == string->length);
}

// 22.1.3.31
Result<Value> string_to_well_formed(Runtime& rt, String* string, const CallInfo&) {
  const StringView text = string->view(rt);
  uint32_t index = find_lone_surrogate(text, 0);
  if (index == text.length()) return string;
  FlatString* result = allocate_string(rt, text.length(), true);
  result->write(0, text);
  for (; index < text.length(); index = find_lone_surrogate(text, index + 1))
    result->utf16()[index] = kReplacementCharacter;
  return result;
}

// 22.1.3.12
Result<Value> string_locale_compare(Runtime& rt, String* string, const CallInfo& info) {
  String* other = TRY(to_string(rt, info[0]));
  std::shared_ptr<Collator>& collator = library_state(rt).collator;
  if (!collator) collator = std::make_shared<Collator>();
  const auto widen = [&](String* operand, std::u16string& wide) {
    const StringView text = operand->view(rt);
    if (text.is_two_byte()) return text.utf16().data();
    if (wide.size() < text.length()) wide.resize(text.length());
    for (char16_t* out = wide.data(); const uint8_t unit : text.latin1()) *out++ = unit;
    return wide.c_str();
  };
  return Value::int32(ucol_strcoll(collator->handle, widen(string, collator->operands[0]),
                                   static_cast<int32_t>(string->length), widen(other, collator->operands[1]),
                                   static_cast<int32_t>(other->length)));
}

// 22.1.3.15
Result<Value> string_normalize(Runtime& rt, String* string, const CallInfo& info) {
  const StringView form = info[0].is_undefined() ? "NFC" : TRY(to_string(rt, info[0]))->view(rt);
  if (form == "NFC" && !string->is_two_byte()) return string;
  const auto instance = form == "NFC"    ? unorm2_getNFCInstance
                        : form == "NFD"  ? unorm2_getNFDInstance
                        : form == "NFKC" ? unorm2_getNFKCInstance
                        : form == "NFKD" ? unorm2_getNFKDInstance
                                         : nullptr;
  if (!instance) return throw_range_error(rt, "The normalization form should be one of NFC, NFD, NFKC, NFKD");
  return convert_with_icu(rt, string->view(rt), [&](auto out, auto capacity, auto in, auto length, UErrorCode* status) {
    return unorm2_normalize(instance(status), in, length, out, capacity, status);
  });
}

// 22.1.3.28
Result<Value> string_to_lower_case(Runtime& rt, String* string, const CallInfo&) {
  return change_case(rt, string, 'A', u_strToLower);
}

// 22.1.3.30
Result<Value> string_to_upper_case(Runtime& rt, String* string, const CallInfo&) {
  return change_case(rt, string, 'a', u_strToUpper);
}

}  // namespace shoal
