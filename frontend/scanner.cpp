// Space, comments, words and punctuators. scanner_literals.cpp has the other tokens.
#include "frontend/scanner.h"

#include <emmintrin.h>

#include <array>

#include "base/unicode.h"

namespace shoal::frontend {
namespace {

// Eight code units at a time. Comparing two of these gives a lane of ones wherever the comparison holds.
using Units [[gnu::vector_size(16)]] = uint16_t;

// The first unit in [cursor, end) for which stops(units) holds, or end.
template <typename Stops>
SHOAL_INLINE const char16_t* find_unit(const char16_t* cursor, const char16_t* end, Stops stops) {
  const auto first_lane = [&](Units units) {
    return std::countr_zero<uint32_t>(0x1'0000 | _mm_movemask_epi8(std::bit_cast<__m128i>(stops(units)))) / 2;
  };
  for (; end - cursor >= 8; cursor += 8) {
    Units units;
    std::memcpy(&units, cursor, sizeof units);
    if (const int lane = first_lane(units); lane < 8) return cursor + lane;
  }
  while (cursor < end && first_lane(Units{} + static_cast<uint16_t>(*cursor)) == 8) ++cursor;
  return cursor;
}

SHOAL_INLINE auto ends_line(Units units) { return (units == '\n') | (units == '\r') | ((units | 1) == 0x2029); }

// What an ASCII character starts: a token of its own, a word, or else Illegal, which calls for a closer look.
constexpr auto kFirstCharacter = [] {
  std::array<Token, 128> table{};
  for (char32_t c = 0; c < table.size(); ++c) {
    table[c] = is_ascii_letter(c) || c == '$' || c == '_' ? Token::Identifier : Token::Illegal;
  }
  for (const Token token :
       {Token::LeftParen, Token::RightParen, Token::LeftBracket, Token::RightBracket, Token::LeftBrace,
        Token::RightBrace, Token::Semicolon, Token::Colon, Token::Comma, Token::BitNot, Token::At}) {
    table[text_of(token)[0]] = token;
  }
  return table;
}();

}  // namespace

SHOAL_INLINE Scanner::Cursor Scanner::skip_ascii_word(Cursor cursor) const {
  return find_unit(cursor, end_, [](Units units) {
    return ~(((units | 0x20) - 'a' < 26) | (units - '0' < 10) | (units == '_') | (units == '$'));
  });
}

void Scanner::advance() {
  previous_end_ = current_.end;
  Cursor cursor = begin_ + current_.end;
  current_.newline_before = current_.has_escape = current_.is_legacy_octal = false;
  while (cursor < end_) {
    // Tokens are most often a single space apart, or none.
    cursor += *cursor == ' ';
    if (cursor == end_) break;
    const char16_t first = *cursor;
    current_.begin = position_of(cursor);
    const Token token = first < 0x80 ? kFirstCharacter[first] : Token::Illegal;
    if (token == Token::Identifier) {
      const Cursor end = skip_ascii_word(cursor + 1);
      if (const char16_t next = at(end); next == '\\' || next >= 0x80) [[unlikely]]
        return scan_unusual_word(cursor);
      current_.name = names_.intern({cursor, static_cast<size_t>(end - cursor)});
      return finish(current_.name->token, end);
    }
    if (token != Token::Illegal) return finish(token, cursor + 1);

    switch (first) {
      case '\n':
      case '\r':
        current_.newline_before = true;
        [[fallthrough]];
      case ' ':
      case '\t':
        cursor = find_unit(cursor + 1, end_, [](Units units) { return (units != ' ') & (units != '\t'); });
        continue;
      case '/':
        if (at(cursor + 1) == '/') {
          cursor = skip_line(cursor);
        } else if (at(cursor + 1) == '*') {
          cursor = skip_block_comment(cursor + 2);
          if (cursor == nullptr) return fail(end_);
        } else {
          return scan_punctuator(cursor);
        }
        continue;
      case '<':
        if (is_module_ || !std::u16string_view(cursor, end_).starts_with(u"<!--")) return scan_punctuator(cursor);
        cursor = skip_line(cursor);
        continue;
      case '-':
        if (is_module_ || !(current_.newline_before || previous_end_ == 0) ||
            !std::u16string_view(cursor, end_).starts_with(u"-->")) {
          return scan_punctuator(cursor);
        }
        cursor = skip_line(cursor);
        continue;
      case '#':
        if (cursor != begin_ || at(cursor + 1) != '!') return scan_unusual_word(cursor);
        cursor = skip_line(cursor);
        continue;
      case '"':
      case '\'':
        return scan_string(cursor);
      case '`':
        return scan_template(cursor);
      case '\\':
        return scan_unusual_word(cursor);
      default:
        if (first > ' ' && first < 0x80) return scan_punctuator(cursor);
        if (!is_whitespace_or_line_terminator(first)) return scan_unusual_word(cursor);
        current_.newline_before |= is_line_terminator(first);
        ++cursor;
    }
  }
  current_.begin = position_of(end_);
  finish(Token::EndOfSource, end_);
}

void Scanner::advance_to_property_name() {
  const Cursor start = begin_ + current_.end;
  const char16_t first = at(start);
  if (first >= 0x80 || kFirstCharacter[first] != Token::Identifier) return advance();
  const Cursor end = skip_ascii_word(start + 1);
  if (const char16_t next = at(end); next == '\\' || next >= 0x80) return advance();
  previous_end_ = current_.end;
  current_ = {.token = Token::Identifier, .begin = position_of(start), .end = position_of(end)};
}

Lexeme Scanner::peek() {
  const Lexeme current = current_;
  const uint32_t previous_end = previous_end_;
  advance();
  previous_end_ = previous_end;
  return std::exchange(current_, current);
}

void Scanner::seek(uint32_t position) {
  current_.end = std::min(position, position_of(end_));
  advance();
}

void Scanner::stop() {
  end_ = begin_;
  seek(0);
}

void Scanner::fail(Cursor end, std::string_view message) {
  error_ = message;
  finish(Token::Illegal, std::min(end, end_));
}

std::u16string_view Scanner::keep(std::u16string_view text) {
  const std::span<char16_t> copy = arena_.copy<char16_t>(text);
  return {copy.data(), copy.size()};
}

char32_t Scanner::code_point(Cursor cursor) const {
  return cursor < end_ ? code_point_at(std::u16string_view(cursor, end_), 0) : 0;
}

Scanner::Cursor Scanner::skip_line(Cursor cursor) const { return find_unit(cursor, end_, ends_line); }

Scanner::Cursor Scanner::skip_block_comment(Cursor cursor) {
  const Cursor start = cursor;
  do {
    cursor = find_unit(cursor, end_, [](Units units) { return units == '*'; });
    if (cursor == end_) return nullptr;
  } while (at(++cursor) != '/');
  current_.newline_before = current_.newline_before || find_unit(start, cursor, ends_line) != cursor;
  return cursor + 1;
}

void Scanner::scan_punctuator(Cursor cursor) {
  const char16_t first = *cursor++;
  const auto next_is = [&](char16_t c) {
    if (at(cursor) != c) return false;
    ++cursor;
    return true;
  };
  const auto or_assignment = [&](Token plain, Token assignment) { return next_is('=') ? assignment : plain; };
  Token token = Token::Illegal;
  switch (first) {
    case '.':
      if (is_ascii_digit(at(cursor))) return scan_number(cursor - 1);
      token = at(cursor + 1) == '.' && next_is('.') && next_is('.') ? Token::Ellipsis : Token::Dot;
      break;
    case '=':
      token = next_is('>')   ? Token::Arrow
              : next_is('=') ? or_assignment(Token::Equal, Token::StrictEqual)
                             : Token::Assign;
      break;
    case '!':
      token = next_is('=') ? or_assignment(Token::NotEqual, Token::StrictNotEqual) : Token::Not;
      break;
    case '+':
      token = next_is('+') ? Token::Increment : or_assignment(Token::Add, Token::AssignAdd);
      break;
    case '-':
      token = next_is('-') ? Token::Decrement : or_assignment(Token::Sub, Token::AssignSub);
      break;
    case '*':
      token = next_is('*') ? or_assignment(Token::Exp, Token::AssignExp) : or_assignment(Token::Mul, Token::AssignMul);
      break;
    case '/':
      token = or_assignment(Token::Div, Token::AssignDiv);
      break;
    case '%':
      token = or_assignment(Token::Mod, Token::AssignMod);
      break;
    case '^':
      token = or_assignment(Token::BitXor, Token::AssignBitXor);
      break;
    case '&':
      token = next_is('&') ? or_assignment(Token::And, Token::AssignAnd)
                           : or_assignment(Token::BitAnd, Token::AssignBitAnd);
      break;
    case '|':
      token =
          next_is('|') ? or_assignment(Token::Or, Token::AssignOr) : or_assignment(Token::BitOr, Token::AssignBitOr);
      break;
    case '<':
      token = next_is('<') ? or_assignment(Token::ShiftLeft, Token::AssignShiftLeft)
                           : or_assignment(Token::Less, Token::LessOrEqual);
      break;
    case '>':
      token = !next_is('>')  ? or_assignment(Token::Greater, Token::GreaterOrEqual)
              : next_is('>') ? or_assignment(Token::ShiftRightLogical, Token::AssignShiftRightLogical)
                             : or_assignment(Token::ShiftRight, Token::AssignShiftRight);
      break;
    case '?':
      // In `a?.5:0` the dot belongs to the number.
      token = next_is('?')                                      ? or_assignment(Token::Nullish, Token::AssignNullish)
              : !is_ascii_digit(at(cursor + 1)) && next_is('.') ? Token::QuestionDot
                                                                : Token::Question;
      break;
    default:
      return is_ascii_digit(first) ? scan_number(cursor - 1) : fail(cursor);
  }
  finish(token, cursor);
}

// A private name, or a word with an escape or a letter outside ASCII.
void Scanner::scan_unusual_word(Cursor start) {
  const bool is_private = *start == '#';
  std::u16string spelling(start, is_private ? 1 : 0);
  const Cursor first = start + spelling.size();
  Cursor cursor = first;
  while (true) {
    const auto belongs = cursor == first ? is_identifier_start : is_identifier_part;
    char32_t c = code_point(cursor);
    if (c == '\\') {
      const bool is_unicode_escape = at(cursor + 1) == 'u';
      cursor += 2;
      c = is_unicode_escape ? scan_unicode_escape(cursor).value_or(0) : 0;
      if (!belongs(c)) return fail(cursor, "Invalid Unicode escape sequence");
      current_.has_escape = true;
    } else if (belongs(c)) {
      cursor += code_unit_count(c);
    } else {
      break;
    }
    append_code_point(spelling, c);
  }
  if (cursor == first) return fail(start + 1);

  current_.name = names_.intern(spelling);
  Token token = current_.name->token;
  if (current_.has_escape) token = is_identifier(token) ? Token::Identifier : Token::EscapedKeyword;
  finish(is_private ? Token::PrivateName : token, cursor);
}

}  // namespace shoal::frontend
