#include "ir/text_reader.h"

#include <fmt/core.h>

#include <cctype>

#include "ir/text_format.h"

namespace shoal::ir {
namespace {

bool is_word_part(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) || std::string_view("-+._").find(c) != std::string_view::npos;
}

}  // namespace

void TextReader::skip_spaces() {
  position_ = std::min(text_.find_first_not_of(" \t\r", position_), text_.size());
  token_start_ = position_;
}

char TextReader::peek() {
  skip_spaces();
  return position_ == text_.size() || text_[position_] == ';' ? '\n' : text_[position_];
}

bool TextReader::at_line_end() { return peek() == '\n'; }

Parsed<void> TextReader::expect_line_end() {
  if (!at_line_end()) return fail("expected the end of the line");
  return {};
}

bool TextReader::next_line() {
  do {
    if (line_ > 0) {
      const size_t end = text_.find('\n', position_);
      if (end == std::string_view::npos) return false;
      line_start_ = position_ = end + 1;
    } else if (text_.starts_with("\xef\xbb\xbf")) {
      line_start_ = position_ = 3;
    }
    ++line_;
  } while (at_line_end());
  return true;
}

bool TextReader::accept(std::string_view token) {
  skip_spaces();
  const size_t end = position_ + token.size();
  if (!text_.substr(position_).starts_with(token) ||
      (std::isalnum(token.back()) && end < text_.size() && is_word_part(text_[end])))
    return false;
  position_ = end;
  return true;
}

Parsed<void> TextReader::expect(std::string_view token) {
  if (!accept(token)) return fail(fmt::format("expected '{}'", token));
  return {};
}

std::string_view TextReader::word() {
  skip_spaces();
  while (position_ < text_.size() && is_word_part(text_[position_])) ++position_;
  return text_.substr(token_start_, position_ - token_start_);
}

Parsed<std::string> TextReader::quoted() {
  TRY(expect("\""));
  std::string result;
  for (; position_ < text_.size() && text_[position_] != '\n'; ++position_) {
    if (text_[position_] == '"') {
      ++position_;
      return result;
    }
    if (text_.substr(position_).starts_with("\\x")) {
      const std::optional<uint8_t> byte = to_number<uint8_t>(text_.substr(position_ + 2, 2), 16);
      if (!byte) return fail("expected two hexadecimal digits after \\x");
      result += static_cast<char>(*byte);
      position_ = std::min(position_ + 3, text_.size() - 1);
      continue;
    }
    if (text_[position_] == '\\' && position_ + 1 < text_.size()) ++position_;
    result += text_[position_];
  }
  return fail("this string does not end");
}

Parsed<int64_t> TextReader::integer(int64_t min, int64_t max) {
  std::string_view digits = word();
  if (digits.starts_with('+')) digits.remove_prefix(1);
  const std::optional<int64_t> value = to_number<int64_t>(digits);
  if (!value || *value < min || *value > max) return fail(fmt::format("expected an integer from {} to {}", min, max));
  return *value;
}

}  // namespace shoal::ir
