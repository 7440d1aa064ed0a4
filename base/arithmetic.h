// JavaScript's arithmetic, where it differs from C++. The runtime and the constant folder share it, so they agree.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>

namespace shoal {

inline constexpr double kMaxSafeInteger = 9007199254740991.0;

constexpr bool is_negative_zero(double x) { return std::bit_cast<uint64_t>(x) == uint64_t{1} << 63; }

// ToInt32: truncates, then wraps modulo 2^32. NaN and the infinities give 0.
inline int32_t double_to_int32(double x) {
  if (__builtin_fabs(x) < 0x1p63) [[likely]]
    return static_cast<int32_t>(static_cast<int64_t>(x));
  // From 2^63 on, the significand's lowest bit weighs at least 2^11, so the hidden bit is never among the low 32.
  const auto bits = std::bit_cast<uint64_t>(x);
  const uint64_t shift = ((bits >> 52) & 0x7ff) - 1075;
  const uint32_t magnitude = shift < 32 ? static_cast<uint32_t>(bits << shift) : 0;
  return static_cast<int32_t>(x < 0 ? -magnitude : magnitude);
}

inline uint32_t double_to_uint32(double x) { return static_cast<uint32_t>(double_to_int32(x)); }

// The int32 that is the same value as x, if any. Negative zero has none.
inline std::optional<int32_t> exact_int32(double x) {
  if (!(__builtin_fabs(x) <= 0x1p31)) return std::nullopt;
  const auto truncated = static_cast<int32_t>(static_cast<int64_t>(x));
  if (std::bit_cast<uint64_t>(static_cast<double>(truncated)) != std::bit_cast<uint64_t>(x)) return std::nullopt;
  return truncated;
}

// Number::remainder and Number::exponentiate
double js_modulo(double dividend, double divisor);
double js_pow(double base, double exponent);

// Math.round: ties go up, and [-0.5, -0] gives negative zero. floor(x + 0.5) is wrong just below 0.5 and above 2^52.
inline double js_round(double x) {
  const double above = __builtin_ceil(x);
  return above - 0.5 > x ? above - 1 : above;
}

// Math.min and Math.max: NaN wins, and negative zero is less than zero.
inline double js_min(double a, double b) {
  if (a == b) return __builtin_signbit(a) ? a : b;
  return a < b ? a : b < a ? b : __builtin_nan("");
}

inline double js_max(double a, double b) {
  if (a == b) return __builtin_signbit(a) ? b : a;
  return a > b ? a : b > a ? b : __builtin_nan("");
}

// Math.sign: NaN and both zeros are returned as they are.
inline double js_sign(double x) { return x > 0 ? 1 : x < 0 ? -1 : x; }

// ToUint8Clamp: ties go to even.
inline uint8_t clamp_to_uint8(double x) {
  if (!(x > 0)) return 0;
  return x >= 255 ? 255 : static_cast<uint8_t>(__builtin_rint(x));
}

// IEEE binary16, as bits. Rounds once, ties to even; going through float would round twice.
uint16_t double_to_float16(double x);
double float16_to_double(uint16_t bits);

}  // namespace shoal
