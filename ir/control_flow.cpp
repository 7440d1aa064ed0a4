#include "ir/control_flow.h"

#include <queue>

namespace shoal::ir {

ControlFlow::ControlFlow(const Graph& graph, std::vector<Node*> live_nodes)
    : live_nodes_(std::move(live_nodes)), block_of_(graph) {
  find_blocks(graph);
  order_blocks(block_of_[graph.start()]);
  find_dominators();
  find_loops();
  estimate_frequencies();
}

void ControlFlow::find_blocks(const Graph& graph) {
  // A pinned node comes just after the link that it hangs from, and after those of its inputs that hang there too.
  NodeMap<std::pair<uint32_t, uint32_t>> position(graph);
  uint32_t visited = 0;
  for (Node* node : live_nodes_) {
    const Placement placement = node->placement();
    if (placement == Placement::Floating || placement == Placement::Root) continue;
    if (placement == Placement::Head) {
      block_of_[node] = &blocks_.emplace_back(Block{.head = node});
      continue;
    }
    Block* block = block_of_[node] = block_of_[node->control()];
    position[node] = {position[node->control()].first + (placement == Placement::Chained ? 1 : 0), visited++};
    if (placement == Placement::Tail) {
      block->tail = node;
    } else {
      (node->is(Op::Phi) ? block->phis : block->nodes).push_back(node);
    }
  }
  for (Block& block : blocks_) {
    std::ranges::sort(block.nodes, {}, [&](const Node* node) { return position[node]; });
    const auto follow = [&](const Node* link) {
      Block* predecessor = block_of_[link];
      predecessor->index_in_successor = block.predecessors.size();
      predecessor->successors.push_back(&block);
      block.predecessors.push_back(predecessor);
    };
    if (block.head->control()) follow(block.head->control());
    for (const Node* link : block.head->inputs()) follow(link);
  }
  for (Block& block : blocks_) {
    std::ranges::sort(block.successors, {},
                      [](const Block* next) { return std::pair(next->head->op(), next->head->integer()); });
  }
}

void ControlFlow::order_blocks(Block* start) {
  const auto is_later = [](const Block* a, const Block* b) { return a->head->id() > b->head->id(); };
  std::priority_queue<Block*, std::vector<Block*>, decltype(is_later)> ready(is_later);
  // Until a block is placed, its index counts the predecessors that have been.
  for (ready.push(start); !ready.empty();) {
    Block* block = ready.top();
    ready.pop();
    block->index = order_.size();
    order_.push_back(block);
    for (Block* next : block->successors) {
      if (next->is_loop_header() ? block == next->predecessors[0] : ++next->index == next->predecessors.size())
        ready.push(next);
    }
  }
  SHOAL_CHECK(order_.size() == blocks_.size());
}

Block* common_dominator(Block* a, Block* b) {
  while (a != b) {
    Block*& deeper = a->depth >= b->depth ? a : b;
    deeper = deeper->dominator;
  }
  return a;
}

// Every loop is entered through its header, so one pass in order is enough.
void ControlFlow::find_dominators() {
  for (Block* block : order_) {
    if (block->predecessors.empty()) continue;
    Block* dominator = block->predecessors[0];
    if (!block->is_loop_header()) {
      for (Block* predecessor : block->predecessors) dominator = common_dominator(dominator, predecessor);
    }
    block->dominator = dominator;
    block->depth = dominator->depth + 1;
    dominator->dominated.push_back(block);
  }
}

void ControlFlow::find_loops() {
  for (Block* header : order_) {
    if (!header->is_loop_header()) continue;
    Loop& loop = loops_.emplace_back(Loop{.header = header, .parent = header->loop, .blocks = {header}});
    if (loop.parent) loop.depth = loop.parent->depth + 1;
    header->loop = &loop;
    for (std::vector<Block*> work = {loop.latch()}; !work.empty();) {
      Block* block = work.back();
      work.pop_back();
      if (std::exchange(block->loop, &loop) == &loop) continue;
      loop.blocks.push_back(block);
      work.insert(work.end(), block->predecessors.begin(), block->predecessors.end());
    }
    std::ranges::sort(loop.blocks, {}, &Block::index);
  }
}

// Wu and Larus, 1994: the chance that one run of a loop's header comes back to it gives the number of iterations.
void ControlFlow::estimate_frequencies() {
  constexpr double kMostIterations = 1000;
  const auto spread = [](const std::vector<Block*>& blocks) {
    for (Block* block : blocks) {
      block->frequency = block == blocks[0] ? 1 : 0;
      for (const Block* from : block->predecessors) {
        if (block == blocks[0] || from->index >= block->index) continue;
        double share = 1.0 / static_cast<double>(from->successors.size());
        if (from->tail && from->tail->is(Op::Branch))
          share = block->head->is(Op::IfTrue) ? from->tail->probability() : 1 - from->tail->probability();
        block->frequency += from->frequency * share * (block->is_loop_header() ? block->loop->iterations : 1);
      }
    }
  };
  for (Loop& loop : std::views::reverse(loops_)) {
    spread(loop.blocks);
    loop.iterations = 1 / std::max(1 - loop.latch()->frequency, 1 / kMostIterations);
  }
  spread(order_);
}

void end_block_at(const Block& block, Node* link) {
  if (block.tail) {
    block.tail->set_control(link);
  } else {
    block.successors[0]->head->set_input(block.index_in_successor, link);
  }
}

Node* last_link(const Block& block) {
  return block.tail ? block.tail->control() : block.successors[0]->head->input(block.index_in_successor);
}

void rewrite_block(Assembler& a, const Block& block, const std::function<void(Node*)>& visit) {
  a.set_control(block.head);
  for (Node* node : block.nodes) {
    a.origin = node->origin;
    visit(node);
    if (node->placement() == Placement::Floating) continue;
    node->set_control(a.control());
    if (node->placement() == Placement::Chained && !node->is_replaced()) a.set_control(node);
  }
  end_block_at(block, a.control());
}

}  // namespace shoal::ir
