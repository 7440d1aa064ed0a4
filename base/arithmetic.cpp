#include "base/arithmetic.h"

#include <cmath>

namespace shoal {

double js_modulo(double dividend, double divisor) {
  // Integer division is many times faster than fmod. The result takes the dividend's sign, even when it is zero.
  const double a = std::fabs(dividend);
  const double b = std::fabs(divisor);
  if (a < 0x1p63 && b < 0x1p63 && b >= 1) {
    const auto whole_a = static_cast<int64_t>(a);
    const auto whole_b = static_cast<int64_t>(b);
    if (static_cast<double>(whole_a) == a && static_cast<double>(whole_b) == b)
      return std::copysign(static_cast<double>(whole_a % whole_b), dividend);
  }
  return std::fmod(dividend, divisor);
}

double js_pow(double base, double exponent) {
  if (exponent == 2) return base * base;
  // C answers 1 for 1 ** NaN and (±1) ** ±Infinity.
  if (std::fabs(base) == 1 && !std::isfinite(exponent)) return std::nan("");
  return std::pow(base, exponent);
}

uint16_t double_to_float16(double x) { return std::bit_cast<uint16_t>(static_cast<_Float16>(x)); }

double float16_to_double(uint16_t bits) { return static_cast<double>(std::bit_cast<_Float16>(bits)); }

}  // namespace shoal
