// Only a call can recurse. A function that makes none fits in the room that the stack limit leaves below it.
//
//   Branch Below(StackPointer, limit)  =>  Branch false
#include "ir/assembler.h"
#include "ir/passes/passes.h"

namespace shoal::ir {

void remove_stack_check(Graph& graph) {
  const std::vector<Node*> nodes = graph.live_nodes();
  if (std::ranges::any_of(nodes, [](const Node* node) { return node->info().effect == Effect::Any; })) return;
  Assembler a(graph);
  for (Node* node : nodes) {
    if (!node->is(Op::Below) || !node->input(0)->is(Op::StackPointer)) continue;
    if (graph.pass.may_rewrite(node->origin, "remove the stack check")) node->replace_with(a.boolean(false));
  }
}

}  // namespace shoal::ir
