// A compiled pattern, for subjects of one width. The interpreter and the native compiler both work from it.
//
// The machine has a position in the subject, integer registers, and a stack. Registers 2n and 2n + 1 are the bounds of
// capture n. An instruction that makes a choice, or overwrites a register, pushes an entry that says how to take the
// other path or restore the value. To fail is to pop an entry and act on it; with none left, the attempt is over.
#pragma once

#include <algorithm>
#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/unicode.h"

namespace shoal::regexp {

enum class Op : uint8_t {
  Literal,          // Consumes `length` code units of Program::literals, from `operand` on.
  Set,              // Consumes one character of set `operand`.
  Run,              // Consumes from `min` to `max` characters of set `operand`; on failure gives them back one by one.
  LazyRun,          // Consumes nothing; on failure takes characters of set `operand` one by one.
  BackReference,    // Consumes the text of the capture whose bounds are in register `operand` and the next.
  InputStart,       // This and the next four fail unless the position is as named.
  InputEnd,         //
  LineStart,        //
  LineEnd,          //
  WordBoundary,     // Set `operand` holds the word characters.
  Fork,             // Continues; on failure resumes at `target`.
  Jump,             // Continues at `target`.
  JumpIfBelow,      // Continues at `target` if register `operand` is less than `min`.
  StorePosition,    // Sets register `operand` to the position.
  Clear,            // Sets register `operand` to -1.
  Increment,        // Adds 1 to register `operand`.
  RequireProgress,  // Fails if register `operand` holds the position.
  BeginLook,        // Keeps the position and the stack's height in register `operand` and the next. The lookaround's
                    // code ends before `target`.
  EndLook,          // Restores both, which drops the choices made since.
  Fail,
  Match,
};

struct Instruction {
  Op op;
  bool backward = false;     // Literal, Set, BackReference: consumes leftward, as in a lookbehind.
  bool negated = false;      // WordBoundary
  bool ignore_case = false;  // BackReference
  bool undoable = true;      // StorePosition: false if any match will store again. Run: false if giving back is futile.
  bool leading = false;      // Run: if this attempt fails, so would any that starts within the run.
  uint32_t operand = 0;
  uint32_t target = 0;
  uint32_t length = 0;
  uint32_t min = 0;
  uint32_t max = 0;
};

// A cheap over-approximation of what may stand at a position: a bit for each Latin-1 code unit, one for all wider
// units, and one for the end of the subject.
struct Filter {
  static constexpr size_t kWide = 256;
  static constexpr size_t kEnd = 257;

  static Filter everything() { return {~std::bitset<258>()}; }
  void add(char32_t unit) { bits[std::min<size_t>(unit, kWide)] = true; }
  bool is_everything() const { return bits.all(); }
  bool overlaps(const Filter& other) const { return (bits & other.bits).any(); }

  template <typename Char>
  bool admits(std::span<const Char> subject, size_t position) const {
    return bits[position < subject.size() ? std::min<size_t>(subject[position], kWide) : kEnd];
  }

  std::bitset<258> bits;
};

struct Range {
  char32_t first;
  char32_t last;
};

struct CharacterSet {
  bool contains(char32_t c) const {
    if (c < Filter::kWide) return filter.bits[c];
    const auto range = std::ranges::lower_bound(wide_ranges, c, {}, &Range::last);
    return range != wide_ranges.end() && range->first <= c;
  }

  Filter filter;                   // Exact for Latin-1.
  std::vector<Range> wide_ranges;  // Sorted members above Latin-1.
  bool decodes = false;            // A surrogate pair must be read as one character.
};

struct Program {
  std::vector<Instruction> instructions;
  std::vector<CharacterSet> sets;
  std::u16string literals;
  uint32_t capture_count = 0;
  uint32_t register_count = 0;
  bool wide = false;      // For UTF-16 subjects.
  bool unicode = false;   // Wide, and a surrogate pair is one character.
  bool anchored = false;  // Only the first attempt can succeed.

  // If every match ends at the end of the subject: how far before that one can start.
  std::optional<int32_t> reach_from_end;

  // For each instruction, what must stand at the position if execution is to get from there to a match.
  std::vector<Filter> filters;

  // What each of the first few code units of any match must be.
  std::vector<Filter> prefix;
};

template <typename Char>
bool splits_pair(std::span<const Char> subject, size_t position) {
  return position > 0 && position < subject.size() && is_trail_surrogate(subject[position]) &&
         is_lead_surrogate(subject[position - 1]);
}

}  // namespace shoal::regexp
