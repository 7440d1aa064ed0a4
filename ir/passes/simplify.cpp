// Applies the rewrites of ir/fold to every node, inputs first, narrows types and merges equal nodes, until nothing
// changes.
//
//   v1 = BoxInt32 v0                    v3 = Add v0, v0
//   v2 = UnboxInt32 v1          =>
//   v3 = Add v2, v0
#include "ir/assembler.h"
#include "ir/dead_paths.h"
#include "ir/passes/passes.h"

namespace shoal::ir {
namespace {

// Returns whether anything changed that an earlier node could profit from, which only happens around a loop.
bool simplify_once(Graph& graph) {
  Assembler a(graph);
  bool changed = false;
  bool has_loop = false;
  for (Node* node : graph.live_nodes()) {
    has_loop |= node->is(Op::Loop);
    if (node->placement() >= Placement::Head) continue;
    a.set_control(node->control());
    a.origin = node->origin;
    const Type before = node->type;
    Node* better = a.improve(node);
    changed |= better != node || node->type != before;
    if (better == node) continue;
    // A guard may have given way to another.
    if (node->placement() == Placement::Chained) node->set_control(a.control());
    node->replace_with(better);
  }
  return graph.pass.attempt(graph.end(), "remove dead paths to", [&] { return remove_dead_paths(graph); }) ||
         (changed && has_loop);
}

}  // namespace

void simplify(Graph& graph) {
  const double rounds = graph.pass.parameter("rounds");
  for (int round = 0; round < rounds && simplify_once(graph); ++round) {
  }
}

}  // namespace shoal::ir
