// BigInts to and from numbers and text.
#include "runtime/bigint.h"

#include <gmp.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/unicode.h"
#include "runtime/bigint_arithmetic.h"
#include "runtime/string_table.h"

namespace shoal {

BigInt* BigInt::from_uint64(Runtime& rt, uint64_t value) {
  BigInt* result = bigint::allocate(rt, 1, false);
  result->limbs()[0] = value;
  return bigint::trim(result);
}

BigInt* BigInt::from_int64(Runtime& rt, int64_t value) {
  BigInt* result = from_uint64(rt, value < 0 ? -static_cast<uint64_t>(value) : value);
  result->is_negative = value < 0;
  return result;
}

BigInt* BigInt::from_double(Runtime& rt, double value) {
  if (std::fabs(value) < 0x1p63) return from_int64(rt, static_cast<int64_t>(value));
  int exponent = 0;
  const auto significand = static_cast<int64_t>(std::ldexp(std::frexp(value, &exponent), 53));
  return *bigint::apply(rt, BinaryOperator::ShiftLeft, from_int64(rt, significand), from_int64(rt, exponent - 53));
}

BigInt* BigInt::from_digits(Runtime& rt, std::string_view digits, int radix) {
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  if (digits.empty()) return from_uint64(rt, 0);
  std::vector<uint8_t> values(digits.size());
  std::ranges::transform(digits, values.begin(), [](char digit) { return digit_value(digit); });
  BigInt* result = bigint::allocate(rt, digits.size() * std::bit_width(radix - 1U) / 64 + 2, false);
  result->limb_count = mpn_set_str(result->limbs(), values.data(), values.size(), radix);
  return bigint::trim(result);
}

BigInt* BigInt::parse(Runtime& rt, StringView text) {
  uint32_t begin = 0;
  uint32_t end = text.length();
  while (begin < end && is_whitespace_or_line_terminator(text[begin])) ++begin;
  while (begin < end && is_whitespace_or_line_terminator(text[end - 1])) --end;
  int radix = 10;
  bool is_negative = false;
  if (end - begin > 2 && text[begin] == '0' && is_ascii_letter(text[begin + 1])) {
    const int letter = text[begin + 1] | 0x20;
    radix = letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 0;
    begin += 2;
  } else if (end - begin > 1 && (text[begin] == '-' || text[begin] == '+')) {
    is_negative = text[begin++] == '-';
  }
  std::string digits;
  for (; begin < end; ++begin) {
    if (digit_value(text[begin]) >= radix) return nullptr;
    digits.push_back(static_cast<char>(text[begin]));
  }
  if (static_cast<double>(digits.size()) * std::log2(radix) > kMaxBits) return nullptr;
  BigInt* result = from_digits(rt, digits, radix);
  result->is_negative = is_negative && !result->is_zero();
  return result;
}

uint64_t BigInt::to_uint64() { return is_zero() ? 0 : is_negative ? -limbs()[0] : limbs()[0]; }

// GMP's own conversion truncates, where JavaScript rounds to nearest.
double BigInt::to_double() {
  if (limb_count <= 1) return is_zero() ? 0 : static_cast<double>(limbs()[0]) * (is_negative ? -1 : 1);
  const uint32_t dropped = limb_count - 2;
  const bool is_inexact = std::any_of(limbs(), limbs() + dropped, [](uint64_t limb) { return limb != 0; });
  const __uint128_t top = static_cast<__uint128_t>(limbs()[dropped + 1]) << 64 | limbs()[dropped] | is_inexact;
  return std::ldexp(static_cast<double>(top), static_cast<int>(dropped * 64)) * (is_negative ? -1 : 1);
}

std::string BigInt::to_string(int radix) {
  const mp_size_t size = limb_count;
  mpz_t view;
  mpz_roinit_n(view, limbs(), is_negative ? -size : size);
  std::string text(mpz_sizeinbase(view, radix) + 2, '\0');
  text.resize(std::strlen(mpz_get_str(text.data(), radix, view)));
  return text;
}

uint32_t BigInt::hash() {
  return hash_text(std::span(reinterpret_cast<const uint8_t*>(limbs()), limb_count * sizeof(uint64_t))) + is_negative;
}

}  // namespace shoal
