#include "jit/quick/selection.h"

namespace shoal::jit::quick {

using ir::Node;
using ir::Op;
using ir::Rep;

const Node* Selection::holder_of(const Node* node) {
  while (node->is(Op::Truncate) ||
         (node->is(Op::Bitcast) && node->rep() != Rep::Float64 && node->input(0)->rep() != Rep::Float64))
    node = node->input(0);
  return node;
}

bool Selection::is_condition(const Node* node) {
  return node->rep() == Rep::Bool && node->placement() == ir::Placement::Floating && !node->is(Op::Select) &&
         !node->is_constant();
}

Selection::Selection(const ir::Graph& graph, const ir::Schedule& schedule, const ExitPlanning& exits)
    : exits_(exits), is_fused_(graph) {
  constexpr uint32_t kMostCopies = 2;
  ir::NodeMap<uint32_t> copies(graph);
  // Users come first, so a condition knows how often it would be made. Any use as a value counts as too often.
  const auto count_uses = [&](const Node* user, uint32_t times) {
    const bool tests = user->is(Op::Branch) || user->is(Op::Guard) || is_condition(user);
    for (uint32_t i = 0; i < user->input_count(); ++i) {
      const Node* input = user->input(i);
      const bool is_tested = input->rep() == Rep::Bool && ((tests && !user->is(Op::Equal) && !user->is(Op::Xor)) ||
                                                           (user->is(Op::Select) && i == 2));
      const bool is_masked = user->is(Op::Equal) && i == 0 && user->input(1)->is_constant(0) && input->is(Op::And);
      copies[input] += is_tested || is_masked ? times : kMostCopies + 1;
    }
  };
  for (const Node* node : schedule.live_nodes()) {
    if (node->placement() != ir::Placement::Floating) count_uses(node, 1);
  }
  for (const Node* node : std::views::reverse(schedule.live_nodes())) {
    if (node->placement() != ir::Placement::Floating) continue;
    is_fused_[node] = (is_condition(node) || node->is(Op::And)) && copies[node] <= kMostCopies;
    count_uses(node, is_fused_[node] ? copies[node] : 1);
  }
}

}  // namespace shoal::jit::quick
