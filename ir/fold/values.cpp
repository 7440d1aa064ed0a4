// Boxes that are opened again, type tests that types decide, and phis with one value.
//
//   UnboxInt32(BoxInt32(x))  =>  x
#include "ir/fold/fold.h"

namespace shoal::ir {
namespace {

Node* fold_phi(Node* phi) {
  Node* only = nullptr;
  for (Node* input : phi->inputs()) {
    if (input == only || (input->underlying() == phi && phi->control()->is(Op::Loop))) continue;
    if (only) return nullptr;
    only = input;
  }
  return only;
}

Node* fold_identity(Assembler& a, Node* left, Node* right) {
  if (!left->type.may_be(right->type.set) && !right->type.set.is_empty()) return a.boolean(false);
  if (right->is_constant()) {
    for (const TypeSet single : {types::kUndefined, types::kNull, types::kHole}) {
      if (right->type.is(single)) return a.is(left, single);
    }
  }
  if (left->type.is(types::kInt32) && right->type.is(types::kInt32)) {
    return a.add(Op::Equal, {a.add(Op::UnboxInt32, {left}), a.add(Op::UnboxInt32, {right})});
  }
  if (left->type.is(types::kBoolean) && right->type.is(types::kBoolean)) {
    return a.add(Op::Equal, {a.add(Op::UnboxBool, {left}), a.add(Op::UnboxBool, {right})});
  }
  const auto is_distinct = [](const Node* node) { return node->is(Op::Reference) || node->is(Op::New); };
  const Node* x = left->underlying();
  const Node* y = right->underlying();
  return x != y && is_distinct(x) && is_distinct(y) ? a.boolean(false) : nullptr;
}

Node* fold_immutable_load(Assembler& a, const Node* load) {
  const Graph& graph = a.graph();
  const Node* cell = load->base()->underlying();
  if (!cell->is(Op::New) || load->index()) return nullptr;
  if (load->access().offset == kKindOffset) return a.int32(graph.layout_of(cell).kind);
  const std::vector<Access>& fields = graph.layout_of(cell).fields;
  const auto field = std::ranges::find(fields, load->access());
  return field == fields.end() ? nullptr : cell->input(field - fields.begin());
}

}  // namespace

Node* fold_values(Assembler& a, Node* node) {
  Node* input = node->input(0);
  Node* source = node->joins_paths() ? input : input->underlying();
  switch (node->op()) {
    case Op::Phi:
      return fold_phi(node);
    case Op::Is:
      if (input->type.is(node->types())) return a.boolean(true);
      if (!input->type.may_be(node->types())) return a.boolean(false);
      return nullptr;
    case Op::HasShape:
      if (!input->type.shape || !input->type.is(types::kObject)) return nullptr;
      return a.boolean(std::ranges::count(a.graph().shapes_of(node), input->type.shape) != 0);
    case Op::Equal:
      return input->rep() == Rep::Tagged ? fold_identity(a, input, node->input(1)) : nullptr;
    case Op::LoadImmutable:
      return fold_immutable_load(a, node);

    case Op::UnboxInt32:
      if (source->is(Op::BoxNumber)) return a.add(Op::FloatToInt, Rep::Int32, {source->input(0)});
      return source->is(Op::BoxInt32) ? source->input(0) : nullptr;
    case Op::UnboxBool:
      return source->is(Op::BoxBool) ? source->input(0) : nullptr;
    case Op::UnboxNumber:
      if (source->is(Op::BoxDouble) || source->is(Op::BoxNumber)) return source->input(0);
      return input->type.is(types::kInt32) ? a.add(Op::IntToFloat, {a.add(Op::UnboxInt32, {input})}) : nullptr;
    case Op::BoxNumber:
      return input->type.range.is(Range::int32()) ? a.add(Op::BoxInt32, {a.add(Op::WrapToInt32, {input})}) : nullptr;
    default:
      return nullptr;
  }
}

}  // namespace shoal::ir
