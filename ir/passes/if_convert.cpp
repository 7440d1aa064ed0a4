// A branch that only counts is replaced by arithmetic, unless it is easy to predict. LLVM would do that itself but for
// the overflow check.
//
//   Branch v0                               v3 = Select 1, 0, v0
//   true: v1 = CheckedAdd n, 1      =>      v2 = CheckedAdd n, v3
//   v2 = Phi v1, n
#include "ir/control_flow.h"
#include "ir/passes/passes.h"

namespace shoal::ir {
namespace {

constexpr double kLeastProbability = 0.05;

// Whether the value can be computed without going through the arm.
bool is_free_of(const Node* value, const ControlFlow& flow, const Block* arm, int& budget) {
  if (value->placement() != Placement::Floating) return flow.block_of(value) != arm;
  return --budget > 0 &&
         std::ranges::all_of(value->inputs(), [&](const Node* input) { return is_free_of(input, flow, arm, budget); });
}

void convert(Assembler& a, const ControlFlow& flow, const Block& merge, uint32_t side) {
  const Block* arm = merge.predecessors[side];
  const Block* other = merge.predecessors[1 - side];
  Node* branch = merge.dominator->tail;
  const auto is_arm = [&](const Block* block) {
    return !block->head->joins_paths() && block->head->control() == branch;
  };
  const auto does_work = [](const Node* node) { return !node->is(Op::Narrow); };
  if (!is_arm(arm) || !is_arm(other) || std::ranges::count_if(arm->nodes, does_work) != 1 ||
      std::ranges::any_of(other->nodes, does_work))
    return;
  Node* sum = *std::ranges::find_if(arm->nodes, does_work);
  if (!sum->is(Op::CheckedAdd) && !sum->is(Op::CheckedSub)) return;
  Node* phi = merge.phis[0];
  Node* total = sum->input(0)->underlying();
  Node* term = sum->input(1)->underlying();
  int budget = 200;
  const auto is_free = [&](const Node* value) { return is_free_of(value, flow, arm, budget); };
  if (phi->input(side)->underlying() != sum || phi->input(1 - side)->underlying() != total || !is_free(total) ||
      !is_free(term) || !is_free(sum->state()) || !a.graph().pass.may_rewrite(sum, "make unconditional"))
    return;

  a.graph().pass.done(sum->origin, "replaced a branch by arithmetic");
  a.origin = sum->origin;
  a.set_control(branch->control());
  Node* condition = arm->head->is(Op::IfTrue) ? branch->input(0) : a.negation(branch->input(0));
  // Adding 0 never overflows, so the exit is only taken where its state is right.
  phi->replace_with(a.add_guard(sum->op(), {total, a.select(condition, term, a.int32(0))}, ExitPlan::of(sum)));
  branch->set_control(a.control());
  branch->set_input(0, a.boolean(arm->head->is(Op::IfFalse)));
}

}  // namespace

void if_convert(Graph& graph) {
  const ControlFlow flow(graph);
  Assembler a(graph);
  for (const Block* block : flow.blocks()) {
    if (!block->head->is(Op::Merge) || block->predecessors.size() != 2 || block->phis.size() != 1) continue;
    const Node* branch = block->dominator->tail;
    if (!branch || !branch->is(Op::Branch) || std::abs(branch->probability() - 0.5) > 0.5 - kLeastProbability) continue;
    for (const uint32_t side : {0U, 1U}) convert(a, flow, *block, side);
  }
}

}  // namespace shoal::ir
