#include "tools/blame/ir_diff.h"

#include <fmt/core.h>
#include <cstdint>

#include <algorithm>
#include <cctype>

#include "tools/blame/runner.h"

namespace shoal::blame {
namespace {

struct Line {
  char mark;
  std::string_view text;
};

std::string_view without_origin(std::string_view line) { return line.substr(0, line.rfind(" @ \"")); }

size_t key_of(std::string_view line, bool ignores_numbers) {
  std::string key;
  for (const char c : without_origin(line)) {
    const bool follows_prefix = key.ends_with('v') || key.ends_with('s') || key.ends_with('b');
    if (!ignores_numbers || !follows_prefix || !std::isdigit(static_cast<unsigned char>(c))) key += c;
  }
  return std::hash<std::string>()(key);
}

// By a longest common subsequence of what lies between the common start and the common end.
std::vector<Line> align(std::string_view before, std::string_view after, bool ignores_numbers) {
  constexpr size_t kLargestTable = 50'000'000;
  const std::vector<std::string_view> a = lines_of(before);
  const std::vector<std::string_view> b = lines_of(after);
  const auto keys_of = [&](const std::vector<std::string_view>& lines) {
    std::vector<size_t> keys;
    for (const std::string_view line : lines) keys.push_back(key_of(line, ignores_numbers));
    return keys;
  };
  const std::vector<size_t> x = keys_of(a);
  const std::vector<size_t> y = keys_of(b);
  const size_t start = std::ranges::mismatch(x, y).in1 - x.begin();
  const size_t tail =
      std::mismatch(x.rbegin(), x.rbegin() + (x.size() - start), y.rbegin(), y.rbegin() + (y.size() - start)).first -
      x.rbegin();
  const size_t rows = x.size() - start - tail;
  const size_t columns = y.size() - start - tail;

  // Without the table, all of the middle shows as changed.
  std::vector<uint16_t> table(rows * columns > kLargestTable ? 0 : rows * columns);
  const auto common = [&](size_t i, size_t j) {
    return i < rows && j < columns && !table.empty() ? table[i * columns + j] : 0;
  };
  for (size_t cell = table.size(); cell-- > 0;) {
    const size_t i = cell / columns;
    const size_t j = cell % columns;
    table[cell] =
        x[start + i] == y[start + j] ? common(i + 1, j + 1) + 1 : std::max(common(i + 1, j), common(i, j + 1));
  }

  std::vector<Line> lines;
  for (size_t i = 0; i < start; ++i) lines.push_back({' ', b[i]});
  for (size_t i = 0, j = 0; i < rows || j < columns;) {
    if (i < rows && j < columns && x[start + i] == y[start + j]) {
      lines.push_back({' ', b[start + j++]});
      ++i;
    } else if (j == columns || (i < rows && common(i + 1, j) >= common(i, j + 1))) {
      lines.push_back({'-', a[start + i++]});
    } else {
      lines.push_back({'+', b[start + j++]});
    }
  }
  for (size_t j = start + columns; j < b.size(); ++j) lines.push_back({' ', b[j]});
  return lines;
}

}  // namespace

std::string diff_ir(std::string_view before, std::string_view after) {
  constexpr ptrdiff_t kContext = 4;
  const auto is_changed = [](const Line& line) { return line.mark != ' '; };
  std::vector<Line> lines = align(before, after, true);
  if (std::ranges::none_of(lines, is_changed)) lines = align(before, after, false);
  std::string text;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (std::any_of(line - std::min(kContext, line - lines.begin()), line + std::min(kContext + 1, lines.end() - line),
                    is_changed)) {
      text += fmt::format("{} {}\n", line->mark, without_origin(line->text));
    } else if (!text.ends_with("  ...\n")) {
      text += "  ...\n";
    }
  }
  return text;
}

}  // namespace shoal::blame
