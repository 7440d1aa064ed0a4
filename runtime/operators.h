// The language's operators in full, on any values.
#pragma once

#include "runtime/value.h"

namespace shoal {

enum class BinaryOperator : uint8_t {
  Add,
  Sub,
  Mul,
  Div,
  Mod,
  Exp,
  BitwiseAnd,
  BitwiseOr,
  BitwiseXor,
  ShiftLeft,
  ShiftRight,
  ShiftRightLogical,
};
enum class UnaryOperator : uint8_t { Inc, Dec, Negate, BitwiseNot };
enum class Comparison : uint8_t { LessThan, GreaterThan, LessThanOrEqual, GreaterThanOrEqual };

Result<Value> apply(Runtime& rt, BinaryOperator op, Value left, Value right);
Result<Value> apply(Runtime& rt, UnaryOperator op, Value operand);
Result<bool> compare(Runtime& rt, Comparison comparison, Value left, Value right);

Result<bool> loosely_equal(Runtime& rt, Value a, Value b);
bool strictly_equal(Runtime& rt, Value a, Value b);
bool same_value(Runtime& rt, Value a, Value b);
bool same_value_zero(Runtime& rt, Value a, Value b);

Result<bool> instance_of(Runtime& rt, Value value, Value constructor);
Result<bool> ordinary_has_instance(Runtime& rt, Value constructor, Value value);
// Whether `prototype` is on the value's prototype chain. False for a primitive.
Result<bool> inherits_from(Runtime& rt, Value value, Value prototype);

}  // namespace shoal
