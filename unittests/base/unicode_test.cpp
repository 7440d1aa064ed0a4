#include "base/unicode.h"

#include <gtest/gtest.h>

namespace shoal {
namespace {

TEST(Unicode, Classes) {
  EXPECT_TRUE(is_identifier_start(U'π'));
  EXPECT_FALSE(is_identifier_start(0x200d));
  EXPECT_TRUE(is_identifier_part(0x200d));
  EXPECT_TRUE(is_whitespace(0x3000));
  EXPECT_FALSE(is_whitespace('\n'));
  EXPECT_FALSE(is_whitespace(0x180e));
}

TEST(Unicode, Transcodes) {
  EXPECT_TRUE(utf8_to_utf16("aé😀\xff") == u"aé😀\ufffd");
  EXPECT_EQ(utf16_to_utf8(u"aé😀\xd800"), "aé😀\ufffd");
  const Latin1Char latin1[] = {'a', 0xe9};
  EXPECT_EQ(latin1_to_utf8(latin1, 2), "aé");
  EXPECT_TRUE(code_point_at(std::u16string_view(u"😀"), 0) == U'😀');
}

}  // namespace
}  // namespace shoal
