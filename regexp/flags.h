// The flags of a regular expression.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace shoal::regexp {

enum class Flag : uint8_t { HasIndices, Global, IgnoreCase, Multiline, DotAll, Unicode, UnicodeSets, Sticky };

// In the order of Flag, which is also the order of RegExp.prototype.flags.
inline constexpr std::string_view kFlagLetters = "dgimsuvy";

class Flags {
 public:
  constexpr bool has(Flag flag) const { return (bits_ & mask(flag)) != 0; }
  constexpr void set(Flag flag, bool on = true) { bits_ = on ? bits_ | mask(flag) : bits_ & ~mask(flag); }
  constexpr uint8_t bits() const { return bits_; }

  // Whether patterns and subjects are read as code points.
  constexpr bool either_unicode() const { return has(Flag::Unicode) || has(Flag::UnicodeSets); }

  std::string to_string() const {
    std::string letters;
    for (size_t i = 0; i < kFlagLetters.size(); ++i)
      if (has(static_cast<Flag>(i))) letters += kFlagLetters[i];
    return letters;
  }

  friend constexpr bool operator==(Flags, Flags) = default;

 private:
  static constexpr int mask(Flag flag) { return 1 << static_cast<int>(flag); }

  uint8_t bits_ = 0;
};

constexpr std::optional<Flag> flag_named(char32_t letter) {
  const size_t index = letter < 0x80 ? kFlagLetters.find(static_cast<char>(letter)) : std::string_view::npos;
  if (index == std::string_view::npos) return std::nullopt;
  return static_cast<Flag>(index);
}

// Fails on an unknown or repeated letter, and on u together with v.
template <typename Text>
constexpr std::optional<Flags> parse_flags(const Text& letters) {
  Flags flags;
  for (const char16_t letter : letters) {
    const std::optional<Flag> flag = flag_named(letter);
    if (!flag || flags.has(*flag)) return std::nullopt;
    flags.set(*flag);
  }
  if (flags.has(Flag::Unicode) && flags.has(Flag::UnicodeSets)) return std::nullopt;
  return flags;
}

}  // namespace shoal::regexp
