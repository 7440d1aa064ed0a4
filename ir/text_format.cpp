#include "ir/text_format.h"

#include <fmt/core.h>

#include <cmath>

namespace shoal::ir {
namespace {

constexpr NamedBits kOddballNames[] = {{"hole", boxing::kHole},           {"null", boxing::kNull},
                                       {"undefined", boxing::kUndefined}, {"true", boxing::kTrue},
                                       {"false", boxing::kFalse},         {"thrown", boxing::kThrown}};

std::string print_double(uint64_t bits) {
  if (bits == boxing::kDoubleHole) return "nan.hole";
  if (std::isnan(std::bit_cast<double>(bits)) && bits != boxing::kCanonicalNaN) return fmt::format("nan.{:#x}", bits);
  const std::string text = fmt::format("{}", std::bit_cast<double>(bits));
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

std::string print_tagged(uint64_t bits) {
  if (bits >> 32 == boxing::kInt32Tag >> 32) return fmt::format("{}", static_cast<int32_t>(bits));
  if (bits >= boxing::kDoubleOffset && bits < boxing::kInt32Tag) return print_double(bits - boxing::kDoubleOffset);
  const auto* oddball = std::ranges::find(kOddballNames, bits, &NamedBits::bits);
  return oddball == std::end(kOddballNames) ? fmt::format("{:#x}", bits) : std::string(oddball->name);
}

std::optional<uint64_t> parse_hexadecimal(std::string_view text) {
  return text.starts_with("0x") ? to_number<uint64_t>(text.substr(2), 16) : std::nullopt;
}

std::optional<uint64_t> parse_double(std::string_view text) {
  if (text == "nan.hole") return boxing::kDoubleHole;
  if (text.starts_with("nan.")) return parse_hexadecimal(text.substr(4));
  const std::optional<double> number = to_number<double>(text);
  return number ? std::optional(std::bit_cast<uint64_t>(*number)) : std::nullopt;
}

std::optional<uint64_t> parse_tagged(std::string_view text) {
  if (const auto* oddball = std::ranges::find(kOddballNames, text, &NamedBits::name);
      oddball != std::end(kOddballNames))
    return oddball->bits;
  if (const auto integer = to_number<int32_t>(text)) return boxing::kInt32Tag | static_cast<uint32_t>(*integer);
  if (const auto bits = parse_hexadecimal(text)) return bits;
  const std::optional<uint64_t> number = parse_double(text);
  if (!number || *number >= boxing::kInt32Tag - boxing::kDoubleOffset) return std::nullopt;
  return *number + boxing::kDoubleOffset;
}

}  // namespace

std::string print_literal(Literal literal) {
  if (literal.rep == Rep::Bool) return literal.bits ? "true" : "false";
  if (literal.rep == Rep::Int32) return fmt::format("{}", static_cast<int64_t>(literal.bits));
  if (literal.rep == Rep::Float64) return print_double(literal.bits);
  if (literal.rep == Rep::Tagged) return '#' + print_tagged(literal.bits);
  return literal.bits <= UINT16_MAX ? fmt::format("{}L", literal.bits) : fmt::format("{:#x}L", literal.bits);
}

std::optional<Literal> parse_literal(std::string_view text, bool is_tagged) {
  const auto as = [](Rep rep, const auto& bits) {
    return bits ? std::optional(Literal{rep, static_cast<uint64_t>(*bits)}) : std::nullopt;
  };
  if (is_tagged) return as(Rep::Tagged, parse_tagged(text));
  if (text == "true" || text == "false") return Literal{Rep::Bool, text == "true"};
  if (text.ends_with('L')) {
    text.remove_suffix(1);
    return text.starts_with("0x") ? as(Rep::Int64, parse_hexadecimal(text)) : as(Rep::Int64, to_number<int64_t>(text));
  }
  if (text.find_first_of(".en") != std::string_view::npos) return as(Rep::Float64, parse_double(text));
  return as(Rep::Int32, to_number<int32_t>(text));
}

std::string print_string(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += static_cast<unsigned char>(c) < ' ' ? fmt::format("\\x{:02x}", static_cast<int>(c)) : std::string(1, c);
  }
  return result + '"';
}

}  // namespace shoal::ir
