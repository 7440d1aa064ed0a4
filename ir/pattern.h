// Matches a node and its inputs against text such as `GuardBounds(index:Mod(x, n), n)`.
//
//   Op, Op(a, b)   a node of this operation, whose first inputs match in turn; `Add|Sub` is either
//   name           any node. If the name comes again, it must be the same value
//   name:pattern   a node that matches, under this name
//   _              any node
//   1, 0.5, #null  a constant, as in IR text
//
// Narrowing is seen through, but a name stands for the narrowed node, which is the one that is safe to use.
#pragma once

#include <map>

#include "ir/node.h"
#include "ir/text_reader.h"

namespace shoal::ir {

struct Match {
  explicit operator bool() const { return is_found; }
  // Null for a name that the pattern lacks.
  Node* operator[](std::string_view name) const {
    const auto found = nodes.find(name);
    return found == nodes.end() ? nullptr : found->second;
  }

  bool is_found = false;
  std::map<std::string, Node*, std::less<>> nodes;
};

class Pattern {
 public:
  static Parsed<Pattern> parse(std::string_view text);

  Match match(Node* node) const;

 private:
  static Parsed<Pattern> parse_term(TextReader& in, int depth);
  bool matches(Node* node, Match& match) const;

  std::string name_;
  std::vector<Op> ops_;
  std::vector<Pattern> inputs_;
  std::optional<std::pair<Rep, uint64_t>> constant_;
};

}  // namespace shoal::ir
