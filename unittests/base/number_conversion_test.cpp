#include "base/number_conversion.h"

#include <gtest/gtest.h>

#include <cmath>

namespace shoal {
namespace {

TEST(NumberConversion, ShortestTextReadsBack) {
  for (const char* text : {"0", "-12", "0.1", "-1.5", "0.000001", "1e-7", "1.25e-7", "123456789012345680000", "1e+21",
                           "5e-324", "-1.7976931348623157e+308", "-0.0000012345678901234567", "-Infinity", "NaN"})
    EXPECT_EQ(number_to_string(string_to_number(text)), text);
  EXPECT_EQ(number_to_string(-0.0), "0");
}

TEST(NumberConversion, Formats) {
  EXPECT_EQ(number_to_radix_string(-255.5, 16), "-ff.8");
  EXPECT_EQ(number_to_radix_string(0.1, 3), "0.0022002200220022002200220022002201");
  EXPECT_EQ(number_to_radix_string(0x1p80, 16), "100000000000000000000");
  EXPECT_EQ(number_to_fixed(2.5, 0), "3");
  EXPECT_EQ(number_to_fixed(-1e-9, 2), "-0.00");
  EXPECT_EQ(number_to_fixed(1, 100).size(), 102U);
  EXPECT_EQ(number_to_exponential(1234, std::nullopt), "1.234e+3");
  EXPECT_EQ(number_to_precision(1234, 2), "1.2e+3");
}

TEST(NumberConversion, Parses) {
  EXPECT_EQ(string_to_number(u"\u2003+.5e1\n"), 5);
  EXPECT_EQ(string_to_number("5."), 5);
  EXPECT_EQ(string_to_number("0b101"), 5);
  EXPECT_EQ(string_to_number("1e999"), INFINITY);
  EXPECT_EQ(string_to_number("-1e-999"), 0);
  for (const char* text : {".", "1e", "0x", "-0x1", "1 1", "infinity", "1_0"})
    EXPECT_TRUE(std::isnan(string_to_number(text))) << text;
  EXPECT_EQ(parse_float("1.5e+px"), 1.5);
  EXPECT_EQ(parse_int(" -0x1fg", 0), -31);
  EXPECT_EQ(parse_digits("2000000000000100000001", 16), 0x20000000000002p32);
}

}  // namespace
}  // namespace shoal
