#include "base/unicode.h"

#include <unicode/uchar.h>
#include <unicode/ustring.h>

#include <algorithm>

#include "base/check.h"

namespace shoal {

namespace detail {
bool has_id_start_property(char32_t c) { return u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_ID_START); }
bool has_id_continue_property(char32_t c) { return u_hasBinaryProperty(static_cast<UChar32>(c), UCHAR_ID_CONTINUE); }
bool is_space_separator(char32_t c) { return u_charType(static_cast<UChar32>(c)) == U_SPACE_SEPARATOR; }
}  // namespace detail

bool is_ascii(std::string_view text) {
  unsigned char bits = 0;
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80;
}

std::u16string utf8_to_utf16(std::string_view text) {
  SHOAL_CHECK(text.size() <= INT32_MAX);
  if (text.empty()) return {};
  const auto size = static_cast<int32_t>(text.size());
  std::u16string result(text.size(), u'\0');
  int32_t length = 0;
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8WithSub(result.data(), size, &length, text.data(), size, kReplacementCharacter, nullptr, &status);
  SHOAL_CHECK(U_SUCCESS(status));
  result.resize(length);
  return result;
}

std::string utf16_to_utf8(std::u16string_view text) {
  SHOAL_CHECK(text.size() <= INT32_MAX);
  if (text.empty()) return {};
  std::string result(std::min<size_t>(text.size() * 3, INT32_MAX), '\0');
  int32_t length = 0;
  UErrorCode status = U_ZERO_ERROR;
  u_strToUTF8WithSub(result.data(), static_cast<int32_t>(result.size()), &length, text.data(),
                     static_cast<int32_t>(text.size()), kReplacementCharacter, nullptr, &status);
  SHOAL_CHECK(U_SUCCESS(status));
  result.resize(length);
  return result;
}

std::string latin1_to_utf8(const Latin1Char* text, size_t length) {
  const std::string_view bytes(reinterpret_cast<const char*>(text), length);
  return is_ascii(bytes) ? std::string(bytes) : utf16_to_utf8(std::u16string(text, text + length));
}

}  // namespace shoal
