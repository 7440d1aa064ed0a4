#include "ir/schedule.h"

namespace shoal::ir {
namespace {

bool floats(const Node* node) { return node->placement() == Placement::Floating && Schedule::is_scheduled(node); }

uint32_t loop_depth(const Block* block) { return block->loop ? block->loop->depth : 0; }

Block* best_between(const Block* earliest, Block* latest) {
  Block* best = latest;
  for (Block* block = latest; block != earliest && best->loop && block->dominator;) {
    block = block->dominator;
    // A node on a rare path of a loop costs less there than in front of it.
    if (loop_depth(block) < loop_depth(best) && block->frequency <= best->frequency) best = block;
  }
  return best;
}

}  // namespace

Schedule::Schedule(const Graph& graph, std::vector<Node*> live_nodes) : ControlFlow(graph, std::move(live_nodes)) {
  choose_blocks(graph);
  order_within_blocks(graph);
}

void Schedule::choose_blocks(const Graph& graph) {
  for (Node* node : live_nodes_) {
    if (!floats(node)) continue;
    Block* earliest = order_[0];
    for (const Node* input : node->inputs()) {
      if (block_of_[input] && block_of_[input]->depth > earliest->depth) earliest = block_of_[input];
    }
    block_of_[node] = earliest;
  }

  NodeMap<Block*> latest(graph);
  const auto use_inputs = [&](const Node* node) {
    for (uint32_t i = 0; i < node->input_count(); ++i) {
      if (!floats(node->input(i))) continue;
      Block* use = node->is(Op::Phi) ? block_of_[node]->predecessors[i] : block_of_[node];
      Block*& common = latest[node->input(i)];
      common = common ? common_dominator(common, use) : use;
    }
  };
  for (const Node* node : live_nodes_) {
    if (node->placement() != Placement::Floating) use_inputs(node);
  }
  for (const Node* node : std::views::reverse(live_nodes_)) {
    if (!floats(node)) continue;
    block_of_[node] = node->describes_state() ? latest[node] : best_between(block_of_[node], latest[node]);
    use_inputs(node);
  }
}

// A floating node goes just before its first use in the block, or else at the end.
void Schedule::order_within_blocks(const Graph& graph) {
  std::vector<std::vector<Node*>> floating(order_.size());
  for (Node* node : live_nodes_) {
    if (floats(node)) floating[block_of_[node]->index].push_back(node);
  }
  NodeMap<bool> is_placed(graph);
  std::vector<std::pair<Node*, uint32_t>> stack;
  for (Block* block : order_) {
    std::vector<Node*> ordered;
    const auto place = [&](Node* root) {
      if (std::exchange(is_placed[root], true)) return;
      for (stack.emplace_back(root, 0); !stack.empty();) {
        auto& [node, next] = stack.back();
        if (next == node->input_count()) {
          ordered.push_back(node);
          stack.pop_back();
        } else if (Node* input = node->input(next++);
                   floats(input) && block_of_[input] == block && !std::exchange(is_placed[input], true)) {
          stack.emplace_back(input, 0);
        }
      }
    };
    for (Node* node : block->nodes) place(node);
    for (Node* node : floating[block->index]) place(node);
    block->nodes = std::move(ordered);
  }
}

}  // namespace shoal::ir
