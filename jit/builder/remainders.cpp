// Remainders and wrapping of numbers that have outgrown int32. Where doubles only hold integers they compute exactly,
// so 64-bit integers give the same results, and much sooner.
#include <cmath>

#include "base/arithmetic.h"
#include "jit/builder/builder.h"

namespace shoal::jit {
namespace {

using ir::Range;

// What sums and products of integers come to, if each step is to be safe. Unknown if the number is anything else.
Range range_if_safe(const Node* number, int depth = 4) {
  if (number->type.range.is_known()) return number->type.range;
  if (depth == 0 || !(number->is(Op::FloatAdd) || number->is(Op::FloatSub) || number->is(Op::FloatMul))) return {};
  const Range left = range_if_safe(number->input(0), depth - 1);
  const Range right = range_if_safe(number->input(1), depth - 1);
  if (!left.is_known() || !right.is_known()) return {};
  const Range exact = number->is(Op::FloatAdd) ? left + right : number->is(Op::FloatSub) ? left - right : left * right;
  return exact.is_known() ? exact & Range::safe_integers() : exact;
}

}  // namespace

bool Builder::may_be_int64(Node* number) const {
  return range_if_safe(number).is_known() && may_guess(ExitReason::Precision) && may_guess(ExitReason::NegativeZero);
}

// Only if may_be_int64.
Node* Builder::to_int64(Node* number, bool minds_negative_zero) {
  if (number->type.range.is_known()) return a_.add(Op::FloatToInt, Rep::Int64, {number});
  Node* left = to_int64(number->input(0), minds_negative_zero);
  Node* right = to_int64(number->input(1), minds_negative_zero);
  Node* result = a_.add(number->is(Op::FloatAdd)   ? Op::Add
                        : number->is(Op::FloatSub) ? Op::Sub
                                                   : Op::Mul,
                        {left, right});
  if (number->is(Op::FloatMul) && minds_negative_zero) guard_sign_of_product(result, left, right);
  constexpr Range kSafe = Range::safe_integers();
  if (result->type.range.is(kSafe)) return result;
  Node* is_safe = a_.add(Op::Below, {a_.add(Op::Sub, {result, a_.int64(kSafe.min)}), a_.int64(kSafe.max - kSafe.min)});
  return a_.add_guard(Op::GuardThat, {result, is_safe}, plan(ExitReason::Precision), {}, kSafe);
}

// A zero must be -0 when `sign` is negative.
void Builder::guard_sign_of_zero(Node* result, Node* sign) {
  Node* zero = a_.constant(result->rep(), 0);
  guard(a_.negation(a_.add(Op::And, {a_.add(Op::Equal, {result, zero}), a_.add(Op::Less, {sign, zero})})),
        ExitReason::NegativeZero);
}

void Builder::guard_sign_of_product(Node* product, Node* left, Node* right) {
  if (left->type.range.min <= 0 && right->type.range.min <= 0 && left != right)
    guard_sign_of_zero(product, a_.add(Op::Or, {left, right}));
}

Node* Builder::integer_remainder(Node* dividend, Node* divisor) {
  Node* is_positive = a_.add(Op::Less, {a_.constant(divisor->rep(), 0), divisor});
  divisor =
      a_.add_guard(Op::GuardThat, {divisor, is_positive}, plan(ExitReason::NotAnInteger), {}, Range{1, INT64_MAX});
  Node* result = a_.add(Op::Mod, {dividend, divisor});
  guard_sign_of_zero(result, dividend);
  return result;
}

Node* Builder::remainder(Node* x, Node* y) {
  if (may_be_int64(x) && may_be_int64(y) && may_guess(ExitReason::NotAnInteger)) {
    Node* dividend = to_int64(x, true);
    return a_.add(Op::IntToFloat, {integer_remainder(dividend, to_int64(y, false))});
  }
  if (y->is_constant() && y->type.range.min > 0 && std::has_single_bit(static_cast<uint64_t>(y->type.range.min))) {
    // Every step is exact for a power of two. A zero takes the dividend's sign.
    Node* whole = a_.add(Op::FloatTrunc, {a_.add(Op::FloatDiv, {x, y})});
    Node* rest = a_.add(Op::FloatSub, {x, a_.add(Op::FloatMul, {whole, y})});
    return a_.select(a_.add(Op::FloatEqual, {rest, a_.float64(0)}), a_.add(Op::FloatMul, {x, a_.float64(0)}), rest);
  }
  const auto in_full = [&] { return call_pure(PURE_HELPER(js_modulo), {x, y}); };
  if (!y->is_constant() || y->type.range.min <= 0) return in_full();
  Node* whole = a_.add(Op::FloatToInt, Rep::Int64, {x});
  const auto of_whole = [&] {
    Node* dividend = a_.narrow(whole, Range{0, INT64_MAX});
    return a_.add(Op::IntToFloat, {a_.add(Op::Mod, {dividend, a_.int64(y->type.range.min)})});
  };
  // As bits, every negative number and NaN is above this.
  Node* fits = a_.add(Op::Below, {a_.bitcast(x, Rep::Int64), a_.bitcast(a_.float64(0x1p63), Rep::Int64)});
  return choose(a_.add(Op::And, {fits, a_.add(Op::FloatEqual, {a_.add(Op::FloatTrunc, {x}), x})}), of_whole, in_full,
                0.9);
}

}  // namespace shoal::jit
