// Identities of integer and boolean arithmetic, and comparisons that ranges decide.
#include "ir/fold/fold.h"

namespace shoal::ir {
namespace {

bool commutes(Op op) {
  return op == Op::Add || op == Op::Mul || op == Op::And || op == Op::Or || op == Op::Xor || op == Op::Equal;
}

Node* fold_logic(Assembler& a, Node* node, Node* left, Node* right) {
  if (!right->is_constant()) return nullptr;
  const bool constant = right->integer() != 0;
  switch (node->op()) {
    case Op::And:
      return constant ? left : right;
    case Op::Or:
      return constant ? right : left;
    case Op::Xor:
      return constant ? a.negation(left) : left;
    case Op::Equal:
      return constant ? left : a.negation(left);
    default:
      return nullptr;
  }
}

Node* fold_binary(Assembler& a, Node* node, Node* left, Node* right) {
  if (commutes(node->op()) && left->is_constant() && !right->is_constant())
    return a.add(node->op(), {right, left}, node->payload());
  if (left->rep() == Rep::Bool) return fold_logic(a, node, left, right);
  const Range x = left->type.range;
  const Range y = right->type.range;
  const bool are_same = left->underlying() == right->underlying();
  if (are_same && (node->is(Op::Or) || node->is(Op::And))) return left;
  switch (node->op()) {
    case Op::Add:
    case Op::Sub:
    case Op::Or:
    case Op::Xor:
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::ShiftRightLogical:
      return right->is_constant(0) ? left : nullptr;
    case Op::Mul:
      return right->is_constant(1) ? left : right->is_constant(0) ? right : nullptr;
    case Op::Div:
      return right->is_constant(1) ? left : nullptr;
    case Op::Mod:
      // The remainder has the sign of the dividend, so a mask only does for one that is not negative.
      if (x.min >= 0 && right->is_constant() && y.min > 0 && std::has_single_bit(right->payload())) {
        return a.add(Op::And, {left, a.constant(node->rep(), y.min - 1)});
      }
      return nullptr;
    case Op::And:
      if (right->is_constant(-1)) return left;
      return right->is_constant() && y.min >= 0 && std::has_single_bit(right->payload() + 1) && x.is({0, y.min})
                 ? left
                 : nullptr;
    case Op::Equal:
      if (are_same) return a.boolean(true);
      return left->rep() != Rep::Float64 && (x & y).is_empty() ? a.boolean(false) : nullptr;
    case Op::Below:
      if (x.min < 0 || y.min < 0) return nullptr;
      [[fallthrough]];
    case Op::Less:
      if (x.max < y.min) return a.boolean(true);
      return x.min >= y.max || are_same ? a.boolean(false) : nullptr;
    default:
      return nullptr;
  }
}

}  // namespace

Node* fold_integers(Assembler& a, Node* node) {
  Node* input = node->input(0);
  switch (node->op()) {
    case Op::Not:
      return input->is(Op::Not) ? input->input(0) : nullptr;
    case Op::Select:
      if (node->input(2)->is_constant()) return node->input(node->input(2)->integer() ? 0 : 1);
      return input == node->input(1) ? input : nullptr;
    case Op::Truncate: {
      const bool widens = input->is(Op::SignExtend) || input->is(Op::ZeroExtend);
      return widens && input->input(0)->rep() == Rep::Int32 ? input->input(0) : nullptr;
    }
    case Op::Bitcast:
      if (input->rep() == node->rep()) return input;
      return input->is(Op::Bitcast) && node->rep() != Rep::Tagged ? a.bitcast(input->input(0), node->rep()) : nullptr;
    default:
      if (node->input_count() != 2 || node->joins_paths() || node->is(Op::Phi)) return nullptr;
      return fold_binary(a, node, input, node->input(1));
  }
}

}  // namespace shoal::ir
