// Moves loads and guards whose outcome no iteration can change to just before their loop, inner loops first. Floating
// nodes need no help: the scheduler takes them out after their inputs.
//
//   LoopEntry s0                        v1 = GuardShape[7] v0, s0
//   loop:                               v2 = Load[".x"] v1
//     v1 = GuardShape[7] v0, s1   =>    LoopEntry s0
//     v2 = Load[".x"] v1                loop:
//
// A hoisted guard runs even if the loop would never have reached it. If it fails, the builder forbids hoisting it
// again.
#include "ir/loop_analysis.h"
#include "ir/passes/passes.h"
#include "ir/printer.h"

namespace shoal::ir {
namespace {

// Whether the block is only reached for some of the shapes or types that the value has.
bool is_one_case_of(Node* value, const Block* block, const Loop& loop) {
  for (; !block->dominates(loop.latch()); block = block->dominator) {
    if (!block->head->is(Op::IfTrue) && !block->head->is(Op::IfFalse)) continue;
    const Node* test = block->head->control()->input(0);
    if ((test->is(Op::HasShape) || test->is(Op::Is)) && test->input(0)->underlying() == value->underlying())
      return true;
  }
  return false;
}

// Empty if the node, whose inputs are invariant, can leave the loop.
std::string obstacle_for(const Graph& graph, const Node* node, const Writes& writes) {
  if (node->is_guard() && node->hoisting == Hoisting::Forbidden) return "it must not run early";
  const Reads reads = reads_of(graph, node);
  if (!writes.may_change(reads)) return "";
  return writes.has_call() ? "the loop has a call" : "the loop writes " + graph.name_of(reads.alias);
}

void hoist_from(Graph& graph, const ControlFlow& flow, const Loop& loop) {
  Node* entry = loop.entry();
  if (!entry) return;
  const Writes writes = writes_of(graph, flow, loop);
  Invariants invariants(graph, loop);
  std::vector<Node*> hoisted;
  for (Block* block : loop.blocks) {
    if (!is_worth_hoisting_from(graph, loop, *block)) continue;
    for (Node* node : block->nodes) {
      const bool is_candidate = node->info().effect == Effect::Read || node->is_guard();
      if (!is_candidate || !invariants.contains_inputs_of(node)) continue;
      if (node->is_guard() && is_one_case_of(node->input(0), block, loop)) continue;
      if (const std::string obstacle = obstacle_for(graph, node, writes); !obstacle.empty()) {
        if (graph.pass.wants_remarks)
          graph.pass.missed(node->origin, "did not hoist {}: {}", describe(graph, node), obstacle);
        continue;
      }
      if (!graph.pass.may_rewrite(node, "hoist")) continue;
      if (graph.pass.wants_remarks) graph.pass.done(node->origin, "hoisted {}", describe(graph, node));
      // What hangs from a guard stays behind, so the guard leaves as a copy.
      Node* moved = graph.clone(node);
      moved->set_control(entry->control());
      if (moved->is_guard()) {
        moved->set_state(entry->state());
        moved->hoisting = Hoisting::Done;
        entry->set_control(moved);
      }
      node->replace_with(moved);
      hoisted.push_back(moved);
    }
    std::erase_if(block->nodes, [](const Node* node) { return node->is_replaced(); });
  }
  // The enclosing loop may take them further.
  std::vector<Node*>& before = loop.preheader()->nodes;
  before.insert(std::ranges::find(before, entry), hoisted.begin(), hoisted.end());
}

}  // namespace

void hoist(Graph& graph) {
  const ControlFlow flow(graph);
  for (const Loop& loop : std::views::reverse(flow.loops())) hoist_from(graph, flow, loop);
}

}  // namespace shoal::ir
