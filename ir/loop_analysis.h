// What passes ask about a loop.
#pragma once

#include "ir/control_flow.h"
#include "ir/effects.h"

namespace shoal::ir {

// What a loop may write, of the memory that existed before it.
inline Writes writes_of(const Graph& graph, const ControlFlow& flow, const Loop& loop) {
  Writes writes(graph);
  for (const Block* block : loop.blocks) {
    for (const Node* node : block->nodes) {
      const Node* target = node->is(Op::Store) ? node->base()->underlying() : nullptr;
      if (!target || !target->is(Op::New) || !loop.contains(flow.block_of(target))) writes.add(node);
    }
  }
  return writes;
}

// Which values are the same in every iteration of a loop.
class Invariants {
 public:
  Invariants(const Graph& graph, const Loop& loop) : varies_(graph) {
    for (const Block* block : loop.blocks) {
      for (const Node* node : block->phis) varies_[node] = true;
      for (const Node* node : block->nodes) varies_[node] = true;
    }
  }

  // For a node that has since been pinned in the loop.
  void exclude(const Node* node) { varies_[node] = true; }
  // For one that is about to leave it. Nothing that uses the node may have been asked about.
  void include(const Node* node) { varies_[node] = false; }

  bool contains(const Node* node) {
    if (!varies_[node].has_value()) {
      const bool varies = node->placement() == Placement::Floating &&
                          !std::ranges::all_of(node->inputs(), [this](const Node* input) { return contains(input); });
      varies_[node] = varies;
    }
    return !*varies_[node];
  }

  // Its state does not count.
  bool contains_inputs_of(const Node* node) {
    return std::ranges::all_of(node->inputs(),
                               [this](const Node* input) { return input->rep() == Rep::State || contains(input); });
  }

 private:
  NodeMap<std::optional<bool>> varies_;
};

// Whether the block runs in enough iterations for its work to be done in front of the loop.
inline bool is_worth_hoisting_from(Graph& graph, const Loop& loop, const Block& block) {
  return block.dominates(loop.latch()) ||
         (!graph.is_cautious && block.frequency >= graph.pass.parameter("least-share") * loop.header->frequency);
}

}  // namespace shoal::ir
