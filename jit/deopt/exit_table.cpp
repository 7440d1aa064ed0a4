#include "jit/deopt/exit_table.h"

namespace shoal::jit {
namespace {

using ir::Node;
using ir::Op;

class RecipeWriter {
 public:
  RecipeWriter(const ir::Graph& graph, ExitRecipe& recipe, std::vector<const Node*>& live)
      : graph_(graph), recipe_(recipe), live_(live) {}

  void add_frames(const Node* state) {
    FrameRecipe frame{graph_.frame_of(state), {}};
    const size_t count = frame.frame.registers.size();
    if (state->input_count() > count) add_frames(state->input(count));
    for (uint32_t i = 0; i < count; ++i) frame.registers.push_back(value_of(state->input(i)));
    recipe_.frames.push_back(std::move(frame));
  }

 private:
  ValueRecipe value_of(const Node* node) {
    using Source = ValueRecipe::Source;
    if (node->is_constant()) return {Source::Constant, node->rep(), node->payload()};
    if (node->is(Op::Reference)) return {Source::Constant, node->rep(), graph_.reference_of(node).address};
    if (node->is(Op::VirtualAgain)) return {Source::Cell, node->rep(), node->payload()};
    if (node->is(Op::Virtual)) {
      CellRecipe cell{graph_.layout_of(node), {}};
      for (const Node* field : node->inputs()) cell.fields.push_back(value_of(field));
      recipe_.cells.push_back(std::move(cell));
      return {Source::Cell, node->rep(), graph_.layout_of(node).identity};
    }
    const auto index = static_cast<size_t>(std::ranges::find(live_, node) - live_.begin());
    if (index == live_.size()) live_.push_back(node);
    return {Source::Live, node->rep(), index};
  }

  const ir::Graph& graph_;
  ExitRecipe& recipe_;
  std::vector<const Node*>& live_;
};

}  // namespace

ExitPlanning::ExitPlanning(const ir::Graph& graph, const ir::Schedule& schedule) : numbers(graph) {
  std::unordered_map<const Node*, uint32_t> exit_of_state;
  for (const Node* node : schedule.live_nodes()) {
    if (node->info().effect == ir::Effect::Any) {
      numbers[node] = table.calls.size();
      table.calls.push_back(node->origin);
    } else if (node->has_state()) {
      const auto [exit, is_new] = exit_of_state.try_emplace(node->state(), table.exits.size());
      if (is_new) RecipeWriter(graph, table.exits.emplace_back(), live_values.emplace_back()).add_frames(node->state());
      numbers[node] = table.guards.size();
      table.guards.push_back({node->origin, node->reason, node->hoisting == ir::Hoisting::Done, exit->second});
    }
  }
}

}  // namespace shoal::jit
