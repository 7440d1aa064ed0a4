// Decides which nodes of a lowered graph need a place of their own.
//
// A Bitcast between words or a Truncate is its input under another name, so the upper half of an int32's register holds
// anything. A comparison that only decides jumps is made afresh at each, and never leaves the flags.
#pragma once

#include "jit/deopt/exit_table.h"

namespace shoal::jit::quick {

class Selection {
 public:
  Selection(const ir::Graph& graph, const ir::Schedule& schedule, const ExitPlanning& exits);

  // The node that holds this one's value.
  static const ir::Node* holder_of(const ir::Node* node);
  static bool is_condition(const ir::Node* node);

  // Whether its users compute it.
  bool is_fused(const ir::Node* node) const { return is_fused_[node]; }
  // Whether it is an instruction where the schedule has it.
  bool is_emitted(const ir::Node* node) const {
    return !node->describes_state() && holder_of(node) == node && !is_fused(node);
  }

  // Calls visit(holder, is_for_exit) for each value that the node's instruction reads, constants aside.
  template <typename Visit>
  void for_each_use(const ir::Node* node, Visit&& visit) const {
    for (const ir::Node* input : node->inputs()) {
      if (input->rep() != ir::Rep::State) use(input, false, visit);
    }
    if (!node->has_state()) return;
    for (const ir::Node* value : exits_.live_values[exits_.table.guards[exits_.numbers[node]].exit])
      use(value, true, visit);
  }

 private:
  template <typename Visit>
  void use(const ir::Node* value, bool is_for_exit, Visit& visit) const {
    value = holder_of(value);
    if (is_fused(value)) {
      for (const ir::Node* input : value->inputs()) use(input, is_for_exit, visit);
    } else if (ir::Schedule::is_scheduled(value)) {
      visit(value, is_for_exit);
    }
  }

  const ExitPlanning& exits_;
  ir::NodeMap<bool> is_fused_;
};

}  // namespace shoal::jit::quick
