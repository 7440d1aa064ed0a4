// The blocks, dominators and loops of a graph. It is a snapshot: edits to the graph do not show in it.
#pragma once

#include <deque>
#include <functional>

#include "ir/assembler.h"

namespace shoal::ir {

struct Loop;

struct Block {
  bool is_loop_header() const { return head->is(Op::Loop); }
  bool dominates(const Block* other) const {
    while (other->depth > depth) other = other->dominator;
    return other == this;
  }

  uint32_t index = 0;
  Node* head = nullptr;
  std::vector<Node*> phis;
  std::vector<Node*> nodes;  // In order, between the phis and the tail.
  Node* tail = nullptr;      // Null if the block runs into a Merge or a Loop.

  std::vector<Block*> predecessors;  // In the order of the head's inputs.
  std::vector<Block*> successors;    // A Branch's IfTrue comes first.
  uint32_t index_in_successor = 0;   // Of a block with no tail.

  Block* dominator = nullptr;
  std::vector<Block*> dominated;
  uint32_t depth = 0;
  Loop* loop = nullptr;  // The innermost.
  double frequency = 0;  // Estimated runs for each entry to the function.
};

struct Loop {
  bool contains(const Block* block) const {
    const Loop* inner = block->loop;
    while (inner && inner != this) inner = inner->parent;
    return inner != nullptr;
  }
  Block* preheader() const { return header->predecessors[0]; }
  Block* latch() const { return header->predecessors[1]; }
  // The LoopEntry, if the loop still has one.
  Node* entry() const {
    Node* before = header->head->input(0);
    return before->is(Op::LoopEntry) ? before : nullptr;
  }

  Block* header = nullptr;
  Loop* parent = nullptr;
  uint32_t depth = 1;
  double iterations = 1;       // Estimated, for each entry.
  std::vector<Block*> blocks;  // In order, with those of inner loops.
};

// Places every node that does not float.
class ControlFlow {
 public:
  explicit ControlFlow(const Graph& graph) : ControlFlow(graph, graph.live_nodes()) {}
  // The order of the live nodes breaks ties.
  ControlFlow(const Graph& graph, std::vector<Node*> live_nodes);
  ControlFlow(const ControlFlow&) = delete;

  // Each after its predecessors, but for back edges, and otherwise in the order in which they were built.
  const std::vector<Block*>& blocks() const { return order_; }
  // Outer loops come before the loops in them.
  const std::deque<Loop>& loops() const { return loops_; }
  Block* block_of(const Node* node) const { return block_of_[node]; }
  const std::vector<Node*>& live_nodes() const { return live_nodes_; }

 protected:
  std::vector<Node*> live_nodes_;
  NodeMap<Block*> block_of_;
  std::vector<Block*> order_;

 private:
  void find_blocks(const Graph& graph);
  void order_blocks(Block* start);
  void find_dominators();
  void find_loops();
  void estimate_frequencies();

  std::deque<Block> blocks_;
  std::deque<Loop> loops_;
};

Block* common_dominator(Block* a, Block* b);

// Makes `link` the last link of the block, before its tail or the Merge or Loop that follows.
void end_block_at(const Block& block, Node* link);
Node* last_link(const Block& block);

// Lets `visit` add nodes and branches before each node of a block, and replace the node, and mends the chain around
// that.
void rewrite_block(Assembler& a, const Block& block, const std::function<void(Node*)>& visit);

}  // namespace shoal::ir
