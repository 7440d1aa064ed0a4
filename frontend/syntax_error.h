// Errors in source text, and positions as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shoal::frontend {

struct SyntaxError {
  enum class Cause : uint8_t {
    Grammar,
    ModuleSyntax,    // The script would have to be a module: it imports or exports.
    UnexpectedEnd,   // More input might complete it.
    NestingTooDeep,  // The native stack ran out. Programs see a RangeError.
  };

  std::string message;
  uint32_t begin = 0;
  uint32_t end = 0;
  Cause cause = Cause::Grammar;
};

struct SourceLocation {
  uint32_t line;    // From 1.
  uint32_t column;  // From 1, in UTF-16 units.
  std::u16string_view line_text;
};

SourceLocation locate(std::u16string_view source, uint32_t position);

// Three lines: "file:line:column", the source line (cut to a window if it is long), and carets under [begin, end).
std::string show_source(std::string_view file, std::u16string_view source, uint32_t begin, uint32_t end);

}  // namespace shoal::frontend
