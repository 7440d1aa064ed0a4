// The operators on BigInts, for operators.cpp.
#pragma once

#include <compare>

#include "runtime/bigint.h"
#include "runtime/operators.h"

namespace shoal::bigint {

// Zeroed limbs, to fill and then trim.
BigInt* allocate(Runtime& rt, size_t limb_count, bool is_negative);
// Drops leading zero limbs, and the sign of zero.
BigInt* trim(BigInt* value);
uint64_t bit_length(BigInt* value);

Result<BigInt*> apply(Runtime& rt, BinaryOperator op, BigInt* left, BigInt* right);
Result<BigInt*> apply(Runtime& rt, UnaryOperator op, BigInt* operand);

std::strong_ordering compare(BigInt* left, BigInt* right);
std::partial_ordering compare(BigInt* left, double right);

}  // namespace shoal::bigint
