#include "base/number_conversion.h"

#include <double-conversion/double-conversion.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/unicode.h"

namespace shoal {
namespace {

using double_conversion::DoubleToStringConverter;

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr std::string_view kDigits = "0123456789abcdefghijklmnopqrstuvwxyz";

template <typename Write>
std::string format_with(Write write) {
  std::array<char, 160> buffer;
  double_conversion::StringBuilder builder(buffer.data(), buffer.size());
  write(DoubleToStringConverter::EcmaScriptConverter(), &builder);
  return builder.Finalize();
}

// Lays out digits whose decimal point lies `point` places after the first.
char* place_point(char* out, std::string_view digits, int point) {
  const int count = static_cast<int>(digits.size());
  if (point > 0 && point <= 21) {
    out = std::copy_n(digits.begin(), std::min(point, count), out);
    if (point >= count) return std::fill_n(out, point - count, '0');
    *out++ = '.';
    return std::copy(digits.begin() + point, digits.end(), out);
  }
  if (point <= 0 && point > -6) {
    out = std::fill_n(std::copy_n("0.", 2, out), -point, '0');
    return std::copy(digits.begin(), digits.end(), out);
  }
  *out++ = digits[0];
  if (count > 1) {
    *out++ = '.';
    out = std::copy(digits.begin() + 1, digits.end(), out);
  }
  out = std::copy_n(point > 0 ? "e+" : "e-", 2, out);
  return std::to_chars(out, out + 3, std::abs(point - 1)).ptr;
}

// The fewest fraction digits that tell `value` from its neighbours. Returns whether rounding carried out of them.
bool append_fraction_digits(std::string& digits, double value, int radix) {
  double rest = value - std::floor(value);
  double error = std::max((std::nextafter(value, kInfinity) - value) / 2, std::numeric_limits<double>::denorm_min());
  while (rest >= error) {
    error *= radix;
    rest *= radix;
    const int digit = static_cast<int>(rest);
    rest -= digit;
    digits += kDigits[digit];
    const bool nearer_to_next = rest > 0.5 || (rest == 0.5 && digit % 2 == 1);
    if (!nearer_to_next || rest + error <= 1) continue;
    while (!digits.empty() && digits.back() == kDigits[radix - 1]) digits.pop_back();
    if (digits.empty()) return true;
    digits.back() = kDigits[digit_value(digits.back()) + 1];
    break;
  }
  return false;
}

std::string_view trim_start(std::string_view text) {
  while (!text.empty() && is_whitespace_or_line_terminator(static_cast<Latin1Char>(text.front())))
    text.remove_prefix(1);
  return text;
}

// Only ASCII and spaces matter to a number, so wide text is narrowed: any other character becomes '?'.
std::string narrow(std::u16string_view text) {
  std::string result(text.size(), '?');
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] < 0x80)
      result[i] = static_cast<char>(text[i]);
    else if (is_whitespace_or_line_terminator(text[i]))
      result[i] = ' ';
  }
  return result;
}

size_t skip_digits(std::string_view text, size_t index, int radix = 10) {
  while (index < text.size() && digit_value(text[index]) < radix) ++index;
  return index;
}

size_t skip_sign(std::string_view text, size_t index) {
  return index + (index < text.size() && (text[index] == '+' || text[index] == '-'));
}

// Removes the longest StrDecimalLiteral from the front of the text. NaN if there is none.
double take_decimal(std::string_view& text) {
  const size_t start = skip_sign(text, 0);
  if (constexpr std::string_view kWord = "Infinity"; text.substr(start).starts_with(kWord)) {
    const bool negative = text[0] == '-';
    text.remove_prefix(start + kWord.size());
    return negative ? -kInfinity : kInfinity;
  }
  size_t end = skip_digits(text, start);
  const bool has_point = end < text.size() && text[end] == '.';
  if (has_point) end = skip_digits(text, end + 1);
  if (end - start == (has_point ? 1 : 0)) return kNaN;
  if (end < text.size() && (text[end] | 0x20) == 'e') {
    const size_t exponent = skip_sign(text, end + 1);
    if (const size_t after = skip_digits(text, exponent); after > exponent) end = after;
  }
  const double value = parse_decimal(text.substr(0, end));
  text.remove_prefix(end);
  return value;
}

// The radix that a leading "0x", "0o" or "0b" names, or else 10.
int prefixed_radix(std::string_view text) {
  if (text.size() < 2 || text[0] != '0') return 10;
  const int letter = text[1] | 0x20;
  return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

}  // namespace

std::string_view number_to_string(double value, NumberBuffer& buffer) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  char* out = buffer.data();
  if (std::fabs(value) < 0x1p53 && static_cast<double>(static_cast<int64_t>(value)) == value)
    return {out, std::to_chars(out, out + buffer.size(), static_cast<int64_t>(value)).ptr};
  if (value < 0) *out++ = '-';

  // to_chars writes d.ddde±xx, or de±xx. Copying the first digit over the point joins the digits.
  NumberBuffer scientific;
  char* first = scientific.data();
  char* end = std::to_chars(first, first + scientific.size(), std::fabs(value), std::chars_format::scientific).ptr;
  char* mark = end[-4] == 'e' ? end - 4 : end - 5;
  int exponent = 0;
  std::from_chars(mark + 2, end, exponent);
  if (mark[1] == '-') exponent = -exponent;
  if (first[1] == '.') {
    first[1] = first[0];
    ++first;
  }
  return {buffer.data(), place_point(out, {first, mark}, exponent + 1)};
}

std::string number_to_string(double value) {
  NumberBuffer buffer;
  return std::string(number_to_string(value, buffer));
}

std::string number_to_radix_string(double value, int radix) {
  if (radix == 10 || !std::isfinite(value)) return number_to_string(value);
  std::string fraction;
  double whole = std::floor(std::fabs(value));
  if (whole != std::fabs(value) && append_fraction_digits(fraction, std::fabs(value), radix)) whole += 1;

  // Digits beyond a double's precision are written as zeros. Those of a power-of-two radix stay exact.
  size_t zeros = 0;
  for (; whole >= 0x1p64; ++zeros) whole /= radix;
  std::array<char, 64> digits;
  std::string result = value < 0 ? "-" : "";
  result.append(digits.data(), std::to_chars(digits.begin(), digits.end(), static_cast<uint64_t>(whole), radix).ptr);
  result.append(zeros, '0');
  if (!fraction.empty()) result.append(".").append(fraction);
  return result;
}

std::string number_to_fixed(double value, int fraction_digits) {
  if (!(std::fabs(value) < 1e21)) return number_to_string(value);
  return format_with([&](auto& converter, auto* out) { converter.ToFixed(value, fraction_digits, out); });
}

std::string number_to_exponential(double value, std::optional<int> fraction_digits) {
  return format_with(
      [&](auto& converter, auto* out) { converter.ToExponential(value, fraction_digits.value_or(-1), out); });
}

std::string number_to_precision(double value, int precision) {
  return format_with([&](auto& converter, auto* out) { converter.ToPrecision(value, precision, out); });
}

double parse_decimal(std::string_view literal) {
  double value = 0;
  if (std::from_chars(literal.begin(), literal.end(), value).ec == std::errc()) return value;
  // from_chars refuses a plus sign, and gives no value on overflow or underflow.
  const double_conversion::StringToDoubleConverter converter(0, kNaN, kNaN, nullptr, nullptr);
  int consumed = 0;
  return converter.StringToDouble(literal.data(), static_cast<int>(literal.size()), &consumed);
}

double parse_digits(std::string_view digits, int radix) {
  uint64_t leading = 0;
  size_t index = 0;
  for (; index < digits.size() && leading < uint64_t{1} << 58; ++index)
    leading = leading * radix + digit_value(digits[index]);
  if (index == digits.size()) return static_cast<double>(leading);
  if (radix == 10) return parse_decimal(digits);

  // `leading` has more bits than a double. In a power-of-two radix the remaining digits can only break a tie.
  const std::string_view rest = digits.substr(index);
  const bool is_binary = std::has_single_bit(static_cast<unsigned>(radix));
  auto value = static_cast<double>(leading | (is_binary && rest.find_first_not_of('0') != std::string_view::npos));
  for (const char digit : rest) value = value * radix + (is_binary ? 0 : digit_value(digit));
  return value;
}

double string_to_number(std::string_view text) {
  text = trim_start(text);
  if (text.empty()) return 0;
  double value = kNaN;
  if (const int radix = prefixed_radix(text); radix == 10) {
    value = take_decimal(text);
  } else if (const size_t end = skip_digits(text, 2, radix); end > 2) {
    value = parse_digits(text.substr(2, end - 2), radix);
    text.remove_prefix(end);
  }
  return trim_start(text).empty() ? value : kNaN;
}

double parse_float(std::string_view text) {
  text = trim_start(text);
  return take_decimal(text);
}

double parse_int(std::string_view text, int radix) {
  if (radix != 0 && (radix < 2 || radix > 36)) return kNaN;
  text = trim_start(text);
  const bool negative = text.starts_with('-');
  text.remove_prefix(skip_sign(text, 0));
  if ((radix == 0 || radix == 16) && prefixed_radix(text) == 16) {
    radix = 16;
    text.remove_prefix(2);
  }
  if (radix == 0) radix = 10;
  const size_t end = skip_digits(text, 0, radix);
  if (end == 0) return kNaN;
  const double value = parse_digits(text.substr(0, end), radix);
  return negative ? -value : value;
}

double string_to_number(std::u16string_view text) { return string_to_number(narrow(text)); }
double parse_float(std::u16string_view text) { return parse_float(narrow(text)); }
double parse_int(std::u16string_view text, int radix) { return parse_int(narrow(text), radix); }

}  // namespace shoal
