#include "regexp/regexp.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace shoal::regexp {
namespace {

template <typename Char>
std::string describe_match(RegExp& regexp, Matcher& matcher, std::u16string_view text) {
  const std::vector<Char> subject(text.begin(), text.end());
  const Outcome outcome = matcher.match<Char>(regexp, subject, 0);
  if (outcome != Outcome::Match) return outcome == Outcome::NoMatch ? "no match" : "out of stack";
  std::string result = std::to_string(matcher.captures()[0]) + ":";
  for (size_t i = 0; i < regexp.capture_count(); ++i) {
    const int32_t* bounds = matcher.captures() + 2 * i;
    result += bounds[0] < 0 ? "-" : "[" + utf16_to_utf8(text.substr(bounds[0], bounds[1] - bounds[0])) + "]";
  }
  return result;
}

// The index and captures of the first match, after checking that both matchers agree on both widths of subject.
std::string match(std::u16string_view pattern, std::u16string_view flags, std::u16string_view text) {
  auto regexp = RegExp::create(pattern, *parse_flags(flags));
  if (!regexp) return regexp.error();
  Matcher interpreter(NativeCompilation::Never);
  Matcher native(NativeCompilation::Always);
  const std::string result = describe_match<char16_t>(**regexp, interpreter, text);
  const std::string context = "/" + utf16_to_utf8(pattern) + "/ on " + utf16_to_utf8(text.substr(0, 80));
  EXPECT_EQ(describe_match<char16_t>(**regexp, native, text), result) << context;
  if (std::ranges::all_of(text, [](char16_t c) { return c <= 0xff; })) {
    EXPECT_EQ(describe_match<Latin1Char>(**regexp, interpreter, text), result) << context;
    EXPECT_EQ(describe_match<Latin1Char>(**regexp, native, text), result) << context;
  }
  return result;
}

TEST(RegExp, PrefersEarlierAlternativesAndLongerRuns) {
  EXPECT_EQ(match(u"a|ab", u"", u"cab"), "1:[a]");
  EXPECT_EQ(match(u"((a)|(ab))((c)|(bc))", u"", u"abc"), "0:[abc][a][a]-[bc]-[bc]");
  EXPECT_EQ(match(u"a[a-z]{2,4}", u"", u"abcdefghi"), "0:[abcde]");
  EXPECT_EQ(match(u"a[a-z]{2,4}?", u"", u"abcdefghi"), "0:[abc]");
  EXPECT_EQ(match(u"<(.*?)>(.*)>", u"", u"a <b> c > d > e"), "2:[<b> c > d >][b][ c > d ]");
  EXPECT_EQ(match(u"\\w+@", u"", u"one two three four five@six"), "19:[five@]");
}

TEST(RegExp, RepetitionResetsCapturesAndStopsWhenEmpty) {
  EXPECT_EQ(match(u"(z)((a+)?(b+)?(c))*", u"", u"zaacbbbcac"), "0:[zaacbbbcac][z][ac][a]-[c]");
  EXPECT_EQ(match(u"(a*)*", u"", u"b"), "0:[]-");
  EXPECT_EQ(match(u"(a*)+", u"", u"b"), "0:[][]");
  EXPECT_EQ(match(u"(?:ab|c){2,3}", u"", u"c ababcc"), "2:[ababc]");
  EXPECT_EQ(match(u"(?:){2000000000}a", u"", u"a"), "0:[a]");
}

TEST(RegExp, ListsOfWordsKeepTheirOrder) {
  EXPECT_EQ(match(u"int|for|in|.nto|into", u"", u"into"), "0:[int]");
  EXPECT_EQ(match(u"(?:int|for|in|(.)nto|into)$", u"i", u"INTO"), "0:[INTO][I]");
  EXPECT_EQ(match(u"(?<=(ab|cab|a))$", u"", u"cab"), "3:[][ab]");
}

TEST(RegExp, SearchSkipsOnlyHopelessStarts) {
  EXPECT_EQ(match(u"\\.(js|json)$", u"", u"a rather long path/to.js/file.json"), "29:[.json][json]");
  EXPECT_EQ(match(u"\\d\\s", u"", u"one two three \xb1\x20 four five 6\xa0seven eight nine ten"), "27:[6\u00a0]");
}

TEST(RegExp, Assertions) {
  EXPECT_EQ(match(u"^b$", u"", u"a\nb"), "no match");
  EXPECT_EQ(match(u"^b$", u"m", u"a\nb\u2028"), "2:[b]");
  EXPECT_EQ(match(u"\\Bb\\b", u"", u"b abc ab"), "7:[b]");
  EXPECT_EQ(match(u"b", u"y", u"ab"), "no match");
  EXPECT_EQ(match(u"(?=(a+))a*b\\1", u"", u"baaabac"), "3:[aba][a]");
  EXPECT_EQ(match(u"(.*?)a(?!(a+)b\\2c)\\2(.*)", u"", u"baaabaac"), "0:[baaabaac][ba]-[abaac]");
  EXPECT_EQ(match(u"(?<=(\\d+)(\\d+))$", u"", u"1053"), "4:[][1][053]");
  EXPECT_EQ(match(u"(?<!\\1(a))b", u"", u"aab ab"), "5:[b]-");
}

TEST(RegExp, NamedGroupsAndModifiers) {
  EXPECT_EQ(match(u"(?:(?<x>a)|(?<x>b))\\k<x>", u"", u"abb"), "1:[bb]-[b]");
  EXPECT_EQ(match(u"a(?i:b(?-i:c))", u"", u"ABc aBC aBc"), "8:[aBc]");
}

TEST(RegExp, Unicode) {
  EXPECT_EQ(match(u"^.$", u"", u"😀"), "no match");
  EXPECT_EQ(match(u"^(.+)(.)$", u"u", u"a😀😀"), "0:[a😀😀][a😀][😀]");
  EXPECT_EQ(match(u"\\ude00", u"u", u"😀"), "no match");
  EXPECT_EQ(match(u"\\p{Script=Greek}+\\p{L}", u"u", u"abc αβγя"), "4:[αβγя]");
  EXPECT_EQ(match(u"k", u"i", u"\u212a"), "no match");
  EXPECT_EQ(match(u"k", u"iu", u"\u212a"), "0:[\u212a]");
  EXPECT_EQ(match(u"(é)\\1ÿ", u"i", u"ÉéŸ"), "0:[ÉéŸ][É]");
  EXPECT_EQ(match(u"[\\w--[a-c]]+", u"v", u"abcde"), "3:[de]");
  EXPECT_EQ(match(u"[\\q{ab|abc}a]", u"v", u"abc"), "0:[abc]");
  EXPECT_EQ(match(u"\\p{RGI_Emoji}", u"v", u"a🇧🇪"), "1:[🇧🇪]");
}

TEST(RegExp, AnnexB) {
  EXPECT_EQ(match(u"\\101\\8a{,]\\c", u"", u"A8a{,]\\c"), "0:[A8a{,]\\c]");
  EXPECT_EQ(match(u"[\\d-x]+", u"", u"a1-x"), "1:[1-x]");
}

TEST(RegExp, SyntaxErrors) {
  EXPECT_EQ(check_syntax(u"(a", u"g"), "Invalid regular expression: /(a/g: Unterminated group");
  for (const char16_t* pattern :
       {u")", u"a**", u"[b-a]", u"a{2,1}", u"(?<a>)(?<a>)", u"(?<a>)\\k<b>", u"(?ii:)", u"\\"})
    EXPECT_TRUE(check_syntax(pattern, u"")) << utf16_to_utf8(pattern);
  for (const char16_t* pattern : {u"{", u"\\1", u"\\a", u"\\p{greek}", u"(?=a)*", u"[^\\q{ab}]", u"[a&&b--c]"})
    EXPECT_TRUE(check_syntax(pattern, u"v")) << utf16_to_utf8(pattern);
  EXPECT_TRUE(check_syntax(u"a", u"uv"));
  EXPECT_FALSE(check_syntax(u"(?<a>x)|(?<a>y)", u"dgimsuy"));
}

TEST(RegExp, DeepNestingIsAnError) {
  EXPECT_TRUE(check_syntax(std::u16string(30'000, '('), u"")->ends_with("nested too deeply"));
  EXPECT_TRUE(check_syntax(std::u16string(100'000, '['), u"v")->ends_with("nested too deeply"));
}

TEST(RegExp, ManyCapturesInManyLoopsAreAnError) {
  std::u16string pattern;
  for (int i = 0; i < 20'000; ++i) pattern += u"(a)";
  for (int i = 0; i < 20; ++i) pattern = u"(?:" + pattern + u")*";
  EXPECT_TRUE(check_syntax(pattern, u"")->ends_with("too large"));
}

TEST(RegExp, BacktrackingUsesItsOwnStack) {
  EXPECT_EQ(match(u"^(?:a|ab)*c", u"", std::u16string(1'000'000, 'a')), "no match");
  EXPECT_EQ(match(u"(a?){2000000000}", u"", u""), "out of stack");
}

class RandomPatterns {
 public:
  std::u16string pattern(int depth) {
    std::u16string result;
    for (size_t terms = 1 + below(3); terms > 0; --terms) {
      if (depth > 0 && below(3) == 0) {
        result += pick({u"(", u"(", u"(?:", u"(?=", u"(?!", u"(?<=", u"(?<!"});
        result += pattern(depth - 1) + u")";
      } else {
        result += pick({u"a", u"b", u"ab", u".", u"[^a]", u"\\w", u"\\W", u"😀", u"\\b", u"^", u"$", u"\\1"});
      }
      if (below(3) == 0) result += pick({u"*", u"+", u"?", u"*?", u"+?", u"{2}", u"{1,2}", u"{0,2}?"});
      if (below(5) == 0) result += u"|";
    }
    return result;
  }

  std::u16string subject() {
    std::u16string result;
    for (size_t length = below(24); length > 0; --length) result += pick({u"a", u"a", u"b", u"B", u" ", u"\n"});
    if (below(2) == 0) result.insert(below(result.size() + 1), u"😀");
    return result;
  }

  const char16_t* pick(std::initializer_list<const char16_t*> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }
  std::mt19937 random_{1};
};

TEST(RegExp, MatchersAgreeOnRandomPatterns) {
  RandomPatterns random;
  int matches = 0;
  for (int i = 0; i < 4000; ++i) {
    const std::u16string pattern = random.pattern(2);
    const std::u16string subject = random.subject();
    matches += is_ascii_digit(match(pattern, random.pick({u"", u"u", u"im"}), subject)[0]);
  }
  EXPECT_GT(matches, 1000);
}

}  // namespace
}  // namespace shoal::regexp
