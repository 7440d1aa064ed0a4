// Moves a branch out of a loop, together with everything up to where its paths join again, if none of that differs from
// one iteration to the next. Polymorphic loads and the test for a rope have this form.
//
//   loop:                               Branch HasShape[7] v0
//     Branch HasShape[7] v0             v1 = Phi Load[".x"] v0, Load[".x"+8] v0
//     v1 = Phi Load…, Load…       =>    loop:
//     …                                   …
#include <set>

#include "ir/loop_analysis.h"
#include "ir/passes/passes.h"

namespace shoal::ir {
namespace {

// The blocks that follow a branch, ending with the one where all of its paths have joined. Empty if there is none.
std::vector<const Block*> region_after(const Block& fork) {
  constexpr size_t kMostBlocks = 24;
  const auto by_index = [](const Block* a, const Block* b) { return a->index < b->index; };
  std::set<const Block*, decltype(by_index)> open(fork.successors.begin(), fork.successors.end());
  std::vector<const Block*> region;
  while (!open.empty() && region.size() < kMostBlocks) {
    const Block* block = region.emplace_back(open.extract(open.begin()).value());
    if (block->loop != fork.loop || block->is_loop_header() || !fork.dominates(block)) break;
    if (open.empty()) return region;
    open.insert(block->successors.begin(), block->successors.end());
  }
  return {};
}

// Whether the node is a Narrow that owes nothing to what comes before the region.
bool is_proved_in(std::span<const Block* const> region, const ControlFlow& flow, const Node* node) {
  if (!node->is(Op::Narrow) || node->rep() != Rep::Tagged) return false;
  Node* value = node->input(0);
  if (value->is(Op::Phi) && std::ranges::count(region, flow.block_of(value))) return true;
  const Node* head = node->control();
  if (!head->is(Op::IfTrue)) return false;
  const Node* test = head->control()->input(0);
  if (!test->is(Op::HasShape) && !test->is(Op::Is)) return false;
  return test->input(0)->underlying() == value->underlying() &&
         (test->is(Op::HasShape) || (value->type & test->types()) == node->type);
}

void move_region(const Block& fork, std::span<const Block* const> region, Node* entry) {
  const Block& join = *region.back();
  Node* link = fork.tail->control();
  for (Node* node : join.nodes) {
    if (node->control() == join.head) node->set_control(link);
  }
  if (last_link(join) == join.head) end_block_at(join, link);
  fork.tail->set_control(entry->control());
  entry->set_control(join.head);
  for (const Block* block : region.first(region.size() - 1)) {
    for (Node* node : block->nodes) {
      if (!node->is_guard()) continue;
      node->set_state(entry->state());
      node->hoisting = Hoisting::Done;
    }
  }
}

bool hoist_one_from(Graph& graph, const ControlFlow& flow, const Loop& loop) {
  const Writes writes = writes_of(graph, flow, loop);
  Invariants invariants(graph, loop);
  for (const Block* fork : loop.blocks) {
    if (fork->loop != &loop || !fork->tail || !is_worth_hoisting_from(graph, loop, *fork) ||
        !invariants.contains_inputs_of(fork->tail))
      continue;
    const std::vector<const Block*> region = region_after(*fork);
    if (region.empty()) continue;
    Invariants with_region(graph, loop);
    const auto can_move = [&](const Node* node) {
      const bool is_harmless =
          node->is(Op::Phi) || is_proved_in(region, flow, node) || node->placement() == Placement::Tail ||
          (node->is(Op::CallLeaf) && node->leaf().is_repeatable) || node->info().effect == Effect::Read ||
          (node->is_guard() && node->hoisting != Hoisting::Forbidden);
      if (!is_harmless || writes.may_change(reads_of(graph, node)) || !with_region.contains_inputs_of(node))
        return false;
      with_region.include(node);
      return true;
    };
    const auto can_move_block = [&](const Block* block) {
      return std::ranges::all_of(block->phis, can_move) &&
             (block == region.back() ||
              (std::ranges::all_of(block->nodes, can_move) && (!block->tail || can_move(block->tail))));
    };
    if (!std::ranges::all_of(region, can_move_block) || !graph.pass.may_rewrite(fork->tail, "hoist")) continue;
    graph.pass.done(fork->tail->origin, "hoisted a branch");
    move_region(*fork, region, loop.entry());
    return true;
  }
  return false;
}

}  // namespace

void hoist_branches(Graph& graph) {
  constexpr int kMostRegions = 16;

  for (int count = 0; count < kMostRegions; ++count) {
    const ControlFlow flow(graph);
    const auto changes = [&](const Loop& loop) { return loop.entry() && hoist_one_from(graph, flow, loop); };
    if (std::ranges::none_of(std::views::reverse(flow.loops()), changes)) return;
  }
}

}  // namespace shoal::ir
