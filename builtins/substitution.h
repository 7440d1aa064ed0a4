// Expands the $ patterns of a replacement string.
#pragma once

#include "builtins/string_methods.h"

namespace shoal {

// 22.1.3.19.1 GetSubstitution. capture(n) gives the text of capture n, below `capture_count`; capture 0 is the match,
// which starts at `position`. `groups` is an object or undefined.
template <typename Capture>
Result<void> append_substitution(Runtime& rt, StringBuilder& out, StringView replacement, StringView subject,
                                 uint32_t position, uint32_t capture_count, Capture capture, Value groups) {
  const uint32_t length = replacement.length();
  uint32_t copied = 0;
  for (uint32_t index = 0; index + 1 < length; ++index) {
    if (replacement[index] != '$') continue;
    const char16_t c = replacement[index + 1];
    uint32_t end = index + 2;
    StringView text = "$";
    if (c == '&') {
      text = capture(0);
    } else if (c == '`') {
      text = subject.substring(0, position);
    } else if (c == '\'') {
      text = subject.substring(std::min(position + capture(0).length(), subject.length()), subject.length());
    } else if (is_ascii_digit(c)) {
      uint32_t number = c - '0';
      if (end < length && is_ascii_digit(replacement[end]) && number * 10 + (replacement[end] - '0') < capture_count)
        number = number * 10 + (replacement[end++] - '0');
      if (number == 0 || number >= capture_count) continue;
      text = capture(number);
    } else if (c == '<' && !groups.is_undefined()) {
      const int32_t closing = find_text(replacement, ">", end);
      if (closing < 0) continue;
      const Value group = TRY(get(rt, groups, PropertyKey::from_text(rt, replacement.substring(end, closing))));
      text = group.is_undefined() ? "" : TRY(to_string(rt, group))->view(rt);
      end = closing + 1;
    } else if (c != '$') {
      continue;
    }
    out.append(replacement.substring(copied, index));
    out.append(text);
    copied = end;
    index = end - 1;
  }
  out.append(replacement.substring(copied, length));
  return {};
}

}  // namespace shoal
