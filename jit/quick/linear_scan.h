// Linear-scan register allocation (Poletto and Sarkar, 1999) on SSA, with holes in lifetimes.
//
// Each value has one home for its whole life, a register or a stack slot, so only phis need moves on edges. Lifetimes
// are visited in order of their starts. One that finds no free register takes that of others that are used less, which
// then live on the stack. A register that a call destroys is saved and restored around it.
#pragma once

#include "jit/quick/selection.h"

namespace shoal::jit::quick {

// General registers go by their x86 numbers, and vector registers follow.
inline constexpr int kFirstVector = 16;
inline constexpr int kNoRegister = -1;

// rbx and r12 to r15.
inline constexpr uint32_t kCalleeSaved = 0xf008;

struct Home {
  int reg = kNoRegister;
  int slot = -1;  // Where it lives if it has no register, and otherwise where it is saved.
};

class Allocation {
 public:
  Allocation(const ir::Graph& graph, const ir::Schedule& schedule, const Selection& selection);

  Home home_of(const ir::Node* value) const { return homes_[value]; }
  // The values whose registers the call destroys, and that are needed after it.
  const std::vector<const ir::Node*>& saved_around(const ir::Node* call) const { return saved_[call]; }

  uint32_t slot_count() const { return slot_count_; }
  uint32_t used_registers() const { return used_registers_; }

 private:
  friend class LinearScan;

  ir::NodeMap<Home> homes_;
  ir::NodeMap<std::vector<const ir::Node*>> saved_;
  uint32_t slot_count_ = 0;
  uint32_t used_registers_ = 0;
};

// Where the C convention puts it.
int register_of_parameter(const ir::Graph& graph, const ir::Node* parameter);

inline bool is_call(const ir::Node* node) {
  return node->info().effect >= ir::Effect::Leaf || node->is(ir::Op::CallPure);
}

}  // namespace shoal::jit::quick
