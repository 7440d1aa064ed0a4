// The words of IR text, read one line at a time.
#pragma once

#include <cstdint>
#include <string>

#include "base/result.h"

namespace shoal::ir {

struct TextError {
  uint32_t line;  // Both count from 1.
  uint32_t column;
  std::string message;
};

template <typename T>
using Parsed = tl::expected<T, TextError>;

class TextReader {
 public:
  explicit TextReader(std::string_view text) : text_(text) {}

  // Moves to the next line that has more than a comment. False at the end of the text.
  bool next_line();
  bool at_line_end();
  Parsed<void> expect_line_end();

  // A punctuation mark, or a whole word.
  bool accept(std::string_view token);
  Parsed<void> expect(std::string_view token);
  char peek();
  uint32_t line() const { return line_; }

  // Letters, digits and "-+._". Empty if something else comes next.
  std::string_view word();
  Parsed<std::string> quoted();
  Parsed<int64_t> integer(int64_t min, int64_t max);

  // At the token that was read or tried last.
  tl::unexpected<TextError> fail(std::string message) const { return tl::make_unexpected(error(std::move(message))); }
  TextError error(std::string message) const {
    return {line_, static_cast<uint32_t>(token_start_ - line_start_ + 1), std::move(message)};
  }

 private:
  void skip_spaces();

  std::string_view text_;
  size_t position_ = 0;
  size_t token_start_ = 0;
  size_t line_start_ = 0;
  uint32_t line_ = 0;
};

}  // namespace shoal::ir
