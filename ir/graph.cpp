#include "ir/graph.h"

namespace shoal::ir {

std::string_view name_of(Rep rep) {
  constexpr std::string_view kNames[] = {"none",   "bool",  "int32", "int64", "float64",
                                         "tagged", "state", "same",  "given"};
  return kNames[static_cast<size_t>(rep)];
}

Graph::Graph() : start_(make(Op::Start, Rep::None, {})), end_(make(Op::End, Rep::None, {})) {
  for (const char* name : {"none", "shape", "engine", "items", "int32s", "values"}) alias_class(name);
}

void Graph::keep(Node* node) {
  std::span<Node*>& kept = end_->inputs_;
  if (kept.size() == end_capacity_) {
    end_capacity_ = 2 * end_capacity_ + 4;
    const std::span<Node*> larger = arena_.make_array<Node*>(end_capacity_);
    std::ranges::copy(kept, larger.begin());
    kept = larger.first(kept.size());
  }
  kept = {kept.data(), kept.size() + 1};
  kept.back() = node;
}

Node* Graph::make(Op op, Rep rep, std::span<Node* const> inputs, Payload payload) {
  Node* node = arena_.make<Node>();
  node->op_ = op;
  node->rep_ = rep;
  node->id_ = static_cast<NodeId>(id_bound_++);
  node->payload_ = payload.bits;
  node->inputs_ = arena_.copy<Node*>(inputs);
  if (rep == Rep::Int32) node->type = Range::int32();
  return node;
}

Node* Graph::clone(const Node* node) {
  Node* copy = arena_.make<Node>(*node);
  copy->id_ = static_cast<NodeId>(id_bound_++);
  copy->inputs_ = arena_.copy<Node*>(node->inputs_);
  return copy;
}

std::vector<Node*> Graph::nodes_reached_from(std::vector<Node*> roots) const {
  struct Visit {
    Node* node;
    uint32_t next_edge;  // 0 is the control edge.
  };
  std::vector<Node*> order;
  std::vector<Visit> stack;
  NodeMap<bool> seen(*this);
  const auto enter = [&](Node* node) {
    if (node && !std::exchange(seen[node], true)) stack.push_back({node, 0});
  };
  while (!roots.empty()) {
    enter(roots.back());
    roots.pop_back();
    while (!stack.empty()) {
      Node* node = stack.back().node;
      const uint32_t edge = stack.back().next_edge++;
      if (edge == 0) {
        enter(node->control());
      } else if (edge > node->input_count()) {
        order.push_back(node);
        stack.pop_back();
      } else if (edge == 2 && (node->is(Op::Loop) || (node->is(Op::Phi) && node->control()->is(Op::Loop)))) {
        roots.push_back(node->input(1));
      } else {
        enter(node->input(edge - 1));
      }
    }
  }
  return order;
}

Payload Graph::add_reference(uint64_t address, std::string_view name) {
  const auto [entry, is_new] = reference_indices_.try_emplace(address, references_.size());
  if (is_new) references_.push_back({std::string(name), address});
  return entry->second;
}

Payload Graph::add_shapes(std::vector<ShapeId> shapes) {
  std::ranges::sort(shapes);
  const auto [entry, is_new] = shape_list_indices_.try_emplace(shapes, shape_lists_.size());
  if (is_new) shape_lists_.push_back(std::move(shapes));
  return entry->second;
}

Payload Graph::add_layout(Layout layout) {
  // Equal Virtuals must have equal payloads, for value numbering to let guards share their states.
  const size_t recent = std::min<size_t>(layouts_.size(), 64);
  const auto found = std::find(layouts_.rbegin(), layouts_.rbegin() + recent, layout);
  if (found != layouts_.rbegin() + recent) return layouts_.rend() - found - 1;
  layouts_.push_back(std::move(layout));
  return layouts_.size() - 1;
}

Payload Graph::add_frame(Frame frame) {
  frames_.push_back(std::move(frame));
  return frames_.size() - 1;
}

AliasClass Graph::alias_class(std::string_view name) {
  if (const auto found = alias_classes_.find(name); found != alias_classes_.end()) return found->second;
  SHOAL_CHECK(alias_names_.size() <= UINT16_MAX);
  const auto alias = static_cast<AliasClass>(alias_names_.size());
  alias_names_.emplace_back(name);
  alias_classes_.emplace(name, alias);
  return alias;
}

bool Graph::are_stable(std::span<const ShapeId> shapes) const {
  return std::ranges::all_of(shapes, [this](ShapeId shape) { return is_stable(shape); });
}

}  // namespace shoal::ir
