// The parts of inspection that only arrange text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shoal::shell {

// In code points, of UTF-8.
size_t width_of(std::string_view text);
// Puts `indentation` after each line break.
std::string indent_lines(std::string_view text, size_t indentation);
// With the kind of quotes that needs the fewest escapes.
std::string quote(std::u16string_view text);

// Arranges the short entries of a long array in rows and columns. The last `extra` entries stay by themselves.
std::vector<std::string> group_in_rows(std::vector<std::string> entries, size_t extra, size_t indentation,
                                       bool aligns_right);

inline constexpr size_t kLineWidth = 80;

}  // namespace shoal::shell
