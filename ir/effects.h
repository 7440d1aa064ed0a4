// What a node reads and writes. Passes ask here, and keep no lists of operations.
#pragma once

#include "base/bit_set.h"
#include "ir/graph.h"

namespace shoal::ir {

// The memory that a result, or a guard's verdict, depends on.
struct Reads {
  AliasClass alias = AliasClass::None;
  bool survives_calls = false;
};

inline Reads reads_of(const Graph& graph, const Node* node) {
  if (node->is(Op::Load)) return {node->access().alias, (node->access().flags & Access::kSetOnce) != 0};
  if (node->info().payload != PayloadKind::Shapes) return {};
  // An object never leaves a stable shape, though it may yet come to one.
  if (node->is_guard() && graph.are_stable(graph.shapes_of(node))) return {};
  return {AliasClass::Shape};
}

inline bool may_collect(const Node* node) {
  const Effect effect = node->info().effect;
  return effect == Effect::Any || effect == Effect::Allocate || (effect == Effect::Leaf && node->leaf().may_collect);
}

// The memory that some nodes may write.
class Writes {
 public:
  explicit Writes(const Graph& graph) : classes_(graph.alias_class_count()) {}

  void add(const Node* node) {
    const Effect effect = node->info().effect;
    if (effect == Effect::Any) has_call_ = true;
    if (effect == Effect::Write) {
      classes_.add(static_cast<size_t>(node->access().alias));
      classes_.add(static_cast<size_t>(enclosing_class(node->access().alias)));
    }
    if (effect == Effect::Leaf) classes_.add(static_cast<size_t>(node->leaf().writes));
  }

  bool has_call() const { return has_call_; }
  bool may_change(Reads reads) const {
    if (reads.alias == AliasClass::None) return false;
    return (has_call_ && !reads.survives_calls) || classes_.contains(static_cast<size_t>(reads.alias));
  }

 private:
  BitSet classes_;
  bool has_call_ = false;
};

}  // namespace shoal::ir
