// What the i flag means. With u or v, characters match when their simple case foldings do; without, when their
// one-character upper cases do, except that nothing outside ASCII matches anything inside.
#pragma once

#include <unicode/uniset.h>

namespace shoal::regexp {

// 22.2.2.7.3 Canonicalize
char32_t canonicalize(char32_t c, bool unicode);

// Adds every character that matches a member, and canonicalizes the set's strings.
void close_over_case(icu::UnicodeSet& set, bool unicode);

}  // namespace shoal::regexp
