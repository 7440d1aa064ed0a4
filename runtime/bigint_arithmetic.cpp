#include "runtime/bigint_arithmetic.h"

#include <gmp.h>

#include <algorithm>
#include <cstring>
#include <functional>

#include "runtime/allocation.h"

namespace shoal {
namespace bigint {
namespace {

constexpr uint32_t kLimbBits = 64;

Failure throw_too_big(Runtime& rt) { return throw_range_error(rt, "Maximum BigInt size exceeded"); }

Result<BigInt*> checked(Runtime& rt, BigInt* value) {
  if (value->limb_count > BigInt::kMaxBits / kLimbBits) [[unlikely]]
    return throw_too_big(rt);
  return value;
}

int compare_magnitudes(BigInt* a, BigInt* b) {
  if (a->limb_count != b->limb_count) return a->limb_count < b->limb_count ? -1 : 1;
  return mpn_cmp(a->limbs(), b->limbs(), a->limb_count);
}

BigInt* with_sign(Runtime& rt, BigInt* value, bool is_negative) {
  if (value->is_zero() || value->is_negative == is_negative) return value;
  BigInt* copy = allocate(rt, value->limb_count, is_negative);
  std::copy_n(value->limbs(), value->limb_count, copy->limbs());
  return copy;
}

// a + b, with `b_is_negative` in place of b's own sign.
BigInt* add(Runtime& rt, BigInt* a, BigInt* b, bool b_is_negative) {
  if (b->is_zero()) return a;
  if (a->is_zero()) return with_sign(rt, b, b_is_negative);
  const bool is_sum = a->is_negative == b_is_negative;
  const bool a_is_larger = is_sum ? a->limb_count >= b->limb_count : compare_magnitudes(a, b) >= 0;
  BigInt* result =
      allocate(rt, std::max(a->limb_count, b->limb_count) + 1, a_is_larger ? a->is_negative : b_is_negative);
  if (!a_is_larger) std::swap(a, b);
  result->limbs()[a->limb_count] = is_sum
                                       ? mpn_add(result->limbs(), a->limbs(), a->limb_count, b->limbs(), b->limb_count)
                                       : mpn_sub(result->limbs(), a->limbs(), a->limb_count, b->limbs(), b->limb_count);
  return trim(result);
}

Result<BigInt*> multiply(Runtime& rt, BigInt* a, BigInt* b) {
  if (a->limb_count < b->limb_count) std::swap(a, b);
  if (b->is_zero()) return b;
  if (bit_length(a) + bit_length(b) - 1 > BigInt::kMaxBits) return throw_too_big(rt);
  BigInt* result = allocate(rt, a->limb_count + b->limb_count, a->is_negative != b->is_negative);
  if (b->limb_count == 1) {
    result->limbs()[a->limb_count] = mpn_mul_1(result->limbs(), a->limbs(), a->limb_count, b->limbs()[0]);
  } else if (a == b) {
    mpn_sqr(result->limbs(), a->limbs(), a->limb_count);
  } else {
    mpn_mul(result->limbs(), a->limbs(), a->limb_count, b->limbs(), b->limb_count);
  }
  return trim(result);
}

Result<BigInt*> divide(Runtime& rt, BigInt* a, BigInt* b, bool wants_remainder) {
  if (b->is_zero()) return throw_range_error(rt, "Division by zero");
  if (a->limb_count < b->limb_count) return wants_remainder ? a : allocate(rt, 0, false);
  if (wants_remainder && b->limb_count == 1) {
    BigInt* remainder = allocate(rt, 1, a->is_negative);
    remainder->limbs()[0] = mpn_mod_1(a->limbs(), a->limb_count, b->limbs()[0]);
    return trim(remainder);
  }
  BigInt* quotient = allocate(rt, a->limb_count - b->limb_count + 1, a->is_negative != b->is_negative);
  BigInt* remainder = allocate(rt, b->limb_count, a->is_negative);
  mpn_tdiv_qr(quotient->limbs(), remainder->limbs(), 0, a->limbs(), a->limb_count, b->limbs(), b->limb_count);
  return trim(wants_remainder ? remainder : quotient);
}

Result<BigInt*> power(Runtime& rt, BigInt* base, BigInt* exponent) {
  if (exponent->is_negative) return throw_range_error(rt, "Exponent must be non-negative");
  if (exponent->is_zero()) return BigInt::from_int64(rt, 1);
  const uint64_t count = exponent->limbs()[0];
  if (bit_length(base) <= 1) return with_sign(rt, base, base->is_negative && count % 2 == 1);
  if (exponent->limb_count > 1 || count > BigInt::kMaxBits || (bit_length(base) - 1) * count >= BigInt::kMaxBits)
    return throw_too_big(rt);
  BigInt* result = base;
  for (int bit = std::bit_width(count) - 2; bit >= 0; --bit) {
    result = TRY(multiply(rt, result, result));
    if (count >> bit & 1) result = TRY(multiply(rt, result, base));
  }
  return result;
}

Result<BigInt*> shift_left(Runtime& rt, BigInt* value, uint64_t count) {
  if (count > BigInt::kMaxBits || bit_length(value) + count > BigInt::kMaxBits) return throw_too_big(rt);
  const size_t whole = count / kLimbBits;
  BigInt* result = allocate(rt, value->limb_count + whole + 1, value->is_negative);
  if (count % kLimbBits == 0) {
    std::copy_n(value->limbs(), value->limb_count, result->limbs() + whole);
  } else {
    result->limbs()[value->limb_count + whole] =
        mpn_lshift(result->limbs() + whole, value->limbs(), value->limb_count, count % kLimbBits);
  }
  return trim(result);
}

// Rounds toward negative infinity.
BigInt* shift_right(Runtime& rt, BigInt* value, uint64_t count) {
  if (count >= bit_length(value)) return BigInt::from_int64(rt, value->is_negative ? -1 : 0);
  const size_t whole = count / kLimbBits;
  const size_t kept = value->limb_count - whole;
  BigInt* result = allocate(rt, kept + 1, value->is_negative);
  if (count % kLimbBits == 0) {
    std::copy_n(value->limbs() + whole, kept, result->limbs());
  } else {
    mpn_rshift(result->limbs(), value->limbs() + whole, kept, count % kLimbBits);
  }
  if (value->is_negative && mpn_scan1(value->limbs(), 0) < count)
    mpn_add_1(result->limbs(), result->limbs(), kept + 1, 1);
  return trim(result);
}

Result<BigInt*> shift(Runtime& rt, BigInt* value, BigInt* amount, bool is_left) {
  if (value->is_zero() || amount->is_zero()) return value;
  const uint64_t count = amount->limb_count > 1 ? UINT64_MAX : amount->limbs()[0];
  return is_left != amount->is_negative ? shift_left(rt, value, count) : shift_right(rt, value, count);
}

// Yields a value's limbs in two's complement, lowest first and without end.
class ComplementReader {
 public:
  explicit ComplementReader(BigInt* value) : value_(value) {}

  uint64_t next() {
    const uint64_t limb = index_ < value_->limb_count ? value_->limbs()[index_++] : 0;
    if (!value_->is_negative) return limb;
    const uint64_t negated = ~limb + carry_;
    carry_ = limb == 0 ? carry_ : 0;
    return negated;
  }

 private:
  BigInt* value_;
  uint32_t index_ = 0;
  uint64_t carry_ = 1;
};

template <typename Operation>
BigInt* bitwise(Runtime& rt, BigInt* a, BigInt* b, Operation operation) {
  const bool is_negative = operation(uint64_t{a->is_negative}, uint64_t{b->is_negative}) != 0;
  BigInt* result = allocate(rt, std::max(a->limb_count, b->limb_count) + 1, is_negative);
  ComplementReader left(a);
  ComplementReader right(b);
  std::generate_n(result->limbs(), result->limb_count, [&] { return operation(left.next(), right.next()); });
  if (is_negative) mpn_neg(result->limbs(), result->limbs(), result->limb_count);
  return trim(result);
}

// The low `bits` bits in two's complement, read as a number with or without a sign.
BigInt* truncate(Runtime& rt, BigInt* value, uint64_t bits, bool is_signed) {
  BigInt* result = allocate(rt, (bits + kLimbBits - 1) / kLimbBits, false);
  if (bits == 0) return result;
  ComplementReader reader(value);
  std::generate_n(result->limbs(), result->limb_count, [&] { return reader.next(); });
  uint64_t& top = result->limbs()[result->limb_count - 1];
  const uint32_t top_bit = (bits - 1) % kLimbBits;
  result->is_negative = is_signed && (top >> top_bit & 1);
  if (result->is_negative) mpn_neg(result->limbs(), result->limbs(), result->limb_count);
  top &= ~uint64_t{0} >> (kLimbBits - 1 - top_bit);
  return trim(result);
}

// Most BigInts in everyday programs are positive and fit a word. Null for any other case.
BigInt* apply_to_words(Runtime& rt, BinaryOperator op, BigInt* left, BigInt* right) {
  if (left->limb_count != 1 || right->limb_count != 1 || left->is_negative || right->is_negative) return nullptr;
  const uint64_t a = left->limbs()[0];
  const uint64_t b = right->limbs()[0];
  __uint128_t exact = a;
  switch (op) {
    case BinaryOperator::Add:
      exact += b;
      break;
    case BinaryOperator::Mul:
      exact *= b;
      break;
    case BinaryOperator::Div:
      exact = a / b;
      break;
    case BinaryOperator::Mod:
      exact = a % b;
      break;
    default:
      return nullptr;
  }
  BigInt* result = allocate(rt, 2, false);
  std::memcpy(result->limbs(), &exact, sizeof exact);
  return trim(result);
}

}  // namespace

BigInt* allocate(Runtime& rt, size_t limb_count, bool is_negative) {
  auto* value = allocate_cell<BigInt>(rt, kBigIntShape, sizeof(BigInt) + limb_count * sizeof(uint64_t));
  value->limb_count = limb_count;
  value->is_negative = is_negative;
  return value;
}

BigInt* trim(BigInt* value) {
  while (value->limb_count > 0 && value->limbs()[value->limb_count - 1] == 0) --value->limb_count;
  if (value->is_zero()) value->is_negative = false;
  return value;
}

uint64_t bit_length(BigInt* value) {
  return value->is_zero()
             ? 0
             : uint64_t{value->limb_count} * kLimbBits - std::countl_zero(value->limbs()[value->limb_count - 1]);
}

Result<BigInt*> apply(Runtime& rt, BinaryOperator op, BigInt* left, BigInt* right) {
  if (BigInt* result = apply_to_words(rt, op, left, right)) return result;
  switch (op) {
    case BinaryOperator::Add:
      return checked(rt, add(rt, left, right, right->is_negative));
    case BinaryOperator::Sub:
      return checked(rt, add(rt, left, right, !right->is_negative));
    case BinaryOperator::Mul:
      return multiply(rt, left, right);
    case BinaryOperator::Div:
    case BinaryOperator::Mod:
      return divide(rt, left, right, op == BinaryOperator::Mod);
    case BinaryOperator::Exp:
      return power(rt, left, right);
    case BinaryOperator::BitwiseAnd:
      return bitwise(rt, left, right, std::bit_and());
    case BinaryOperator::BitwiseOr:
      return bitwise(rt, left, right, std::bit_or());
    case BinaryOperator::BitwiseXor:
      return bitwise(rt, left, right, std::bit_xor());
    case BinaryOperator::ShiftLeft:
    case BinaryOperator::ShiftRight:
      return shift(rt, left, right, op == BinaryOperator::ShiftLeft);
    case BinaryOperator::ShiftRightLogical:
      return throw_type_error(rt, "BigInts have no unsigned right shift, use >> instead");
  }
  SHOAL_UNREACHABLE();
}

Result<BigInt*> apply(Runtime& rt, UnaryOperator op, BigInt* operand) {
  if (op == UnaryOperator::Negate) return with_sign(rt, operand, !operand->is_negative);
  BigInt* one = BigInt::from_int64(rt, op == UnaryOperator::Inc ? 1 : -1);
  return checked(rt, add(rt, one, operand, operand->is_negative != (op == UnaryOperator::BitwiseNot)));
}

std::strong_ordering compare(BigInt* left, BigInt* right) {
  if (left->is_negative != right->is_negative) return right->is_negative <=> left->is_negative;
  return (left->is_negative ? compare_magnitudes(right, left) : compare_magnitudes(left, right)) <=> 0;
}

std::partial_ordering compare(BigInt* left, double right) {
  if (std::isnan(right)) return std::partial_ordering::unordered;
  const mp_size_t size = left->limb_count;
  mpz_t view;
  return mpz_cmp_d(mpz_roinit_n(view, left->limbs(), left->is_negative ? -size : size), right) <=> 0;
}

}  // namespace bigint

Result<BigInt*> BigInt::as_int_n(Runtime& rt, uint64_t bits) {
  return bits > bigint::bit_length(this) ? this : bigint::truncate(rt, this, bits, true);
}

Result<BigInt*> BigInt::as_uint_n(Runtime& rt, uint64_t bits) {
  if (!is_negative && bits >= bigint::bit_length(this)) return this;
  if (bits > kMaxBits) return bigint::throw_too_big(rt);
  return bigint::truncate(rt, this, bits, false);
}

}  // namespace shoal
