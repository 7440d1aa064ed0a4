// Arithmetic and conversions, in the narrowest representation that the feedback allows.
#include "base/arithmetic.h"
#include "jit/builder/builder.h"
#include "runtime/conversions.h"

namespace shoal::jit {

namespace op = bytecode::op;

namespace {

constexpr TypeSet kNumeric = types::kNumber | types::kOddball;

bool is_bitwise(BinaryOperator op) { return op >= BinaryOperator::BitwiseAnd; }

}  // namespace

// Feedback is pooled over all callers, so what the graph knows of this value comes first.
TypeSet Builder::likely_types(Node* value, TypeSet seen) {
  const TypeSet known = narrowed(value)->type.set & types::kValue;
  if (known.is_empty()) return types::kValue;
  // The interpreter may have had an int32 where the graph has a double.
  if (known == types::kDouble && seen.is(types::kInt32) && may_guess(ExitReason::WrongType)) return seen | known;
  return may_guess() && seen.may_be(known) ? seen & known : known;
}

Node* Builder::to_int32(Node* value) { return a_.add(Op::UnboxInt32, {expect(value, types::kInt32)}); }

Node* Builder::to_double(Node* value, TypeSet seen) {
  if (seen.is(types::kNumber)) return a_.add(Op::UnboxNumber, {expect(value, types::kNumber)});
  value = expect(value, kNumeric);
  const auto of_oddball = [&] {
    Node* one_if_true =
        a_.select(a_.add(Op::Equal, {value, heap_.constant(Value::boolean(true))}), a_.float64(1), a_.float64(0));
    return a_.select(a_.is(value, types::kUndefined), a_.constant(Rep::Float64, boxing::kCanonicalNaN), one_if_true);
  };
  return choose(
      a_.is(value, types::kNumber), [&] { return a_.add(Op::UnboxNumber, {assume_type(value, types::kNumber)}); },
      of_oddball);
}

Node* Builder::wrap_to_int32(Node* value, TypeSet seen) {
  value = narrowed(value);
  const Node* source = value->underlying();
  // This may well fold to integer arithmetic.
  if (source->is(Op::BoxNumber) || source->is(Op::BoxDouble)) {
    Node* number = source->input(0);
    return may_be_int64(number) ? a_.add(Op::Truncate, {to_int64(number, false)}) : a_.add(Op::WrapToInt32, {number});
  }
  if (seen.is(types::kInt32)) return to_int32(value);
  if (value->type.is(types::kBoolean)) return a_.add(Op::ZeroExtend, Rep::Int32, {a_.add(Op::UnboxBool, {value})});
  return a_.add(Op::WrapToInt32, {to_double(value, seen)});
}

Node* Builder::exact_int32(Node* number) {
  Node* integer = a_.add(Op::FloatToInt, Rep::Int32, {number});
  guard(a_.is_exactly(number, integer), ExitReason::NotAnInteger);
  return integer;
}

Node* Builder::box_uint32(Node* bits, bool may_be_large) {
  if (bits->type.range.min >= 0) return box(bits);
  if (may_be_large || !may_guess(ExitReason::Overflow)) {
    return a_.add(Op::BoxNumber, {a_.add(Op::IntToFloat, {a_.add(Op::ZeroExtend, Rep::Int64, {bits})})});
  }
  Node* fits = a_.negation(a_.add(Op::Less, {bits, a_.int32(0)}));
  return box(a_.add_guard(Op::GuardThat, {bits, fits}, plan(ExitReason::Overflow), {}, ir::Range::length()));
}

Node* Builder::int32_arithmetic(BinaryOperator op, Node* left, Node* right) {
  const auto checked = [&](Op operation) { return a_.add_guard(operation, {left, right}, plan(ExitReason::Overflow)); };
  switch (op) {
    case BinaryOperator::Add:
      return checked(Op::CheckedAdd);
    case BinaryOperator::Sub:
      return checked(Op::CheckedSub);
    case BinaryOperator::Mul: {
      Node* product = checked(Op::CheckedMul);
      guard_sign_of_product(product, left, right);
      return product;
    }
    case BinaryOperator::Mod:
      return integer_remainder(left, right);
    default: {
      Node* ratio = a_.add(Op::FloatDiv, {a_.add(Op::IntToFloat, {left}), a_.add(Op::IntToFloat, {right})});
      if (!right->is_constant() || right->integer() <= 0) return exact_int32(ratio);
      Node* quotient = a_.add(Op::WrapToInt32, {a_.add(Op::FloatFloor, {ratio})});
      guard(a_.add(Op::Equal, {a_.add(Op::Mul, {quotient, right}), left}), ExitReason::NotAnInteger);
      return quotient;
    }
  }
}

Node* Builder::bitwise(BinaryOperator op, Node* left, Node* right, TypeSet results) {
  constexpr Op kOps[] = {Op::And, Op::Or, Op::Xor, Op::ShiftLeft, Op::ShiftRight, Op::ShiftRightLogical};
  Node* result = a_.add(kOps[static_cast<size_t>(op) - static_cast<size_t>(BinaryOperator::BitwiseAnd)], {left, right});
  return op == BinaryOperator::ShiftRightLogical ? box_uint32(result, results.may_be(types::kDouble)) : box(result);
}

// As js_pow.
Node* Builder::power(Node* base, Node* exponent) {
  if (exponent->is_constant() && exponent->number() == 2) return a_.add(Op::FloatMul, {base, base});
  return call_pure(PURE_HELPER(js_pow), {base, exponent});
}

// Null if the operands may be more than numbers and oddballs.
Node* Builder::arithmetic(BinaryOperator op, Node* left, Node* right, TypeSite types) {
  const TypeSet left_types = likely_types(left, types.left);
  const TypeSet right_types = likely_types(right, types.right);
  const TypeSet both = left_types | right_types;
  if (op == BinaryOperator::Add && both.is(types::kString) && may_guess(ExitReason::Overflow))
    return concatenate(left, right);
  if (!both.is(kNumeric)) return nullptr;
  if (is_bitwise(op)) {
    Node* first = wrap_to_int32(left, left_types);
    return bitwise(op, first, wrap_to_int32(right, right_types), types.result);
  }

  const bool stays_int32 = !types.result.may_be(types::kDouble) ||
                           (op <= BinaryOperator::Sub && types.left.may_be(types::kDouble)) ||
                           (op <= BinaryOperator::Sub && types.right.may_be(types::kDouble));
  const bool may_try =
      may_guess(ExitReason::Overflow) && may_guess(ExitReason::NegativeZero) && may_guess(ExitReason::NotAnInteger);
  if (both.is(types::kInt32) && stays_int32 && may_try && op != BinaryOperator::Exp) {
    Node* first = to_int32(left);
    return box(int32_arithmetic(op, first, to_int32(right)));
  }

  const auto unbox = [&](Node* value, TypeSet seen) {
    const bool is_raw = value->underlying()->is(Op::BoxNumber);
    return seen.is(types::kInt32) && !is_raw ? a_.add(Op::IntToFloat, {to_int32(value)}) : to_double(value, seen);
  };
  Node* x = unbox(left, left_types);
  Node* y = unbox(right, right_types);
  constexpr Op kOps[] = {Op::FloatAdd, Op::FloatSub, Op::FloatMul, Op::FloatDiv};
  Node* result = op == BinaryOperator::Mod   ? remainder(x, y)
                 : op == BinaryOperator::Exp ? power(x, y)
                                             : a_.add(kOps[static_cast<size_t>(op)], {x, y});
  // Sites further on have seen int32s from here if the interpreter made any.
  return a_.add(types.result == types::kDouble && !result->type.range.is_known() ? Op::BoxDouble : Op::BoxNumber,
                {result});
}

void Builder::visit_binary(BinaryOperator op, Node* left, Node* right, TypeSite types) {
  if (exit_if_unreached(!types.left.is_empty())) return;
  Node* result = arithmetic(op, left, right, types);
  acc() = result ? result
                 : call_helper(HELPER(helpers::binary), {a_.int32(static_cast<int32_t>(op)), left, right},
                               types::kNumber | types::kString | types::kBigInt);
}

#define VISIT_BINARY(Name)                                                                                       \
  void Builder::visit(const op::Name& op) {                                                                      \
    visit_binary(BinaryOperator::Name, reg(op.left), acc(), site<TypeSite>(op.types));                           \
  }                                                                                                              \
  void Builder::visit(const op::Name##Smi& op) {                                                                 \
    visit_binary(BinaryOperator::Name, acc(), heap_.constant(Value::int32(op.right)), site<TypeSite>(op.types)); \
  }
VISIT_BINARY(Add)
VISIT_BINARY(Sub)
VISIT_BINARY(Mul)
VISIT_BINARY(Div)
VISIT_BINARY(Mod)
VISIT_BINARY(Exp)
VISIT_BINARY(BitwiseAnd)
VISIT_BINARY(BitwiseOr)
VISIT_BINARY(BitwiseXor)
VISIT_BINARY(ShiftLeft)
VISIT_BINARY(ShiftRight)
VISIT_BINARY(ShiftRightLogical)
#undef VISIT_BINARY

// On numbers, each unary operator is a binary one with a constant.
void Builder::visit_unary(UnaryOperator op, BinaryOperator equivalent, int32_t constant, TypeSite types) {
  if (exit_if_unreached(!types.left.is_empty())) return;
  Node* result = arithmetic(equivalent, acc(), heap_.constant(Value::int32(constant)), types);
  acc() = result ? result
                 : call_helper(HELPER(helpers::unary), {a_.int32(static_cast<int32_t>(op)), acc()},
                               types::kNumber | types::kBigInt);
}

void Builder::visit(const op::Inc& op) {
  visit_unary(UnaryOperator::Inc, BinaryOperator::Add, 1, site<TypeSite>(op.types));
}
void Builder::visit(const op::Dec& op) {
  visit_unary(UnaryOperator::Dec, BinaryOperator::Sub, 1, site<TypeSite>(op.types));
}
void Builder::visit(const op::Negate& op) {
  visit_unary(UnaryOperator::Negate, BinaryOperator::Mul, -1, site<TypeSite>(op.types));
}
void Builder::visit(const op::BitwiseNot& op) {
  visit_unary(UnaryOperator::BitwiseNot, BinaryOperator::BitwiseXor, -1, site<TypeSite>(op.types));
}

void Builder::convert(TypeSite types, TypeSet unchanged, Helper helper, TypeSet result) {
  const TypeSet seen = likely_types(acc(), types.left);
  if (!seen.is(unchanged)) {
    acc() = call_helper(helper, {acc()}, result);
  } else if (!narrowed(acc())->type.is(unchanged)) {
    acc() = expect(acc(), seen.is(types::kInt32) ? seen : unchanged);
  }
}

void Builder::visit(const op::ToNumber& op) {
  convert(site<TypeSite>(op.types), types::kNumber, HELPER(helpers::number_value), types::kNumber);
}
void Builder::visit(const op::ToNumeric& op) {
  convert(site<TypeSite>(op.types), types::kNumber, HELPER(to_numeric), types::kNumber | types::kBigInt);
}
void Builder::visit(const op::ToString& op) {
  convert(site<TypeSite>(op.types), types::kString, HELPER(to_string_slow), types::kString);
}
void Builder::visit(const op::ToPropertyKey& op) {
  convert(site<TypeSite>(op.types), types::kValue - types::kObject, HELPER(helpers::key_value),
          types::kValue - types::kObject);
}

void Builder::visit(const op::TypeOf& /*op*/) { acc() = call_leaf(HELPER(type_of), {acc()}, types::kString); }

void Builder::visit(const op::ConvertThis& op) {
  Node*& receiver = reg(op.receiver);
  const TypeSet seen = likely_types(receiver, site<TypeSite>(op.types).left);
  if (seen.is(types::kObject)) {
    receiver = expect(receiver, types::kObject);
  } else if (seen.is(types::kObject | types::kNullish)) {
    Node* value = expect(receiver, types::kObject | types::kNullish);
    receiver = choose(
        a_.is(value, types::kNullish), [&] { return heap_.constant(function_->realm->global_object()); },
        [&] { return assume_type(value, types::kObject); });
  } else {
    receiver = a_.narrow(call_repeatable(HELPER(helpers::sloppy_receiver), {receiver}), types::kObject);
  }
}

}  // namespace shoal::jit
