// Global code motion (Click, 1995): gives each floating node a block and a place in it.
//
// A node may go anywhere from its earliest block, the deepest of its inputs', down the dominator tree to its latest,
// the common dominator of its uses. It goes as late as it can without being in a loop that it could be outside of.
#pragma once

#include "ir/control_flow.h"

namespace shoal::ir {

// Constants and references are left out, as they cost nothing to make where they are used.
class Schedule : public ControlFlow {
 public:
  explicit Schedule(const Graph& graph) : Schedule(graph, graph.live_nodes()) {}
  Schedule(const Graph& graph, std::vector<Node*> live_nodes);

  static bool is_scheduled(const Node* node) { return !node->is_constant() && !node->is(Op::Reference); }

 private:
  void choose_blocks(const Graph& graph);
  void order_within_blocks(const Graph& graph);
};

}  // namespace shoal::ir
