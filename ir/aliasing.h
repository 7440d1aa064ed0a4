// Whether two accesses may touch the same memory.
#pragma once

#include "ir/node.h"

namespace shoal::ir {

struct Location {
  static Location of(const Node* node) {
    const std::optional<int64_t> offset = node->byte_offset();
    return {node->base()->underlying(), offset ? nullptr : node->index()->underlying(),
            offset.value_or(node->access().offset), node->access()};
  }

  bool operator==(const Location& other) const {
    return base == other.base && index == other.index && offset == other.offset && access.alias == other.access.alias &&
           access.type == other.access.type;
  }

  const Node* base;
  const Node* index;  // Null if it was constant, and is part of the offset.
  int64_t offset;
  Access access;
};

inline bool may_be_same_cell(const Node* a, const Node* b) {
  if (a == b || a->rep() != Rep::Tagged) return true;
  if (a->is(Op::Reference) && b->is(Op::Reference)) return false;
  const auto is_other = [](const Node* fresh, const Node* node) {
    return fresh->is(Op::New) && (node->is(Op::New) || node->is(Op::Reference) || node->is(Op::Parameter));
  };
  return !is_other(a, b) && !is_other(b, a);
}

inline bool may_overlap(const Location& a, const Location& b) {
  if (!may_alias(a.access.alias, b.access.alias) || !may_be_same_cell(a.base, b.base)) return false;
  // Two cells are the same or apart, but two raw pointers may be any distance into one buffer.
  if (a.index || b.index || (a.base != b.base && a.base->rep() != Rep::Tagged)) return true;
  return a.offset < b.offset + size_of(b.access.type) && b.offset < a.offset + size_of(a.access.type);
}

// False unless both are loads or stores.
inline bool may_alias(const Node* a, const Node* b) {
  return a->info().payload == PayloadKind::Access && b->info().payload == PayloadKind::Access &&
         may_overlap(Location::of(a), Location::of(b));
}

}  // namespace shoal::ir
