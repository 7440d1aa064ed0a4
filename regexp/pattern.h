// The tree of a parsed pattern. The parser has already applied the i, m and s flags: under i, for example, the letter
// "a" is the set {A, a}.
#pragma once

#include <unicode/uniset.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "regexp/flags.h"
#include "regexp/regexp.h"

namespace shoal::regexp {

inline constexpr uint32_t kUnbounded = INT32_MAX;

enum class NodeKind : uint8_t {
  Character,      // character
  Set,            // set; for the cases of one letter, also character and ignore_case
  Sequence,       // children
  Alternation,    // children
  Repeat,         // body, min, max, greedy, the captures within
  Capture,        // body, index
  Lookaround,     // body, behind, negated, the captures within
  BackReference,  // index or name, ignore_case
  InputStart,
  InputEnd,
  LineStart,
  LineEnd,
  WordBoundary,  // set, negated
};

struct Node;
using NodePointer = std::unique_ptr<Node>;

struct Node {
  NodeKind kind;
  bool greedy = false;
  bool behind = false;
  bool negated = false;
  bool ignore_case = false;
  char32_t character = 0;
  uint32_t min = 0;
  uint32_t max = 0;
  uint32_t index = 0;
  uint32_t first_capture = 0;
  uint32_t capture_end = 0;
  std::u16string name;
  std::unique_ptr<icu::UnicodeSet> set;
  std::vector<NodePointer> children;

  const Node& body() const { return *children.front(); }
  bool is_single_character() const { return kind == NodeKind::Character || kind == NodeKind::Set; }

  // What a Character or a Set matches.
  icu::UnicodeSet characters() const {
    return set ? *set : icu::UnicodeSet(static_cast<UChar32>(character), static_cast<UChar32>(character));
  }
};

struct Pattern {
  NodePointer root;
  Flags flags;
  uint32_t capture_count;
  bool has_back_references;
  std::vector<GroupName> group_names;
};

}  // namespace shoal::regexp
