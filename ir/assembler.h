// Adds nodes to a graph. It alone threads the chain, and it types, folds and numbers each node as it is made.
#pragma once

#include <unordered_set>

#include "ir/graph.h"

namespace shoal::ir {

using Inputs = std::initializer_list<Node*>;

// A place that paths jump to, each with its own values.
class Label {
 private:
  friend class Assembler;

  struct Path {
    Node* control;
    std::vector<Node*> values;
  };
  std::vector<Path> paths_;
};

inline constexpr double kUnlikely = 0.001;
inline constexpr double kLikely = 1 - kUnlikely;

// Where a guard exits to, and why.
struct ExitPlan {
  Node* state;
  ExitReason reason;
  Hoisting hoisting = Hoisting::Forbidden;

  static ExitPlan of(const Node* guard) { return {guard->state(), guard->reason, guard->hoisting}; }
};

class Assembler {
 public:
  explicit Assembler(Graph& graph) : graph_(graph) {}

  Graph& graph() const { return graph_; }

  // The last link of the path being built. Null once the path has ended; nodes may still be added then, and are dead.
  Node* control() const { return control_; }
  void set_control(Node* control) { control_ = control; }
  bool is_reachable() const { return control_ != nullptr; }

  Origin origin;

  Node* add(Op op, Inputs inputs, Payload payload = {}) { return add(op, Rep::Given, inputs, payload); }
  Node* add(Op op, Rep rep, Inputs inputs, Payload payload = {}, Type type = {}) {
    return add_list(op, rep, std::span(inputs.begin(), inputs.size()), payload, type);
  }
  // `rep` counts only where ops.def leaves it open.
  Node* add_list(Op op, Rep rep, std::span<Node* const> inputs, Payload payload = {}, Type type = {});
  // Appends the state to the inputs.
  Node* add_guard(Op op, Inputs inputs, ExitPlan plan, Payload payload = {}, Type type = {});

  // Types, folds and numbers a node that exists. Returns what should stand for it, which may be itself.
  Node* improve(Node* node);

  Node* constant(Rep rep, int64_t bits);
  Node* boolean(bool value) { return constant(Rep::Bool, value); }
  Node* int32(int32_t value) { return constant(Rep::Int32, value); }
  Node* int64(uint64_t value) { return constant(Rep::Int64, static_cast<int64_t>(value)); }
  Node* float64(double value) { return constant(Rep::Float64, std::bit_cast<int64_t>(value)); }
  Node* tagged(uint64_t bits) { return constant(Rep::Tagged, static_cast<int64_t>(bits)); }
  Node* address(uint64_t address, std::string_view name) {
    return add(Op::Reference, Rep::Int64, {}, graph_.add_reference(address, name));
  }

  Node* negation(Node* condition) { return add(Op::Not, {condition}); }
  Node* is(Node* value, TypeSet types) { return add(Op::Is, {value}, types); }
  Node* narrow(Node* value, Type type = {}) { return add(Op::Narrow, Rep::Given, {value}, {}, type); }
  Node* bitcast(Node* value, Rep rep) { return add(Op::Bitcast, rep, {value}); }
  Node* select(Node* condition, Node* then, Node* otherwise) { return add(Op::Select, {then, otherwise, condition}); }
  // Whether `number` is exactly the int32, which it is not if it is -0.
  Node* is_exactly(Node* number, Node* int32);

  Node* load(Node* base, Access access, Type type = {}) {
    return add(load_op(access), rep_of(access.type), {base}, access, type);
  }
  Node* load(Node* base, Node* index, Access access, Type type = {}) {
    return add(load_op(access), rep_of(access.type), {base, index}, access, type);
  }
  void store(Node* base, Access access, Node* value) { add(Op::Store, {base, value}, access); }
  void store(Node* base, Node* index, Access access, Node* value) { add(Op::Store, {base, value, index}, access); }
  void guard(Node* condition, ExitPlan plan) { add_guard(Op::Guard, {condition}, plan); }

  // These end the path.
  void exit(ExitPlan plan);
  void return_value(Node* value);
  void jump(Label& label, std::vector<Node*> values = {});

  // Goes on where the condition is false, and returns the start of the other path. Either may be null.
  Node* branch(Node* condition, double probability);
  void jump_if(Node* condition, Label& label, Inputs values = {}, double probability = 0.5);
  void jump_unless(Node* condition, Label& label, Inputs values = {}, double probability = 0.5) {
    jump_if(negation(condition), label, values, probability);
  }

  // Goes on at the label, which the current path must have left, and returns its values.
  std::vector<Node*> bind(Label& label);
  // Joins the current path, with its value, to a label that takes one.
  Node* join(Label& label, Node* value);
  void join(Label& label);

  // Starts a loop. Its phis take themselves on the back edge until they are told otherwise.
  Node* begin_loop();
  Node* loop_phi(Node* loop, Node* initial, Type type = {});
  void end_loop(Node* loop);

 protected:
  Node* place(Node* node);

 private:
  struct Hash {
    size_t operator()(const Node* node) const;
  };
  struct Same {
    bool operator()(const Node* a, const Node* b) const;
  };

  static Op load_op(Access access) { return access.flags & Access::kImmutable ? Op::LoadImmutable : Op::Load; }
  Node* make(Op op, Rep rep, std::span<Node* const> inputs, Payload payload, Type type);

  Graph& graph_;
  Node* control_ = nullptr;
  std::unordered_set<Node*, Hash, Same> numbered_;
};

}  // namespace shoal::ir
