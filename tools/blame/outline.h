// The nesting of a JavaScript text, found without parsing it.
#pragma once

#include <string_view>
#include <vector>

namespace shoal::blame {

struct Span {
  size_t begin;
  size_t end;
};

// What a pair of brackets holds.
struct Group {
  char bracket;
  Span inside;
};

// A statement, a member, an element or an argument, with the separator after it.
struct Item {
  Span span;
  size_t depth;
  std::vector<Group> groups;  // Only the outermost.
};

// Those of one depth are in order, and do not overlap.
std::vector<Item> outline(std::string_view text);

}  // namespace shoal::blame
