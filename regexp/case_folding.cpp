#include "regexp/case_folding.h"

#include <unicode/uchar.h>
#include <unicode/usetiter.h>
#include <unicode/ustring.h>

#include <vector>

#include "base/unicode.h"

namespace shoal::regexp {
namespace {

constexpr UChar32 kLongS = 0x17f;
constexpr UChar32 kKelvinSign = 0x212a;

struct Folding {
  UChar32 from;
  UChar32 to;
};

std::vector<Folding> list_foldings(bool unicode) {
  // Planes above the first two hold no letters with case.
  const char32_t end = unicode ? 0x20000 : 0x10000;
  std::vector<Folding> foldings;
  for (char32_t c = 0; c < end; ++c) {
    const char32_t canonical = canonicalize(c, unicode);
    if (canonical != c) foldings.push_back({static_cast<UChar32>(c), static_cast<UChar32>(canonical)});
  }
  return foldings;
}

const std::vector<Folding>& foldings(bool unicode) {
  if (unicode) {
    static const std::vector<Folding> kUnicode = list_foldings(true);
    return kUnicode;
  }
  static const std::vector<Folding> kLegacy = list_foldings(false);
  return kLegacy;
}

void close_over_ascii_case(icu::UnicodeSet& set) {
  if (set.containsNone('A', 'z')) return;
  for (UChar32 upper = 'A'; upper <= 'Z'; ++upper)
    if (set.contains(upper) != set.contains(upper | 0x20)) set.add(upper).add(upper | 0x20);
}

void fold_strings(icu::UnicodeSet& set) {
  const icu::UnicodeSet original = set;
  set.removeAllStrings();
  for (icu::UnicodeSetIterator strings(original); strings.skipToStrings().next();) {
    const icu::UnicodeString& string = strings.getString();
    icu::UnicodeString folded;
    for (int32_t i = 0; i < string.length(); i = string.moveIndex32(i, 1))
      folded.append(static_cast<UChar32>(canonicalize(string.char32At(i), true)));
    set.add(folded);
  }
}

}  // namespace

char32_t canonicalize(char32_t c, bool unicode) {
  if (c < 0x80) return !is_ascii_letter(c) ? c : unicode ? c | 0x20 : c & ~0x20;
  if (unicode) return u_foldCase(static_cast<UChar32>(c), U_FOLD_CASE_DEFAULT);
  const char32_t upper = u_toupper(static_cast<UChar32>(c));
  if (upper == c || upper < 0x80) return c;
  const auto unit = static_cast<char16_t>(c);
  UErrorCode status = U_ZERO_ERROR;
  return u_strToUpper(nullptr, 0, &unit, 1, "", &status) == 1 ? upper : c;
}

void close_over_case(icu::UnicodeSet& set, bool unicode) {
  if (set.hasStrings()) fold_strings(set);

  // Most sets never need the tables, which take a millisecond to build.
  if (set.containsNone(0x80, kMaxCodePoint)) {
    close_over_ascii_case(set);
    if (unicode && set.contains('s')) set.add(kLongS);
    if (unicode && set.contains('k')) set.add(kKelvinSign);
    return;
  }
  if (!unicode && set.contains(0x80, 0xffff)) return close_over_ascii_case(set);

  for (const auto [from, to] : foldings(unicode))
    if (set.contains(from)) set.add(to);
  for (const auto [from, to] : foldings(unicode))
    if (set.contains(to)) set.add(from);
}

}  // namespace shoal::regexp
