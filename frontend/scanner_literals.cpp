// Numbers, strings, templates and regular expressions.
#include "base/number_conversion.h"
#include "base/unicode.h"
#include "frontend/scanner.h"

namespace shoal::frontend {
namespace {

int radix_of_prefix(char16_t letter) {
  switch (letter | 0x20) {
    case 'x':
      return 16;
    case 'o':
      return 8;
    case 'b':
      return 2;
    default:
      return 10;
  }
}

}  // namespace

Digits digits_of(std::u16string_view literal) {
  Digits digits{{}, 10};
  if (literal.size() > 1 && literal[0] == '0') {
    digits.radix = radix_of_prefix(literal[1]);
    if (digits.radix != 10) {
      literal.remove_prefix(2);
    } else if (literal.find_first_not_of(u"01234567") == std::u16string_view::npos) {
      digits.radix = 8;
    }
  }
  for (const char16_t c : literal) {
    if (c != '_' && c != 'n') digits.text.push_back(static_cast<char>(c));
  }
  return digits;
}

double Scanner::number_value() const {
  const std::u16string_view literal = text();
  if (literal.size() <= 9 && !current_.is_legacy_octal) {
    uint32_t value = 0;
    size_t index = 0;
    for (; index < literal.size() && is_ascii_digit(literal[index]); ++index)
      value = value * 10 + (literal[index] - '0');
    if (index == literal.size()) return value;
  }
  const Digits digits = digits_of(literal);
  return digits.radix == 10 ? parse_decimal(digits.text) : parse_digits(digits.text, digits.radix);
}

// One digit or more, with single separators between digits.
bool Scanner::skip_digits(Cursor& cursor, int radix) const {
  while (digit_value(at(cursor)) < radix) {
    while (digit_value(at(cursor)) < radix) ++cursor;
    if (at(cursor) != '_') return true;
    ++cursor;
  }
  return false;
}

void Scanner::scan_number(Cursor start) {
  Cursor cursor = start;
  bool is_decimal = true;
  if (*cursor == '0') {
    if (const int radix = radix_of_prefix(at(++cursor)); radix != 10) {
      is_decimal = false;
      if (!skip_digits(++cursor, radix)) return fail(cursor);
    } else if (is_ascii_digit(at(cursor))) {
      current_.is_legacy_octal = true;
      for (is_decimal = false; is_ascii_digit(at(cursor)); ++cursor) is_decimal |= !is_octal_digit(*cursor);
    }
  } else if (*cursor != '.' && !skip_digits(cursor, 10)) {
    return fail(cursor);
  }

  Token token = Token::Number;
  if (at(cursor) == 'n' && !current_.is_legacy_octal) {
    token = Token::BigInt;
    ++cursor;
  } else if (is_decimal) {
    if (at(cursor) == '.' && is_ascii_digit(at(++cursor)) && !skip_digits(cursor, 10)) return fail(cursor);
    if ((at(cursor) | 0x20) == 'e') {
      if (at(++cursor) == '+' || at(cursor) == '-') ++cursor;
      if (!skip_digits(cursor, 10)) return fail(cursor);
    }
  }
  const char32_t next = code_point(cursor);
  if (is_identifier_start(next) || is_ascii_digit(next) || next == '\\') return fail(cursor + 1);
  finish(token, cursor);
}

// What follows `\u`.
std::optional<char32_t> Scanner::scan_unicode_escape(Cursor& cursor) const {
  char32_t value = 0;
  if (at(cursor) != '{') {
    for (int i = 0; i < 4; ++i, ++cursor) {
      if (!is_hex_digit(at(cursor))) return std::nullopt;
      value = value * 16 + digit_value(*cursor);
    }
    return value;
  }
  do {
    if (!is_hex_digit(at(++cursor))) return std::nullopt;
    value = value * 16 + digit_value(*cursor);
    if (value > kMaxCodePoint) return std::nullopt;
  } while (at(cursor + 1) != '}');
  cursor += 2;
  return value;
}

// What follows a backslash. Appends its meaning to value, if there is one.
Scanner::Escape Scanner::scan_escape(Cursor& cursor, std::u16string* value) const {
  if (cursor >= end_) return Escape::Malformed;
  Escape result = Escape::Valid;
  char32_t c = *cursor++;
  if (is_line_terminator(c)) {
    if (c == '\r' && at(cursor) == '\n') ++cursor;
    return result;
  }
  if (c == 'u') {
    const std::optional<char32_t> code = scan_unicode_escape(cursor);
    if (!code) return Escape::Malformed;
    c = *code;
  } else if (c == 'x') {
    if (!is_hex_digit(at(cursor)) || !is_hex_digit(at(cursor + 1))) return Escape::Malformed;
    c = digit_value(cursor[0]) * 16 + digit_value(cursor[1]);
    cursor += 2;
  } else if (is_ascii_digit(c)) {
    if (c != '0' || is_ascii_digit(at(cursor))) result = Escape::LegacyOctal;
    if (is_octal_digit(c)) {
      c -= '0';
      for (int i = 0; i < 2 && c < 040 && is_octal_digit(at(cursor)); ++i) c = c * 8 + (*cursor++ - '0');
    }
  } else if (const size_t index = std::u32string_view(U"bfnrtv").find(c); index != std::u32string_view::npos) {
    c = U"\b\f\n\r\t\v"[index];
  }
  if (value != nullptr) append_code_point(*value, c);
  return result;
}

void Scanner::scan_string(Cursor start) {
  const char16_t quote = *start;
  for (Cursor cursor = start + 1; cursor < end_;) {
    const char16_t c = *cursor++;
    if (c == quote) return finish(Token::String, cursor);
    if (c == '\n' || c == '\r') return fail(cursor - 1);
    if (c != '\\') continue;
    current_.has_escape = true;
    const Escape escape = scan_escape(cursor, nullptr);
    if (escape == Escape::Malformed) return fail(cursor, "Invalid escape sequence in a string");
    current_.is_legacy_octal |= escape == Escape::LegacyOctal;
  }
  fail(end_);
}

std::u16string_view Scanner::string_value() {
  const std::u16string_view body = text(current_.begin + 1, current_.end - 1);
  if (!current_.has_escape) return body;
  std::u16string value;
  for (Cursor cursor = body.begin(); cursor < body.end();) {
    if (*cursor == '\\') {
      scan_escape(++cursor, &value);
    } else {
      value.push_back(*cursor++);
    }
  }
  return keep(value);
}

// From a backquote or `}` to the next backquote or `${`.
void Scanner::scan_template(Cursor start) {
  for (Cursor cursor = start + 1; cursor < end_;) {
    const char16_t c = *cursor++;
    if (c == '`') return finish(Token::Template, cursor);
    if (c == '$' && at(cursor) == '{') return finish(Token::Template, cursor + 1);
    current_.has_escape |= c == '\\' || c == '\r';
    if (c == '\\' && cursor < end_) ++cursor;
  }
  fail(end_, "Unterminated template literal");
}

void Scanner::rescan_as_template() { scan_template(begin_ + current_.begin); }

std::u16string_view Scanner::template_text() const {
  return text(current_.begin + 1, current_.end - (template_continues() ? 2 : 1));
}

std::u16string_view Scanner::template_raw_value() {
  const std::u16string_view body = template_text();
  if (body.find('\r') == std::u16string_view::npos) return body;
  std::u16string value;
  for (Cursor cursor = body.begin(); cursor < body.end(); ++cursor) {
    if (*cursor != '\r' || cursor[1] != '\n') value.push_back(*cursor == '\r' ? u'\n' : *cursor);
  }
  return keep(value);
}

std::optional<std::u16string_view> Scanner::template_cooked_value() {
  const std::u16string_view body = template_text();
  if (!current_.has_escape) return body;
  std::u16string value;
  for (Cursor cursor = body.begin(); cursor < body.end();) {
    const char16_t c = *cursor++;
    if (c == '\\') {
      if (scan_escape(cursor, &value) != Escape::Valid) return std::nullopt;
    } else if (c != '\r' || *cursor != '\n') {
      value.push_back(c == '\r' ? u'\n' : c);
    }
  }
  return keep(value);
}

std::optional<uint32_t> Scanner::rescan_as_regexp() {
  Cursor cursor = begin_ + current_.begin + 1;
  for (bool in_class = false, is_escaped = false;; ++cursor) {
    if (cursor == end_ || is_line_terminator(*cursor)) return std::nullopt;
    if (std::exchange(is_escaped, false)) continue;
    if (*cursor == '/' && !in_class) break;
    is_escaped = *cursor == '\\';
    in_class = *cursor == '[' || (in_class && *cursor != ']');
  }
  const uint32_t flags = position_of(++cursor);
  while (is_identifier_part(code_point(cursor))) cursor += code_unit_count(code_point(cursor));
  current_.end = position_of(cursor);
  return flags;
}

}  // namespace shoal::frontend
