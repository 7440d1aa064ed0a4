// The builder's phis all hold boxed values. One that only ever gets numbers or booleans can hold them raw, and its
// boxes then meet the unboxing of its users, and fold away.
//
//   v1 = Phi #0, v4                     v5 = Phi 0, v3
//   v2 = UnboxInt32 v1          =>      v3 = CheckedAdd v5, 1
//   v3 = CheckedAdd v2, 1
//   v4 = BoxInt32 v3
//
// Phis that feed each other are typed optimistically: each starts empty and grows. Where a loop computes and expects
// numbers but starts from a value of unknown type, a guard in front of the loop settles that.
#include "ir/control_flow.h"
#include "ir/passes/passes.h"

namespace shoal::ir {
namespace {

class PhiUnboxer {
 public:
  explicit PhiUnboxer(Graph& graph) : a_(graph), nodes_(graph.live_nodes()), types_(graph) {
    std::ranges::copy_if(nodes_, std::back_inserter(phis_), is_boxed_phi);
  }

  void run() {
    do {
      infer_types();
    } while (guard_loop_entries());

    std::vector<std::pair<Node*, Node*>> unboxed;
    for (Node* phi : phis_) {
      phi->type = phi->type & types_[phi];
      const bool can_be_raw = phi->type.is(types::kNumber) || phi->type.is(types::kBoolean);
      if (can_be_raw && a_.graph().pass.may_rewrite(phi, "unbox")) unboxed.emplace_back(phi, nullptr);
    }
    for (auto& [phi, box] : unboxed) box = make_raw_phi(phi);
    for (const auto& [phi, box] : unboxed) phi->replace_with(box);
  }

 private:
  static bool is_boxed_phi(const Node* node) { return node->is(Op::Phi) && node->rep() == Rep::Tagged; }

  Type type_of(Node* node) {
    return is_boxed_phi(node->underlying()) ? node->type & types_[node->underlying()] : node->type;
  }

  void infer_types() {
    for (const Node* phi : phis_) types_[phi] = types::kNone;
    for (bool changed = true; changed;) {
      changed = false;
      for (const Node* phi : phis_) {
        Type type = types_[phi];
        for (Node* input : phi->inputs()) type = type | type_of(input);
        changed |= std::exchange(types_[phi], type) != type;
      }
    }
  }

  // Returns whether it added a guard.
  bool guard_loop_entries() {
    bool added = false;
    for (const Node* guard : nodes_) {
      if (!guard->is(Op::GuardType) || guard->hoisting == Hoisting::Forbidden || !guard->types().is(types::kNumber))
        continue;
      Node* phi = guard->input(0)->underlying();
      if (!is_boxed_phi(phi) || !phi->control()->is(Op::Loop)) continue;
      Node* entry = phi->control()->input(0);
      const Type initial = type_of(phi->input(0));
      const TypeSet wanted = type_of(phi->input(1)).is(types::kInt32) ? guard->types() : types::kNumber;
      if (!entry->is(Op::LoopEntry) || initial.is(types::kNumber) || !initial.set.may_be(wanted) ||
          !type_of(phi->input(1)).is(types::kNumber)) {
        continue;
      }
      if (!a_.graph().pass.may_rewrite(guard, "guard the loop's entry for")) continue;
      a_.set_control(entry->control());
      a_.origin = guard->origin;
      phi->set_input(
          0, a_.add_guard(Op::GuardType, {phi->input(0)}, {entry->state(), guard->reason, Hoisting::Done}, wanted));
      entry->set_control(a_.control());
      added = true;
    }
    return added;
  }

  // Returns its box.
  Node* make_raw_phi(const Node* phi) {
    const Type& type = phi->type;
    const Op unbox = type.is(types::kInt32)    ? Op::UnboxInt32
                     : type.is(types::kNumber) ? Op::UnboxNumber
                                               : Op::UnboxBool;
    const Op box = unbox == Op::UnboxInt32   ? Op::BoxInt32
                   : unbox == Op::UnboxBool  ? Op::BoxBool
                   : type.is(types::kDouble) ? Op::BoxDouble
                                             : Op::BoxNumber;
    a_.origin = phi->origin;
    std::vector<Node*> inputs;
    for (Node* input : phi->inputs()) inputs.push_back(a_.add(unbox, {input}));
    Node* raw = a_.graph().make(Op::Phi, inputs[0]->rep(), inputs);
    raw->set_control(phi->control());
    raw->origin = phi->origin;
    return a_.add(box, {raw});
  }

  Assembler a_;
  const std::vector<Node*> nodes_;
  std::vector<Node*> phis_;
  NodeMap<Type> types_;
};

}  // namespace

void unbox_phis(Graph& graph) { PhiUnboxer(graph).run(); }

}  // namespace shoal::ir
