// Guards that their inputs' types show cannot fail.
//
//   GuardType[number](BoxInt32(x))  =>  BoxInt32(x)
#include "ir/fold/fold.h"
#include "ir/typer.h"

namespace shoal::ir {
namespace {

Node* fold_checked(Assembler& a, Node* guard) {
  Node* left = guard->input(0);
  Node* right = guard->input(1);
  if (exact_range(guard).is(Range::int32())) return a.add(unchecked(guard->op()), {left, right}, kNeverWraps);
  if (!guard->is(Op::CheckedSub) && left->is_constant() && !right->is_constant()) {
    return a.add_guard(guard->op(), {right, left}, ExitPlan::of(guard));
  }
  return nullptr;
}

// A number is as good in one encoding as in the other, so test the double and never box it.
Node* guard_int32(Assembler& a, Node* guard, Node* number) {
  Node* integer = a.add(Op::FloatToInt, Rep::Int32, {number});
  a.guard(a.is_exactly(number, integer), ExitPlan::of(guard));
  return a.add(Op::BoxInt32, {integer});
}

}  // namespace

Node* fold_guards(Assembler& a, Node* guard) {
  Node* value = guard->input(0);
  switch (guard->op()) {
    case Op::Guard: {
      const bool is_negated = value->is(Op::Not);
      const Node* test = is_negated ? value->input(0) : value;
      if (!test->is(Op::Is)) return value->is_constant(1) ? value : nullptr;
      a.add_guard(Op::GuardType, {test->input(0)}, ExitPlan::of(guard),
                  is_negated ? types::kAny - test->types() : test->types());
      return a.boolean(true);
    }
    case Op::GuardThat:
      if (!guard->input(1)->is_constant(1)) return nullptr;
      return (value->type & guard->type) == value->type ? value : a.narrow(value, guard->type);
    case Op::GuardType: {
      if (value->type.is(guard->types())) return value;
      const Node* box = value->underlying();
      const bool is_unboxed = box->is(Op::BoxNumber) || box->is(Op::BoxDouble);
      return is_unboxed && (guard->types() & types::kNumber) == types::kInt32 ? guard_int32(a, guard, box->input(0))
                                                                              : nullptr;
    }
    case Op::GuardShape: {
      const bool has_it =
          value->type.is(types::kObject) && std::ranges::count(a.graph().shapes_of(guard), value->type.shape) != 0;
      return has_it ? value : nullptr;
    }
    case Op::GuardBounds: {
      // A length that is not constant may owe its range to a guard, which the access would then no longer depend on.
      const Node* length = guard->input(1);
      return length->is_constant() && value->type.range.is({0, length->integer() - 1}) ? value : nullptr;
    }
    case Op::CheckedAdd:
    case Op::CheckedSub:
    case Op::CheckedMul:
      return fold_checked(a, guard);
    default:
      return nullptr;
  }
}

}  // namespace shoal::ir
