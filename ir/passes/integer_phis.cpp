// A phi of doubles that only ever gets integers holds them as 64-bit integers, which spares a loop two conversions in
// each iteration. Hashes that end in `>>> 0` have this form.
//
//   v1 = Phi 5381.0, v3                 v4 = Phi 5381, v2
//   …                           =>      v1 = IntToFloat v4
//   v3 = IntToFloat v2
#include "ir/assembler.h"
#include "ir/passes/passes.h"

namespace shoal::ir {

void integer_phis(Graph& graph) {
  std::vector<Node*> phis;
  NodeMap<std::optional<Range>> ranges(graph);
  for (Node* node : graph.live_nodes()) {
    if (!node->is(Op::Phi) || node->rep() != Rep::Float64) continue;
    phis.push_back(node);
    ranges[node] = Range{INT64_MAX, INT64_MIN};
  }
  // Each starts empty, and grows.
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Node* phi : phis) {
      Range range = *ranges[phi];
      for (const Node* input : phi->inputs()) {
        const bool is_cheap = input->is(Op::IntToFloat) || input->is_constant();
        range = range | ranges[input].value_or(is_cheap ? input->type.range : Range{});
      }
      changed |= std::exchange(*ranges[phi], range) != range;
    }
  }

  Assembler a(graph);
  std::vector<std::pair<Node*, Node*>> replacements;
  for (Node* phi : phis) {
    const Range range = *ranges[phi];
    if (!range.is_known() || range.is_empty() || !graph.pass.may_rewrite(phi, "hold as an integer")) continue;
    graph.pass.done(phi->origin, "kept a number as a 64-bit integer");
    a.origin = phi->origin;
    std::vector<Node*> inputs;
    for (Node* input : phi->inputs()) inputs.push_back(a.add(Op::FloatToInt, Rep::Int64, {input}));
    Node* integer = graph.make(Op::Phi, Rep::Int64, inputs);
    integer->set_control(phi->control());
    integer->origin = phi->origin;
    integer->type = range;
    replacements.emplace_back(phi, a.add(Op::IntToFloat, {integer}));
  }
  for (const auto& [phi, replacement] : replacements) phi->replace_with(replacement);
}

}  // namespace shoal::ir
