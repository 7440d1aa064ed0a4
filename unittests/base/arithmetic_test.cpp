#include "base/arithmetic.h"

#include <gtest/gtest.h>

#include <cmath>

namespace shoal {
namespace {

TEST(Arithmetic, ToInt32Wraps) {
  EXPECT_EQ(double_to_int32(-1.9), -1);
  EXPECT_EQ(double_to_int32(0x1p31), INT32_MIN);
  EXPECT_EQ(double_to_int32(0x1p63 + 2048), 2048);
  EXPECT_EQ(double_to_int32(-0x1p63 - 2048), -2048);
  EXPECT_EQ(double_to_int32(1e300), 0);
  EXPECT_EQ(double_to_int32(NAN), 0);
}

TEST(Arithmetic, ExactInt32) {
  EXPECT_EQ(exact_int32(-0x1p31), INT32_MIN);
  EXPECT_EQ(exact_int32(0), 0);
  for (const double x : {-0.0, 0.5, 0x1p31, std::nan("")}) EXPECT_FALSE(exact_int32(x)) << x;
}

TEST(Arithmetic, KeepsNegativeZero) {
  for (const double x : {js_modulo(-4, 2), js_round(-0.5), js_min(0, -0.0), js_sign(-0.0)})
    EXPECT_TRUE(is_negative_zero(x));
  EXPECT_FALSE(is_negative_zero(js_max(-0.0, 0)));
}

TEST(Arithmetic, Edges) {
  EXPECT_EQ(js_modulo(5.5, -2), 1.5);
  EXPECT_EQ(js_round(0.49999999999999994), 0);
  EXPECT_EQ(js_round(-2.5), -2);
  EXPECT_EQ(js_round(0x1p52 + 1), 0x1p52 + 1);
  for (const double x : {js_pow(1, INFINITY), js_modulo(1, 0), js_max(1, NAN)}) EXPECT_TRUE(std::isnan(x));
  EXPECT_EQ(clamp_to_uint8(2.5), 2);
  EXPECT_EQ(clamp_to_uint8(300), 255);
}

TEST(Arithmetic, Float16RoundsOnce) {
  EXPECT_EQ(float16_to_double(double_to_float16(1 + 0x1p-11)), 1);
  EXPECT_EQ(float16_to_double(double_to_float16(1 + 0x1p-11 + 0x1p-40)), 1 + 0x1p-10);
  EXPECT_EQ(double_to_float16(65520), 0x7c00);
}

}  // namespace
}  // namespace shoal
