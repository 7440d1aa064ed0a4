#include "frontend/syntax_error.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/unicode.h"

namespace shoal::frontend {

SourceLocation locate(std::u16string_view source, uint32_t position) {
  const size_t target = std::min<size_t>(position, source.size());
  uint32_t line = 1;
  size_t begin = 0;
  for (size_t i = 0; i < target; ++i) {
    if (!is_line_terminator(source[i]) || source.substr(i).starts_with(u"\r\n")) continue;
    ++line;
    begin = i + 1;
  }
  size_t end = begin;
  while (end < source.size() && !is_line_terminator(source[end])) ++end;
  return {line, static_cast<uint32_t>(target - begin + 1), source.substr(begin, end - begin)};
}

std::string show_source(std::string_view file, std::u16string_view source, uint32_t begin, uint32_t end) {
  constexpr size_t kMargin = 100;
  const SourceLocation location = locate(source, begin);
  const size_t column = std::min<size_t>(location.column - 1, location.line_text.size());
  const size_t skipped = column > kMargin ? column - kMargin : 0;
  const std::u16string_view window = location.line_text.substr(skipped, 2 * kMargin);

  std::string carets;
  for (const char16_t c : window.substr(0, column - skipped)) {
    if (!is_trail_surrogate(c)) carets.push_back(c == '\t' ? '\t' : ' ');
  }
  const size_t width = std::min<size_t>(end > begin ? end - begin : 0, window.size() - (column - skipped));
  carets.append(std::max<size_t>(width, 1), '^');
  return fmt::format("{}:{}:{}\n{}\n{}\n", file, location.line, location.column, utf16_to_utf8(window), carets);
}

}  // namespace shoal::frontend
