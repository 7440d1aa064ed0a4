// What the printer and the parser of IR text share. docs/ir.md describes the format.
#pragma once

#include <charconv>
#include <string>

#include "base/boxing.h"
#include "ir/node.h"

namespace shoal::ir {

inline constexpr int kTextVersion = 1;

inline constexpr std::string_view kMemoryTypeNames[] = {"int8",  "uint8",   "int16",   "uint16", "int32",
                                                        "int64", "float32", "float64", "tagged"};

struct NamedBits {
  std::string_view name;
  uint64_t bits;
};

inline constexpr NamedBits kAccessFlagNames[] = {
    {"once", Access::kSetOnce}, {"untrusted", Access::kUntrusted}, {"immutable", Access::kImmutable}};

inline constexpr std::string_view kConventionNames[] = {"generic", "direct", "loop"};

// A constant: `1`, `1L`, `1.0`, `true`, or after a `#`, a boxed value.
struct Literal {
  Rep rep;
  uint64_t bits;
};
std::string print_literal(Literal literal);
// The text comes without its `#`.
std::optional<Literal> parse_literal(std::string_view text, bool is_tagged);

// In quotes, for TextReader::quoted.
std::string print_string(std::string_view text);

template <typename T>
std::optional<T> to_number(std::string_view text, auto... format) {
  T value{};
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), value, format...);
  return problem == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

}  // namespace shoal::ir
