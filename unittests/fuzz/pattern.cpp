// A regular expression, written PATTERN/FLAGS/SUBJECT. The matcher and native code must find the same match.
#include <algorithm>

#include "base/check.h"
#include "regexp/regexp.h"
#include "unittests/fuzz/target.h"

namespace shoal {
namespace {

using namespace regexp;

// Takes the text after the last slash.
std::u16string take_last_part(std::u16string& text) {
  const size_t slash = text.rfind(u'/');
  if (slash == std::u16string::npos) return {};
  std::u16string part = text.substr(slash + 1);
  text.resize(slash);
  return part;
}

// Backtracking takes time exponential in the subject, the choices and the counts, as the language demands.
bool is_quick_to_match(std::u16string_view pattern, std::u16string_view subject) {
  const auto choices =
      std::ranges::count_if(pattern, [](char16_t c) { return c == '*' || c == '+' || c == '|' || c == '?'; });
  const size_t brace = pattern.find(u'{');
  const bool has_small_count = std::ranges::count(pattern, u'{') == 1 && brace + 2 < pattern.size() &&
                               pattern[brace + 1] < '4' && !is_ascii_digit(pattern[brace + 2]);
  return subject.size() <= 8 && choices <= 5 && (brace == std::u16string_view::npos || has_small_count);
}

// The captures, or none.
template <typename Char>
std::vector<int32_t> match(std::u16string_view pattern, Flags flags, std::span<const Char> subject,
                           NativeCompilation policy) {
  Matcher matcher(policy);
  const std::unique_ptr<RegExp> regexp = *RegExp::create(pattern, flags);
  if (matcher.match(*regexp, subject, 0) != Outcome::Match) return {};
  return {matcher.captures(), matcher.captures() + size_t{2} * regexp->capture_count()};
}

}  // namespace

void fuzz(std::string_view input) {
  std::u16string pattern = utf8_to_utf16(input);
  std::u16string subject = take_last_part(pattern);
  const std::u16string letters = take_last_part(pattern);
  const std::optional<Flags> flags = parse_flags(letters);
  const bool is_valid = !check_syntax(pattern, letters);
  SHOAL_CHECK(is_valid == (flags && RegExp::create(pattern, *flags)));
  if (!flags || !is_valid || !is_quick_to_match(pattern, subject)) return;

  const std::vector<int32_t> expected = match<char16_t>(pattern, *flags, subject, NativeCompilation::Never);
  SHOAL_CHECK(match<char16_t>(pattern, *flags, subject, NativeCompilation::Always) == expected);
  if (std::ranges::any_of(subject, [](char16_t c) { return c > 0xff; })) return;
  const std::vector<Latin1Char> narrow(subject.begin(), subject.end());
  for (const NativeCompilation policy : {NativeCompilation::Never, NativeCompilation::Always})
    SHOAL_CHECK(match<Latin1Char>(pattern, *flags, narrow, policy) == expected);
}

}  // namespace shoal
