// Doubles that are known to be integers go back to integer arithmetic.
//
//   WrapToInt32(FloatAdd(IntToFloat(a), IntToFloat(b)))  =>  Add(a, b)
#include <cmath>

#include "ir/fold/fold.h"

namespace shoal::ir {
namespace {

bool is_int32(const Node* number) { return number->type.range.is(Range::int32()); }

// Whether the double is an exact integer, but for the sign of a zero.
bool is_exact(const Node* number) {
  if (number->type.range.is_known()) return true;
  if (!number->is(Op::FloatMul)) return false;
  return (number->input(0)->type.range * number->input(1)->type.range).is(Range::safe_integers());
}

// Wrapping distributes over a sum or a product only if the double did not round it.
Node* fold_wrap(Assembler& a, Node* number) {
  const auto wrap = [&](uint32_t input) { return a.add(Op::WrapToInt32, {number->input(input)}); };

  switch (number->op()) {
    case Op::IntToFloat: {
      Node* integer = number->input(0);
      return integer->rep() == Rep::Int32 ? integer : a.add(Op::Truncate, {integer});
    }
    case Op::FloatAdd:
      return a.add(Op::Add, {wrap(0), wrap(1)});
    case Op::FloatSub:
      return a.add(Op::Sub, {wrap(0), wrap(1)});
    case Op::FloatMul:
      return a.add(Op::Mul, {wrap(0), wrap(1)});
    default:
      return a.add(Op::Truncate, {a.add(Op::FloatToInt, Rep::Int64, {number})});
  }
}

Node* fold_comparison(Assembler& a, Node* node) {
  const auto is_converted = [](const Node* number) {
    return (number->is(Op::IntToFloat) || number->is_constant()) && number->type.range.is_known();
  };
  const bool are_int32 = std::ranges::all_of(node->inputs(), is_int32);
  if (!are_int32 && !std::ranges::all_of(node->inputs(), is_converted)) return nullptr;
  Node* left = a.add(Op::FloatToInt, are_int32 ? Rep::Int32 : Rep::Int64, {node->input(0)});
  Node* right = a.add(Op::FloatToInt, left->rep(), {node->input(1)});
  if (node->is(Op::FloatLessOrEqual)) return a.negation(a.add(Op::Less, {right, left}));
  return a.add(node->is(Op::FloatEqual) ? Op::Equal : Op::Less, {left, right});
}

}  // namespace

Node* fold_floats(Assembler& a, Node* node) {
  Node* input = node->input(0);
  switch (node->op()) {
    case Op::WrapToInt32:
      return is_exact(input) ? fold_wrap(a, input) : fold_division(a, node);
    case Op::FloatToInt:
      if (node->rep() == Rep::Int32) return is_int32(input) ? fold_wrap(a, input) : nullptr;
      if (!input->is(Op::IntToFloat) || !input->type.range.is_known()) return nullptr;
      return input->input(0)->rep() == Rep::Int32 ? a.add(Op::SignExtend, {input->input(0)}) : input->input(0);
    case Op::FloatEqual:
    case Op::FloatLess:
    case Op::FloatLessOrEqual:
      return fold_comparison(a, node);
    case Op::FloatFloor:
    case Op::FloatTrunc:
      return input->type.range.is_known() ? input : fold_division(a, node);
    case Op::FloatCeil:
    case Op::FloatNearest:
    case Op::CanonicalNaN:
      return input->type.range.is_known() ? input : nullptr;
    // Adding 0 is not an identity, since it turns -0 into 0.
    case Op::FloatMul:
      return node->input(1)->is_constant() && node->input(1)->number() == 1 ? input : nullptr;
    case Op::FloatDiv: {
      // Only a power of two has an exact reciprocal.
      const Node* divisor = node->input(1);
      if (!divisor->is_constant() || !std::isnormal(divisor->number()) || (divisor->payload() << 12) != 0)
        return nullptr;
      return a.add(Op::FloatMul, {input, a.float64(1 / divisor->number())});
    }
    default:
      return nullptr;
  }
}

}  // namespace shoal::ir
