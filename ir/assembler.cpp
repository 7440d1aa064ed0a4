#include "ir/assembler.h"

#include <cmath>

#include "ir/fold/fold.h"
#include "ir/typer.h"

namespace shoal::ir {

size_t Assembler::Hash::operator()(const Node* node) const {
  constexpr uint64_t kMultiplier = 0x9e37'79b9'7f4a'7c15;
  uint64_t hash = (node->payload() * kMultiplier) ^ static_cast<uint64_t>(node->op());
  for (const Node* input : node->inputs())
    hash = (std::rotl(hash, 5) ^ static_cast<uint64_t>(input->id())) * kMultiplier;
  return hash ^ (hash >> 32);
}

bool Assembler::Same::operator()(const Node* a, const Node* b) const {
  return a->op() == b->op() && a->rep() == b->rep() && a->payload() == b->payload() &&
         std::ranges::equal(a->inputs(), b->inputs());
}

Node* Assembler::make(Op op, Rep rep, std::span<Node* const> inputs, Payload payload, Type type) {
  const Rep declared = info_of(op).result;
  Node* node = graph_.make(op,
                           declared == Rep::Same    ? inputs[0]->rep()
                           : declared == Rep::Given ? rep
                                                    : declared,
                           inputs, payload);
  node->type = node->type & type;
  node->origin = origin;
  return node;
}

Node* Assembler::place(Node* node) {
  const Placement placement = node->placement();
  if (placement != Placement::Floating) {
    if (!control_) return node;
    node->set_control(control_);
  }
  Node* better = improve(node);
  if (better != node) return better;
  if (placement == Placement::Chained) control_ = node;
  return node;
}

Node* Assembler::add_list(Op op, Rep rep, std::span<Node* const> inputs, Payload payload, Type type) {
  return place(make(op, rep, inputs, payload, type));
}

Node* Assembler::add_guard(Op op, Inputs inputs, ExitPlan plan, Payload payload, Type type) {
  std::vector<Node*> all(inputs);
  all.push_back(plan.state);
  Node* guard = make(op, Rep::Given, all, payload, type);
  guard->reason = plan.reason;
  guard->hoisting = plan.hoisting;
  return place(guard);
}

Node* Assembler::improve(Node* node) {
  if (Node* folded = fold(*this, node)) return folded;
  node->type = node->type & infer_type(graph_, node);
  if (node->placement() != Placement::Floating) return node;
  Node* equal = (*numbered_.insert(node).first)->current();
  // Their types come from the same inputs, so both hold.
  equal->type = equal->type & node->type;
  return equal;
}

Node* Assembler::constant(Rep rep, int64_t bits) {
  return add(Op::Constant, rep, {}, rep == Rep::Int32 ? static_cast<int32_t>(bits) : bits);
}

Node* Assembler::is_exactly(Node* number, Node* int32) {
  if (number->type.range.is(Range::int32())) return boolean(true);
  return add(Op::Equal, {bitcast(add(Op::IntToFloat, {int32}), Rep::Int64), bitcast(number, Rep::Int64)});
}

void Assembler::exit(ExitPlan plan) {
  if (control_) graph_.keep(add_guard(Op::Exit, {}, plan));
  control_ = nullptr;
}

void Assembler::return_value(Node* value) {
  if (control_) graph_.keep(add(Op::Return, {value}));
  control_ = nullptr;
}

void Assembler::jump(Label& label, std::vector<Node*> values) {
  if (control_) label.paths_.push_back({control_, std::move(values)});
  control_ = nullptr;
}

Node* Assembler::branch(Node* condition, double probability) {
  if (!control_) return nullptr;
  if (condition->is_constant()) return condition->integer() ? std::exchange(control_, nullptr) : nullptr;
  const bool is_negated = condition->is(Op::Not);
  // Six digits are enough, and keep the text short.
  const double rounded = std::round((is_negated ? 1 - probability : probability) * 1e6) / 1e6;
  control_ = add(Op::Branch, {is_negated ? condition->input(0) : condition}, rounded);
  Node* taken = add(is_negated ? Op::IfFalse : Op::IfTrue, {});
  control_ = add(is_negated ? Op::IfTrue : Op::IfFalse, {});
  return taken;
}

void Assembler::jump_if(Node* condition, Label& label, Inputs values, double probability) {
  if (Node* taken = branch(condition, probability)) label.paths_.push_back({taken, values});
}

std::vector<Node*> Assembler::bind(Label& label) {
  SHOAL_CHECK(!control_);
  std::vector<Label::Path> paths = std::move(label.paths_);
  if (paths.empty()) return {};
  control_ = paths[0].control;
  if (paths.size() == 1) return std::move(paths[0].values);

  std::vector<Node*> inputs;
  for (const Label::Path& path : paths) inputs.push_back(path.control);
  control_ = make(Op::Merge, Rep::None, inputs, {}, {});
  std::vector<Node*> values;
  for (size_t i = 0; i < paths[0].values.size(); ++i) {
    std::ranges::transform(paths, inputs.begin(), [i](const Label::Path& path) { return path.values[i]; });
    values.push_back(add_list(Op::Phi, Rep::Given, inputs));
  }
  return values;
}

Node* Assembler::join(Label& label, Node* value) {
  jump(label, {value});
  const std::vector<Node*> values = bind(label);
  return values.empty() ? value : values[0];
}

void Assembler::join(Label& label) {
  jump(label);
  bind(label);
}

Node* Assembler::begin_loop() {
  Node* loop = make(Op::Loop, Rep::None, Inputs{control_, nullptr}, {}, {});
  if (control_) control_ = loop;
  return loop;
}

Node* Assembler::loop_phi(Node* loop, Node* initial, Type type) {
  Node* phi = make(Op::Phi, Rep::Given, Inputs{initial, initial}, {}, type);
  phi->set_input(1, phi);
  phi->set_control(loop);
  return phi;
}

void Assembler::end_loop(Node* loop) {
  if (control_) {
    loop->set_input(1, control_);
    graph_.keep(loop);
  } else {
    // A path that never runs, for `simplify` to remove along with the loop.
    loop->set_input(1, make(Op::Dead, Rep::None, {}, {}, {}));
  }
  control_ = nullptr;
}

}  // namespace shoal::ir
