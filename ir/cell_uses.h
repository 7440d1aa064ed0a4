// Where the results of News and phis are used, directly, through narrowing, or in a frame state.
#pragma once

#include "ir/schedule.h"

namespace shoal::ir {

class CellUses {
 public:
  CellUses(const Graph& graph, const Schedule& schedule) : schedule_(schedule), uses_(graph) {
    for (const Block* block : schedule.blocks()) {
      for (const Node* phi : block->phis) {
        for (uint32_t i = 0; i < phi->input_count(); ++i) add(phi->input(i), block->predecessors[i]);
      }
      for (const Node* node : block->nodes) {
        if (!node->describes_state()) add_inputs(node, block);
        for (uint32_t i = 1; (node->is(Op::New) || node->is(Op::Store)) && i < node->input_count(); ++i)
          uses_[node->input(i)->underlying()].is_stored = true;
      }
      if (block->tail) add_inputs(block->tail, block);
    }
  }

  // Whether memory may hold it, and so give it back under another name.
  bool is_stored(const Node* cell) const { return uses_[cell].is_stored; }

  // Whether nothing can use it once the block has begun, short of making it anew.
  bool is_dead_at(const Node* cell, const Block& block) const {
    const Block* made = schedule_.block_of(cell);
    if (block.is_loop_header() && block.loop->contains(made)) return !is_stored(cell);
    // Going round a loop that it was made outside of leads back to earlier blocks.
    uint32_t earliest = block.index;
    for (const Loop* loop = block.loop; loop && !loop->contains(made); loop = loop->parent)
      earliest = loop->header->index;
    return !is_stored(cell) && (uses_[cell].last_block < earliest || !made->dominates(&block));
  }

 private:
  struct Uses {
    uint32_t last_block = 0;
    bool is_stored = false;
  };

  void add_inputs(const Node* user, const Block* block) {
    for (Node* input : user->inputs()) add(input, block);
  }

  void add(Node* value, const Block* block) {
    Uses& uses = uses_[value->underlying()];
    if (uses.last_block >= block->index) return;
    uses.last_block = block->index;
    if (value->describes_state()) add_inputs(value, block);
  }

  const Schedule& schedule_;
  NodeMap<Uses> uses_;
};

}  // namespace shoal::ir
