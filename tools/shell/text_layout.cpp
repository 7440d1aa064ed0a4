#include "tools/shell/text_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/unicode.h"

namespace shoal::shell {

size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string indent_lines(std::string_view text, size_t indentation) {
  std::string result;
  for (const char c : text) result.append(1, c).append(c == '\n' ? indentation : 0, ' ');
  return result;
}

std::string quote(std::u16string_view text) {
  constexpr std::u16string_view kEscaped = u"\b\t\n\f\r\\";
  constexpr std::u16string_view kLetters = u"btnfr\\";
  const auto lacks = [&](std::u16string_view part) { return text.find(part) == std::u16string_view::npos; };
  const char32_t mark = lacks(u"'") ? u'\'' : lacks(u"\"") ? u'"' : lacks(u"`") && lacks(u"${") ? u'`' : u'\'';
  std::u16string result(1, static_cast<char16_t>(mark));
  for (size_t index = 0; index < text.size();) {
    const char32_t c = code_point_at(text, index);
    index += code_unit_count(c);
    if (const size_t escape = c < 0x80 ? kEscaped.find(static_cast<char16_t>(c)) : kEscaped.npos;
        escape != kEscaped.npos || c == mark) {
      result += {u'\\', c == mark ? result[0] : kLetters[escape]};
    } else if (c < 0x20 || (c >= 0x7f && c <= 0x9f) || is_surrogate(c)) {
      result += utf8_to_utf16(fmt::format("\\{}{:02X}", c > 0xff ? 'u' : 'x', uint32_t{c}));
    } else {
      append_code_point(result, c);
    }
  }
  return utf16_to_utf8(result + result[0]);
}

std::vector<std::string> group_in_rows(std::vector<std::string> entries, size_t extra, size_t indentation,
                                       bool aligns_right) {
  constexpr size_t kSeparator = 2;
  constexpr size_t kMaxColumns = 12;
  // A character is about this many times as high as it is wide, and the block should come out square.
  constexpr double kAspectRatio = 2.5;
  const size_t count = entries.size() - extra;
  std::vector<size_t> widths(count);
  std::transform(entries.begin(), entries.end() - extra, widths.begin(),
                 [](const auto& entry) { return width_of(entry) + kSeparator; });
  const auto total = static_cast<double>(std::reduce(widths.begin(), widths.end()));
  const size_t widest = std::ranges::max(widths);
  // One entry that is much longer than the rest would leave the columns mostly empty.
  if (3 * widest + indentation >= kLineWidth || (total / widest <= 5 && widest > 6 + kSeparator)) return entries;

  const double biased_width = std::max(widest - 3.0 - std::sqrt(widest - total / entries.size()), 1.0);
  const auto square = static_cast<size_t>(std::round(std::sqrt(kAspectRatio * biased_width * count) / biased_width));
  const size_t columns = std::min({square, (kLineWidth - indentation) / widest, kMaxColumns});
  if (columns <= 1) return entries;

  std::vector<size_t> column_widths(columns);
  for (size_t index = 0; index < count; ++index)
    column_widths[index % columns] = std::max(column_widths[index % columns], widths[index]);
  std::vector<std::string> rows;
  for (size_t index = 0; index < count; ++index) {
    if (index % columns == 0) rows.emplace_back();
    const bool ends_row = index % columns == columns - 1 || index == count - 1;
    const std::string padding(column_widths[index % columns] - widths[index], ' ');
    rows.back() += (aligns_right ? padding : "") + entries[index] +
                   (ends_row       ? ""
                    : aligns_right ? ", "
                                   : ", " + padding);
  }
  rows.insert(rows.end(), entries.end() - extra, entries.end());
  return rows;
}

}  // namespace shoal::shell
