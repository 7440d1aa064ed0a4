// Arithmetic, conversions and comparisons. The fast paths take int32s, and then any two numbers.
#include "base/arithmetic.h"

#include "interpreter/handlers.h"
#include "runtime/conversions.h"
#include "runtime/operators.h"

namespace shoal::interpreter {
namespace {

using enum BinaryOperator;

SHOAL_INLINE bool are_int32(Value a, Value b) { return Value::from_bits(a.bits() & b.bits()).is_int32(); }
SHOAL_INLINE TypeSet type_of_number(Value number) { return number.is_int32() ? types::kInt32 : types::kDouble; }
constexpr bool is_bitwise(BinaryOperator op) { return op >= BitwiseAnd; }

// False if the result is no int32: it overflows, has a fraction, or is negative zero.
template <BinaryOperator kOperator>
SHOAL_INLINE bool apply_int32(int32_t a, int32_t b, int32_t& result) {
  switch (kOperator) {
    case Add:
      return !__builtin_add_overflow(a, b, &result);
    case Sub:
      return !__builtin_sub_overflow(a, b, &result);
    case Mul:
      return !__builtin_mul_overflow(a, b, &result) && (result != 0 || (a | b) >= 0);
    case Mod:
      if (a < 0 || b <= 0) return false;
      result = static_cast<int32_t>(static_cast<uint32_t>(a) % static_cast<uint32_t>(b));
      return true;
    case Div:
    case Exp:
      return false;
    case BitwiseAnd:
      result = a & b;
      return true;
    case BitwiseOr:
      result = a | b;
      return true;
    case BitwiseXor:
      result = a ^ b;
      return true;
    case ShiftLeft:
      result = static_cast<int32_t>(static_cast<uint32_t>(a) << (b & 31));
      return true;
    case ShiftRight:
      result = a >> (b & 31);
      return true;
    case ShiftRightLogical:
      result = static_cast<int32_t>(static_cast<uint32_t>(a) >> (b & 31));
      return result >= 0;
  }
}

// Add, Sub, Mul or Div.
template <BinaryOperator kOperator>
SHOAL_INLINE double apply_double(double a, double b) {
  return kOperator == Add ? a + b : kOperator == Sub ? a - b : kOperator == Mul ? a * b : a / b;
}

// One view of `left op acc` and `acc op immediate`.
template <typename Op>
struct Operands {
  static constexpr bool kHasImmediate = std::is_same_v<Op, op::AddSmi>;

  SHOAL_INLINE Operands(const Op& instruction, const Value* registers, Value acc) {
    if constexpr (kHasImmediate) {
      left = acc;
      right = Value::int32(instruction.right);
    } else {
      left = REGISTER(left);
      right = acc;
    }
  }

  SHOAL_INLINE static void note(TypeSite& site, TypeSet left, TypeSet right, TypeSet result = {}) {
    record(site, left, kHasImmediate ? types::kNone : right, result);
  }

  Value left;
  Value right;
};

template <BinaryOperator kOperator, typename Op>
SLOW_PATH(operate_slowly) {
  DECODE(Op);
  const Operands operands(instruction, registers, acc);
  operands.note(SITE(TypeSite, types), operands.left.type(), operands.right.type());
  save_position(registers, pc);
  acc = OR_UNWIND(apply(rt, kOperator, operands.left, operands.right));
  SITE(TypeSite, types).result |= acc.type();
  NEXT();
}

template <BinaryOperator kOperator, typename Op>
SLOW_PATH(operate_on_numbers) {
  DECODE(Op);
  const auto [left, right] = Operands(instruction, registers, acc);
  if (kOperator == Mod || kOperator == Exp || !left.is_number() || !right.is_number())
    TAIL_CALL(operate_slowly<kOperator, Op>);
  TypeSite& site = SITE(TypeSite, types);
  Value result;
  if constexpr (is_bitwise(kOperator)) {
    int32_t bits = 0;
    const bool fits =
        apply_int32<kOperator>(double_to_int32(left.as_number()), double_to_int32(right.as_number()), bits);
    result = fits ? Value::int32(bits) : Value::from_double(static_cast<uint32_t>(bits));
  } else if (left.is_double() && right.is_double()) {
    Operands<Op>::note(site, types::kDouble, types::kDouble, types::kDouble);
    PRODUCE(Value::from_double(apply_double<kOperator>(left.as_double(), right.as_double())));
  } else {
    const double number = apply_double<kOperator>(left.as_number(), right.as_number());
    result = kOperator == Div && are_int32(left, right) ? Value::number(number) : Value::from_double(number);
  }
  Operands<Op>::note(site, type_of_number(left), type_of_number(right), type_of_number(result));
  PRODUCE(result);
}

template <UnaryOperator kOperator>
SLOW_PATH(operate_on_one_slowly) {
  DECODE(op::Inc);
  record(SITE(TypeSite, types), acc.type());
  save_position(registers, pc);
  acc = OR_UNWIND(apply(rt, kOperator, acc));
  SITE(TypeSite, types).result |= acc.type();
  NEXT();
}

template <Result<Value> (*kConvert)(Runtime&, Value)>
SLOW_PATH(convert_slowly) {
  DECODE(op::ToNumber);
  record(SITE(TypeSite, types), acc.type());
  save_position(registers, pc);
  acc = OR_UNWIND(kConvert(rt, acc));
  NEXT();
}

Result<Value> convert_to_number(Runtime& rt, Value value) { return Value::number(TRY(to_number(rt, value))); }
Result<Value> convert_to_string(Runtime& rt, Value value) { return TRY(to_string(rt, value)); }
Result<Value> convert_to_key(Runtime& rt, Value value) {
  return value.is_object() ? TRY(to_property_key(rt, value)).to_value(rt) : value;
}

template <Result<bool> (*kTest)(Runtime&, Value, Value)>
SLOW_PATH(test_slowly) {
  DECODE(op::TestEqual);
  record(SITE(TypeSite, types), REGISTER(left).type(), acc.type());
  save_position(registers, pc);
  PRODUCE_TEST(OR_UNWIND(kTest(rt, REGISTER(left), acc)));
}

template <Comparison kComparison>
Result<bool> compare_as(Runtime& rt, Value left, Value right) {
  return compare(rt, kComparison, left, right);
}

Result<bool> equal_strictly(Runtime& rt, Value left, Value right) { return strictly_equal(rt, left, right); }

// Two objects, or two interned strings, are equal only if they are the same cell.
template <Result<bool> (*kTest)(Runtime&, Value, Value)>
SLOW_PATH(test_identity) {
  DECODE(op::TestEqual);
  const Value left = REGISTER(left);
  if (left.is_string() && acc.is_string() &&
      (left.as<String>()->flags & acc.as<String>()->flags & String::kInterned) != 0) {
    record(SITE(TypeSite, types), types::kString, types::kString);
  } else if ((left.is_object() && acc.is_object()) ||
             (kTest == equal_strictly && (!left.is_cell() || !acc.is_cell()))) {
    record(SITE(TypeSite, types), left.type(), acc.type());
  } else {
    TAIL_CALL(test_slowly<kTest>);
  }
  PRODUCE_TEST(left == acc);
}

}  // namespace

#define BINARY_FORM(Name, kOperator, Op)                                                                              \
  HANDLER(Name) {                                                                                                     \
    DECODE(Op);                                                                                                       \
    const auto [left, right] = Operands(instruction, registers, acc);                                                 \
    int32_t result = 0;                                                                                               \
    if (!are_int32(left, right) || !apply_int32<kOperator>(left.as_int32(), right.as_int32(), result)) [[unlikely]] { \
      TAIL_CALL(operate_on_numbers<kOperator, Op>);                                                                   \
    }                                                                                                                 \
    Operands<Op>::note(SITE(TypeSite, types), types::kInt32, types::kInt32, types::kInt32);                           \
    PRODUCE(Value::int32(result));                                                                                    \
  }
#define BINARY(Name) BINARY_FORM(Name, Name, op::Add) BINARY_FORM(Name##Smi, Name, op::AddSmi)
BINARY(Add)
BINARY(Sub)
BINARY(Mul)
BINARY(Div)
BINARY(Mod)
BINARY(Exp)
BINARY(BitwiseAnd)
BINARY(BitwiseOr)
BINARY(BitwiseXor)
BINARY(ShiftLeft)
BINARY(ShiftRight)
BINARY(ShiftRightLogical)
#undef BINARY
#undef BINARY_FORM

// Each is a binary operator with a fixed right operand.
#define UNARY(Name, kOperator, right)                                                                     \
  HANDLER(Name) {                                                                                         \
    DECODE(op::Name);                                                                                     \
    int32_t result = 0;                                                                                   \
    if (acc.is_int32() && apply_int32<kOperator>(acc.as_int32(), right, result)) [[likely]] {             \
      record(SITE(TypeSite, types), types::kInt32, {}, types::kInt32);                                    \
      PRODUCE(Value::int32(result));                                                                      \
    }                                                                                                     \
    if (is_bitwise(kOperator) || !acc.is_double()) TAIL_CALL(operate_on_one_slowly<UnaryOperator::Name>); \
    record(SITE(TypeSite, types), types::kDouble, {}, types::kDouble);                                    \
    PRODUCE(Value::from_double(apply_double<kOperator>(acc.as_double(), right)));                         \
  }
UNARY(Inc, Add, 1)
UNARY(Dec, Sub, 1)
UNARY(Negate, Mul, -1)
UNARY(BitwiseNot, BitwiseXor, -1)
#undef UNARY

// A value that is already what is wanted only has its type recorded.
#define CONVERSION(Name, is_done, type, convert) \
  HANDLER(Name) {                                \
    DECODE(op::Name);                            \
    if (!acc.is_done()) [[unlikely]]             \
      TAIL_CALL(convert_slowly<convert>);        \
    record(SITE(TypeSite, types), type);         \
    PRODUCE(acc);                                \
  }
CONVERSION(ToNumber, is_number, type_of_number(acc), convert_to_number)
CONVERSION(ToNumeric, is_number, type_of_number(acc), to_numeric)
CONVERSION(ToString, is_string, types::kString, convert_to_string)
CONVERSION(ToPropertyKey, is_string, types::kString, convert_to_key)
#undef CONVERSION

#define COMPARISON(Name, symbol, ...)                                         \
  HANDLER(Name) {                                                             \
    DECODE(op::Name);                                                         \
    const Value left = REGISTER(left);                                        \
    if (are_int32(left, acc)) [[likely]] {                                    \
      record(SITE(TypeSite, types), types::kInt32, types::kInt32);            \
      PRODUCE_TEST(left.as_int32() symbol acc.as_int32());                    \
    }                                                                         \
    if (!left.is_number() || !acc.is_number()) TAIL_CALL(__VA_ARGS__);        \
    record(SITE(TypeSite, types), type_of_number(left), type_of_number(acc)); \
    PRODUCE_TEST(left.as_number() symbol acc.as_number());                    \
  }
COMPARISON(TestEqual, ==, test_identity<loosely_equal>)
COMPARISON(TestEqualStrict, ==, test_identity<equal_strictly>)
COMPARISON(TestLessThan, <, test_slowly<compare_as<Comparison::LessThan>>)
COMPARISON(TestGreaterThan, >, test_slowly<compare_as<Comparison::GreaterThan>>)
COMPARISON(TestLessThanOrEqual, <=, test_slowly<compare_as<Comparison::LessThanOrEqual>>)
COMPARISON(TestGreaterThanOrEqual, >=, test_slowly<compare_as<Comparison::GreaterThanOrEqual>>)
#undef COMPARISON

#define TEST(Name, ...)        \
  HANDLER(Name) {              \
    DECODE(op::Name);          \
    PRODUCE_TEST(__VA_ARGS__); \
  }
TEST(TestTypeOf, type_name_of(acc) == instruction.type)
TEST(TestNull, acc.is_null())
TEST(TestUndefined, acc.is_undefined())
TEST(TestNullish, acc.is_nullish())
#undef TEST

HANDLER(LogicalNot) {
  DECODE(op::LogicalNot);
  record(SITE(TypeSite, types), acc.type());
  PRODUCE(Value::boolean(!to_boolean(acc)));
}

HANDLER(TypeOf) {
  DECODE(op::TypeOf);
  PRODUCE(type_of(rt, acc));
}

}  // namespace shoal::interpreter
