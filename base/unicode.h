// Character classes and encodings. ASCII is answered inline; the rest asks ICU.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shoal {

using Latin1Char = uint8_t;

inline constexpr char32_t kMaxCodePoint = 0x10ffff;
inline constexpr char32_t kReplacementCharacter = 0xfffd;

constexpr bool is_ascii_digit(char32_t c) { return c - '0' < 10; }
constexpr bool is_octal_digit(char32_t c) { return c - '0' < 8; }
constexpr bool is_ascii_letter(char32_t c) { return (c | 0x20) - 'a' < 26; }
constexpr bool is_hex_digit(char32_t c) { return is_ascii_digit(c) || (c | 0x20) - 'a' < 6; }

constexpr bool is_one_of(char32_t c, std::string_view ascii) {
  return c < 0x80 && ascii.find(static_cast<char>(c)) != std::string_view::npos;
}

// 0 to 35 for a digit or letter; otherwise 36, which no radix admits.
constexpr int digit_value(char32_t c) {
  if (is_ascii_digit(c)) return static_cast<int>(c - '0');
  return is_ascii_letter(c) ? static_cast<int>((c | 0x20) - 'a' + 10) : 36;
}

namespace detail {
bool has_id_start_property(char32_t c);
bool has_id_continue_property(char32_t c);
bool is_space_separator(char32_t c);
}  // namespace detail

// IdentifierStartChar
inline bool is_identifier_start(char32_t c) {
  if (c < 0x80) return is_ascii_letter(c) || c == '$' || c == '_';
  return detail::has_id_start_property(c);
}

// IdentifierPartChar
inline bool is_identifier_part(char32_t c) {
  if (c < 0x80) return is_ascii_letter(c) || is_ascii_digit(c) || c == '$' || c == '_';
  return c == 0x200c || c == 0x200d || detail::has_id_continue_property(c);
}

// LineTerminator
constexpr bool is_line_terminator(char32_t c) { return c == '\n' || c == '\r' || c == 0x2028 || c == 0x2029; }

// WhiteSpace, which leaves out line terminators.
inline bool is_whitespace(char32_t c) {
  if (c < 0x100) return c == ' ' || c == '\t' || c == '\v' || c == '\f' || c == 0xa0;
  return c == 0xfeff || detail::is_space_separator(c);
}

inline bool is_whitespace_or_line_terminator(char32_t c) { return is_line_terminator(c) || is_whitespace(c); }

constexpr bool is_surrogate(char32_t c) { return (c & ~char32_t{0x7ff}) == 0xd800; }
constexpr bool is_lead_surrogate(char32_t c) { return (c & ~char32_t{0x3ff}) == 0xd800; }
constexpr bool is_trail_surrogate(char32_t c) { return (c & ~char32_t{0x3ff}) == 0xdc00; }
constexpr char16_t lead_surrogate(char32_t c) { return static_cast<char16_t>(0xd7c0 + (c >> 10)); }
constexpr char16_t trail_surrogate(char32_t c) { return static_cast<char16_t>(0xdc00 | (c & 0x3ff)); }
constexpr char32_t combine_surrogates(char32_t lead, char32_t trail) {
  return 0x10000 + ((lead - 0xd800) << 10) + (trail - 0xdc00);
}

// How many UTF-16 code units encode c.
constexpr uint32_t code_unit_count(char32_t c) { return c > 0xffff ? 2 : 1; }

// The code point that starts at index. A lone surrogate stands for itself.
template <typename Text>
constexpr char32_t code_point_at(const Text& text, size_t index) {
  const char32_t first = text[index];
  if (!is_lead_surrogate(first) || index + 1 == text.size()) return first;
  const char32_t second = text[index + 1];
  return is_trail_surrogate(second) ? combine_surrogates(first, second) : first;
}

inline void append_code_point(std::u16string& text, char32_t c) {
  if (c <= 0xffff) return text.push_back(static_cast<char16_t>(c));
  text.push_back(lead_surrogate(c));
  text.push_back(trail_surrogate(c));
}

bool is_ascii(std::string_view text);

// Malformed sequences and lone surrogates become U+FFFD. Inputs are shorter than 2^31 units.
std::u16string utf8_to_utf16(std::string_view text);
std::string utf16_to_utf8(std::u16string_view text);
std::string latin1_to_utf8(const Latin1Char* text, size_t length);

}  // namespace shoal
