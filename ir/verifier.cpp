#include "ir/verifier.h"

#include <fmt/core.h>

#include "ir/schedule.h"

namespace shoal::ir {
namespace {

using Verdict = tl::expected<void, Flaw>;

Verdict fail(const Node* node, std::string_view problem) {
  return tl::make_unexpected(
      Flaw{node, fmt::format("{} (node {}) {}", node->info().name, static_cast<uint32_t>(node->id()), problem)});
}

bool is_link(const Node* node) { return node->placement() >= Placement::Chained; }

bool matches(const Node* node, const Node* input, std::string_view wanted) {
  if (wanted == "control") return is_link(input);
  if (input->describes_state() && !node->describes_state() && wanted != "state") return false;
  if (wanted == "any") return input->rep() != Rep::None;
  if (wanted == "same") return input->rep() == node->input(0)->rep();
  if (wanted == "int") return input->rep() == Rep::Int32 || input->rep() == Rep::Int64;
  return wanted == name_of(input->rep());
}

Verdict check_inputs(const Node* node) {
  std::string_view rest = node->info().inputs;
  uint32_t index = 0;
  while (!rest.empty()) {
    std::string_view declaration = rest.substr(0, rest.find(' '));
    rest.remove_prefix(std::min(rest.size(), declaration.size() + 1));
    const bool repeats = declaration.ends_with("...");
    if (repeats) declaration.remove_suffix(3);
    for (const uint32_t end = repeats ? node->input_count() : index + 1; index < end; ++index) {
      if (index >= node->input_count()) return fail(node, fmt::format("lacks its input {}", declaration));
      const Node* input = node->input(index);
      if (!matches(node, input, declaration.substr(declaration.find(':') + 1))) {
        return fail(
            node, fmt::format("wants {} but has the {} of {}", declaration, name_of(input->rep()), input->info().name));
      }
    }
  }
  return index == node->input_count() ? Verdict() : fail(node, "has too many inputs");
}

Verdict check_frame(const Frame& frame, const Node* node) {
  const size_t count = frame.registers.size();
  if (node->input_count() != count && node->input_count() != count + 1)
    return fail(node, "does not have an input for each register");
  for (uint32_t i = 0; i < node->input_count(); ++i) {
    if ((node->input(i)->rep() == Rep::State) != (i == count))
      return fail(node, "can have a state only as its last input, the caller");
  }
  return {};
}

Verdict check_node(const Graph& graph, const Node* node) {
  TRY(check_inputs(node));
  if (node->rep() >= Rep::Same) return fail(node, "has no representation");
  if (graph.is_lowered && node->info().is_high && !node->is(Op::End)) return fail(node, "was not lowered");
  if (node->is(Op::Dead)) return fail(node, "was not removed");
  const bool needs_control = node->placement() != Placement::Floating && !node->joins_paths() && !node->is(Op::Start);
  if (needs_control != (node->control() != nullptr))
    return fail(node, needs_control ? "has no control edge" : "has a control edge");
  if (needs_control && !is_link(node->control())) return fail(node, "hangs from a node that is not in the chain");
  if (node->is(Op::Phi) && (!node->control()->joins_paths() || node->control()->input_count() != node->input_count())) {
    return fail(node, "does not have an input for each path");
  }
  if (node->is(Op::Store) && node->input(1)->rep() != rep_of(node->access().type))
    return fail(node, "stores the wrong representation");
  if (node->info().payload == PayloadKind::Access && node->input_count() > (node->is(Op::Store) ? 3U : 2U))
    return fail(node, "has too many inputs");
  if (node->info().payload == PayloadKind::Layout && node->input_count() != graph.layout_of(node).fields.size())
    return fail(node, "does not have an input for each field");
  return node->is(Op::FrameState) ? check_frame(graph.frame_of(node), node) : Verdict();
}

// `nodes` has each after its inputs, unless they form a cycle.
Verdict check_cycles(const Graph& graph, const std::vector<Node*>& nodes) {
  NodeMap<bool> is_seen(graph);
  for (const Node* node : nodes) {
    const bool has_back_edge = node->is(Op::Loop) || (node->is(Op::Phi) && node->control()->is(Op::Loop));
    for (uint32_t i = 0; i < (has_back_edge ? 1 : node->input_count()); ++i) {
      if (!is_seen[node->input(i)]) return fail(node, "depends on itself");
    }
    if (node->control() && !is_seen[node->control()]) return fail(node, "depends on itself");
    is_seen[node] = true;
  }
  return {};
}

Verdict check_loops(const Schedule& schedule) {
  for (const Loop& loop : schedule.loops()) {
    if (!loop.header->dominates(loop.latch())) return fail(loop.header->head, "has a back edge from outside the loop");
  }
  return {};
}

Verdict check_chain(const Graph& graph, const std::vector<Node*>& nodes) {
  NodeMap<uint32_t> followers(graph);
  for (const Node* node : nodes) {
    if (!is_link(node) || node->is(Op::End)) continue;
    if (node->control()) ++followers[node->control()];
    if (!node->joins_paths()) continue;
    for (const Node* link : node->inputs()) ++followers[link];
  }
  for (const Node* node : nodes) {
    if (!is_link(node) || node->is(Op::End) || node->is(Op::Switch)) continue;
    const uint32_t expected = node->is(Op::Branch) ? 2 : node->placement() == Placement::Tail ? 0 : 1;
    if (followers[node] != expected)
      return fail(node, fmt::format("is followed by {} links, not {}", followers[node], expected));
  }
  return {};
}

Verdict check_dominance(const Graph& graph) {
  const Schedule schedule(graph);
  TRY(check_loops(schedule));
  NodeMap<bool> is_computed(graph);
  const auto check_uses = [&](const Node* node, const Block* block) -> Verdict {
    for (uint32_t i = 0; i < node->input_count(); ++i) {
      const Node* input = node->input(i);
      if (!Schedule::is_scheduled(input)) continue;
      const bool is_phi = node->is(Op::Phi);
      if (!schedule.block_of(input)->dominates(is_phi ? block->predecessors[i] : block) ||
          !(is_phi || is_computed[input])) {
        return fail(node, fmt::format("uses {} (node {}) where it may not have been computed", input->info().name,
                                      static_cast<uint32_t>(input->id())));
      }
    }
    is_computed[node] = true;
    return {};
  };
  for (const Block* block : schedule.blocks()) {
    for (const Node* node : block->phis) TRY(check_uses(node, block));
    for (const Node* node : block->nodes) TRY(check_uses(node, block));
    if (block->tail) TRY(check_uses(block->tail, block));
  }
  return {};
}

}  // namespace

Verdict verify_inputs(const Node* node) { return check_inputs(node); }

Verdict verify(const Graph& graph) {
  const std::vector<Node*> nodes = graph.live_nodes();
  for (const Node* node : nodes) TRY(check_node(graph, node));
  TRY(check_cycles(graph, nodes));
  TRY(check_chain(graph, nodes));
  return check_dominance(graph);
}

}  // namespace shoal::ir
