#include "regexp/back_reference.h"

#include "regexp/case_folding.h"

namespace shoal::regexp {

// 22.2.2.7.2 BackreferenceMatcher
template <typename Char>
int32_t match_back_reference(const Char* text, uint32_t size, int32_t position, const int32_t* bounds,
                             BackReferenceMode mode) {
  if (bounds[0] < 0 || bounds[1] < 0) return position;
  const std::span subject(text, size);
  const int32_t length = bounds[1] - bounds[0];
  const int32_t end = mode.backward ? position - length : position + length;
  if (end < 0 || end > std::ssize(subject) || (mode.unicode && splits_pair(subject, end))) return -1;

  const auto expected = subject.subspan(bounds[0], length);
  const auto found = subject.subspan(std::min(position, end), length);
  if (!mode.ignore_case) return std::ranges::equal(expected, found) ? end : -1;
  for (int32_t i = 0; i < length;) {
    const char32_t a = mode.unicode ? code_point_at(expected, i) : char32_t{expected[i]};
    const char32_t b = mode.unicode ? code_point_at(found, i) : char32_t{found[i]};
    if (a != b && canonicalize(a, mode.unicode) != canonicalize(b, mode.unicode)) return -1;
    i += static_cast<int32_t>(code_unit_count(a));
  }
  return end;
}

template int32_t match_back_reference(const Latin1Char*, uint32_t, int32_t, const int32_t*, BackReferenceMode);
template int32_t match_back_reference(const char16_t*, uint32_t, int32_t, const int32_t*, BackReferenceMode);

}  // namespace shoal::regexp
