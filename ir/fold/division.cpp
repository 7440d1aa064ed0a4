// An int32 that is divided by a constant and then rounded needs neither doubles nor a division.
//
//   FloatFloor(FloatDiv(IntToFloat(a), 10))  =>  IntToFloat(a * 0xcccccccd >> 35), if a >= 0
#include <cmath>

#include "ir/fold/fold.h"

namespace shoal::ir {
namespace {

// Granlund and Montgomery, 1994. The complement of a negative number is not negative, and its quotient's complement
// is rounded down.
Node* floor_quotient(Assembler& a, Node* dividend, uint32_t divisor) {
  if (std::has_single_bit(divisor)) return a.add(Op::ShiftRight, {dividend, a.int32(std::countr_zero(divisor))});
  Node* sign = dividend->type.range.min >= 0 ? a.int32(0) : a.add(Op::ShiftRight, {dividend, a.int32(31)});
  const int shift = 31 + std::bit_width(divisor);
  Node* size = a.add(Op::ZeroExtend, Rep::Int64, {a.add(Op::Xor, {dividend, sign})});
  Node* product = a.add(Op::Mul, {size, a.int64((uint64_t{1} << shift) / divisor + 1)});
  Node* quotient =
      a.add(Op::Xor, {a.add(Op::Truncate, {a.add(Op::ShiftRightLogical, {product, a.int64(shift)})}), sign});
  const auto bound = [&](int64_t value) { return value < 0 ? ~(~value / divisor) : value / divisor; };
  quotient->type = quotient->type & Range{bound(dividend->type.range.min), bound(dividend->type.range.max)};
  return quotient;
}

}  // namespace

Node* fold_division(Assembler& a, Node* node) {
  const Node* ratio = node->input(0);
  if (!ratio->is(Op::FloatDiv) && !ratio->is(Op::FloatMul)) return nullptr;
  if (!ratio->input(0)->type.range.is(Range::int32()) || !ratio->input(1)->is_constant()) return nullptr;
  // Dividing by a power of two has already become multiplying.
  const double constant = ratio->input(1)->number();
  const double divisor = ratio->is(Op::FloatDiv)                   ? constant
                         : (ratio->input(1)->payload() << 12) == 0 ? 1 / constant
                                                                   : 0;
  if (!(divisor >= 2 && divisor <= INT32_MAX) || std::trunc(divisor) != divisor) return nullptr;

  const auto whole = static_cast<int32_t>(divisor);
  Node* dividend = a.add(Op::WrapToInt32, {ratio->input(0)});
  const bool may_be_negative = dividend->type.range.min < 0;
  // Truncating a small negative ratio gives -0.
  if (node->is(Op::FloatTrunc) && may_be_negative) return nullptr;
  if (!node->is(Op::WrapToInt32)) return a.add(Op::IntToFloat, {floor_quotient(a, dividend, whole)});
  if (may_be_negative) {
    Node* sign = a.add(Op::ShiftRight, {dividend, a.int32(31)});
    dividend = a.add(Op::Add, {dividend, a.add(Op::And, {sign, a.int32(whole - 1)})});
  }
  return floor_quotient(a, dividend, whole);
}

}  // namespace shoal::ir
