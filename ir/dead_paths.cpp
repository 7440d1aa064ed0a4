#include "ir/dead_paths.h"

namespace shoal::ir {
namespace {

bool is_decided(const Node* node) {
  return (node->is(Op::Branch) || node->is(Op::Switch)) && node->input(0)->is_constant();
}

NodeMap<bool> find_dead_links(const Graph& graph, const std::vector<Node*>& nodes) {
  NodeMap<bool> has_matching_case(graph);
  for (const Node* node : nodes) {
    if (node->is(Op::Case) && node->control()->input(0)->is_constant(node->integer()))
      has_matching_case[node->control()] = true;
  }
  NodeMap<bool> is_dead(graph);
  for (const Node* node : nodes) {
    const Node* before = node->control();
    if (node->is(Op::Merge)) {
      is_dead[node] = std::ranges::all_of(node->inputs(), [&](const Node* link) { return is_dead[link]; });
    } else if (node->is(Op::Loop)) {
      is_dead[node] = is_dead[node->input(0)];
    } else if (!before) {
      is_dead[node] = node->is(Op::Dead);
    } else if (is_dead[before] || !is_decided(before)) {
      is_dead[node] = is_dead[before];
    } else if (node->is(Op::Default)) {
      is_dead[node] = has_matching_case[before];
    } else {
      is_dead[node] = !before->input(0)->is_constant(node->is(Op::Case) ? node->integer() : node->is(Op::IfTrue));
    }
  }
  return is_dead;
}

}  // namespace

bool remove_dead_paths(Graph& graph) {
  const std::vector<Node*> nodes = graph.live_nodes();
  if (std::ranges::none_of(nodes, [](const Node* node) { return node->is(Op::Dead) || is_decided(node); }))
    return false;
  const NodeMap<bool> is_dead = find_dead_links(graph, nodes);

  // Phis go first, while their merges still have every path.
  for (const bool phis : {true, false}) {
    for (Node* node : nodes) {
      if (is_dead[node] || (phis ? !node->is(Op::Phi) : !node->joins_paths())) continue;
      const Node* join = phis ? node->control() : node;
      for (uint32_t i = node->input_count(); i-- > 0;) {
        const Node* link = join->input(i);
        const bool is_former_loop =
            node->is(Op::End) && link->is(Op::Loop) && (link->input_count() == 1 || is_dead[link->input(1)]);
        if (is_dead[link] || is_former_loop) node->remove_input(i);
      }
    }
  }

  std::vector<Node*> needless;
  for (Node* node : nodes) {
    if (is_dead[node] || node->is(Op::End)) continue;

    if (node->joins_paths() && node->input_count() == 1) {
      node->set_control(node->input(0));
      needless.push_back(node);
    } else if (is_decided(node) || (node->control() && is_decided(node->control()))) {
      needless.push_back(node);
    }
  }
  // Only now, since a phi that turns into a constant may decide a branch whose paths are all still there.
  for (Node* node : nodes) {
    if (node->is(Op::Phi) && !is_dead[node] && node->input_count() == 1) node->replace_with(node->input(0));
  }
  for (Node* node : needless) node->remove();
  return true;
}

}  // namespace shoal::ir
