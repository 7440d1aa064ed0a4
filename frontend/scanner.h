// Turns UTF-16 source into tokens, one at a time.
//
// The scanner knows nothing of the grammar. It reads `/` as division and `}` as a brace, and the parser, which knows
// better, has it read the current token again as a regular expression or as the rest of a template. Literals are only
// validated: their values are worked out on request, which the pre-parser never makes.
#pragma once

#include <optional>
#include <string>

#include "frontend/names.h"

namespace shoal::frontend {

struct Lexeme {
  Token token = Token::EndOfSource;
  bool newline_before = false;
  bool has_escape = false;       // In a template, a carriage return counts too.
  bool is_legacy_octal = false;  // A number such as 017 or 09, or a string with an escape such as \1.
  uint32_t begin = 0;
  uint32_t end = 0;
  Name* name = nullptr;  // Of a word or a private name.
};

class Scanner {
 public:
  // Scans nothing past the end of source. Modules have no HTML comments.
  Scanner(std::u16string_view source, Arena& arena, NameTable& names, bool is_module)
      : begin_(source.data()), end_(begin_ + source.size()), arena_(arena), names_(names), is_module_(is_module) {}

  const Lexeme& current() const { return current_; }
  uint32_t previous_end() const { return previous_end_; }
  std::u16string_view text(uint32_t begin, uint32_t end) const { return {begin_ + begin, end - begin}; }
  std::u16string_view text() const { return text(current_.begin, current_.end); }

  // Why the current token is Illegal.
  std::string_view error() const { return error_; }

  void advance();

  // The same, but a word may come back as an Identifier with no Name, which saves looking it up.
  void advance_to_property_name();

  // The token after the current one.
  Lexeme peek();

  // The same as peek().token == Token::Colon, but most often without scanning.
  bool colon_follows() {
    Cursor cursor = begin_ + current_.end;
    while (at(cursor) == ' ') ++cursor;
    const char16_t next = at(cursor);
    return next == ':' || ((next < ' ' || next == '/' || next == '<' || next >= 0x80) && peek().token == Token::Colon);
  }

  // Goes back to where a copy of the scanner is.
  void restore(const Scanner& copy) {
    current_ = copy.current_;
    previous_end_ = copy.previous_end_;
  }

  // Makes the first token at or after position the current one.
  void seek(uint32_t position);

  // From now on there is only the end of the source.
  void stop();

  // Extends the current `/` or `/=` over a regular expression, and returns where its flags begin.
  std::optional<uint32_t> rescan_as_regexp();

  // Extends the current `}` over the next piece of a template.
  void rescan_as_template();

  // The values of the current token.
  double number_value() const;
  std::u16string_view string_value();
  std::u16string_view template_raw_value();
  std::optional<std::u16string_view> template_cooked_value();  // Nothing if an escape is malformed.
  bool template_continues() const { return begin_[current_.end - 1] == '{'; }

 private:
  using Cursor = const char16_t*;
  enum class Escape : uint8_t { Valid, LegacyOctal, Malformed };

  char16_t at(Cursor cursor) const { return cursor < end_ ? *cursor : u'\0'; }
  uint32_t position_of(Cursor cursor) const { return static_cast<uint32_t>(cursor - begin_); }
  char32_t code_point(Cursor cursor) const;

  void finish(Token token, Cursor end) {
    current_.token = token;
    current_.end = position_of(end);
  }
  SHOAL_COLD void fail(Cursor end, std::string_view message = "Invalid or unexpected token");

  std::u16string_view keep(std::u16string_view text);
  Cursor skip_line(Cursor cursor) const;
  Cursor skip_block_comment(Cursor cursor);
  Cursor skip_ascii_word(Cursor cursor) const;
  void scan_punctuator(Cursor cursor);
  void scan_unusual_word(Cursor start);
  void scan_number(Cursor start);
  bool skip_digits(Cursor& cursor, int radix) const;
  void scan_string(Cursor start);
  void scan_template(Cursor start);
  std::optional<char32_t> scan_unicode_escape(Cursor& cursor) const;
  Escape scan_escape(Cursor& cursor, std::u16string* value) const;
  std::u16string_view template_text() const;

  Lexeme current_;
  uint32_t previous_end_ = 0;
  Cursor begin_;
  Cursor end_;
  Arena& arena_;
  NameTable& names_;
  std::string_view error_;
  bool is_module_;
};

// The value of a numeric literal as digits with no prefix, separators or suffix.
struct Digits {
  std::string text;
  int radix;
};
Digits digits_of(std::u16string_view literal);

}  // namespace shoal::frontend
