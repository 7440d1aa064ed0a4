// Numbers to and from text, as JavaScript spells them.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace shoal {

// Room for any number in decimal.
using NumberBuffer = std::array<char, 32>;

// Number::toString in radix 10: the shortest text that reads back as the same number.
std::string_view number_to_string(double value, NumberBuffer& buffer);
std::string number_to_string(double value);

// Number::toString in a radix from 2 to 36.
std::string number_to_radix_string(double value, int radix);

// The formats of Number.prototype. Digit counts are at most 100; a precision is at least 1.
std::string number_to_fixed(double value, int fraction_digits);
std::string number_to_exponential(double value, std::optional<int> fraction_digits);
std::string number_to_precision(double value, int precision);

// Reads text already known to be a decimal literal: digits with an optional sign, fraction and exponent, and no
// separators.
double parse_decimal(std::string_view literal);

// Reads one or more digits already known to be valid in the radix. Rounding is exact in radix 10 and powers of two.
double parse_digits(std::string_view digits, int radix);

// In the functions below, a std::string_view holds Latin-1.

// StringToNumber: NaN unless all of the text, but for surrounding space, is a number.
double string_to_number(std::string_view text);
double string_to_number(std::u16string_view text);

// parseFloat and parseInt, which read the longest prefix. A radix of 0 means 10, or 16 after "0x".
double parse_float(std::string_view text);
double parse_float(std::u16string_view text);
double parse_int(std::string_view text, int radix);
double parse_int(std::u16string_view text, int radix);

}  // namespace shoal
