#include "runtime/operators.h"

#include "base/arithmetic.h"
#include "runtime/bigint_arithmetic.h"
#include "runtime/conversions.h"
#include "runtime/properties.h"
#include "runtime/state.h"

namespace shoal {
namespace {

Value apply_to_numbers(BinaryOperator op, double left, double right) {
  const auto shift_count = [&] { return double_to_uint32(right) & 31; };
  switch (op) {
    case BinaryOperator::Add:
      return Value::number(left + right);
    case BinaryOperator::Sub:
      return Value::number(left - right);
    case BinaryOperator::Mul:
      return Value::number(left * right);
    case BinaryOperator::Div:
      return Value::number(left / right);
    case BinaryOperator::Mod:
      return Value::number(js_modulo(left, right));
    case BinaryOperator::Exp:
      return Value::number(js_pow(left, right));
    case BinaryOperator::BitwiseAnd:
      return Value::int32(double_to_int32(left) & double_to_int32(right));
    case BinaryOperator::BitwiseOr:
      return Value::int32(double_to_int32(left) | double_to_int32(right));
    case BinaryOperator::BitwiseXor:
      return Value::int32(double_to_int32(left) ^ double_to_int32(right));
    case BinaryOperator::ShiftLeft:
      return Value::int32(static_cast<int32_t>(double_to_uint32(left) << shift_count()));
    case BinaryOperator::ShiftRight:
      return Value::int32(double_to_int32(left) >> shift_count());
    case BinaryOperator::ShiftRightLogical:
      return Value::number(double_to_uint32(left) >> shift_count());
  }
  SHOAL_UNREACHABLE();
}

// Unordered if either is NaN, or is a string that spells no BigInt.
Result<std::partial_ordering> compare_primitives(Runtime& rt, Value left, Value right) {
  if (left.is_string() && right.is_string())
    return left.as<String>()->view(rt).compare(right.as<String>()->view(rt)) <=> 0;
  if (!left.is_bigint()) {
    if (right.is_bigint()) return 0 <=> TRY(compare_primitives(rt, right, left));
    const double left_number = TRY(to_number(rt, left));
    return left_number <=> TRY(to_number(rt, right));
  }
  if (auto* string = right.try_as<String>()) {
    BigInt* parsed = BigInt::parse(rt, string->view(rt));
    return parsed ? bigint::compare(left.as<BigInt>(), parsed) : std::partial_ordering::unordered;
  }
  if (right.is_bigint()) return bigint::compare(left.as<BigInt>(), right.as<BigInt>());
  return bigint::compare(left.as<BigInt>(), TRY(to_number(rt, right)));
}

[[gnu::noinline]] Result<std::partial_ordering> compare_values(Runtime& rt, Value left, Value right) {
  if (left.is_bigint() && right.is_bigint()) return bigint::compare(left.as<BigInt>(), right.as<BigInt>());
  left = TRY(to_primitive(rt, left, PreferredType::Number));
  return compare_primitives(rt, left, TRY(to_primitive(rt, right, PreferredType::Number)));
}

// The prototype that `instanceof` looks for, if finding it out needs no lookup. Else the hole.
Value plain_instance_prototype(Runtime& rt, Value constructor) {
  auto* function = constructor.try_as<Function>();
  if (!function || !function->constructor_data || rt.state().has_custom_has_instance) return Value::hole();
  for (Object* object = function; object; object = rt.shape_of(object)->prototype) {
    if (object->is<Proxy>()) return Value::hole();
  }
  const Value prototype = function_prototype(rt, function);
  return prototype.is_object() ? prototype : Value::hole();
}

}  // namespace

Result<Value> apply(Runtime& rt, BinaryOperator op, Value left, Value right) {
  if (left.is_number() && right.is_number()) return apply_to_numbers(op, left.as_number(), right.as_number());
  if (op == BinaryOperator::Add) {
    if (left.is_object()) left = TRY(to_primitive(rt, left));
    if (right.is_object()) right = TRY(to_primitive(rt, right));
    if (left.is_string() || right.is_string()) {
      String* left_string = TRY(to_string(rt, left));
      return TRY(concatenate(rt, left_string, TRY(to_string(rt, right))));
    }
  }
  if (!left.is_bigint()) left = TRY(to_numeric(rt, left));
  if (!right.is_bigint()) right = TRY(to_numeric(rt, right));
  if (left.is_number() && right.is_number()) return apply_to_numbers(op, left.as_number(), right.as_number());
  if (left.is_number() || right.is_number())
    return throw_type_error(rt, "Cannot mix BigInt and other types, use explicit conversions");
  return TRY(bigint::apply(rt, op, left.as<BigInt>(), right.as<BigInt>()));
}

Result<Value> apply(Runtime& rt, UnaryOperator op, Value operand) {
  operand = TRY(to_numeric(rt, operand));
  if (auto* big = operand.try_as<BigInt>()) return TRY(bigint::apply(rt, op, big));
  const double number = operand.as_number();
  switch (op) {
    case UnaryOperator::Inc:
      return Value::number(number + 1);
    case UnaryOperator::Dec:
      return Value::number(number - 1);
    case UnaryOperator::Negate:
      return Value::number(-number);
    case UnaryOperator::BitwiseNot:
      return Value::int32(~double_to_int32(number));
  }
  SHOAL_UNREACHABLE();
}

Result<bool> compare(Runtime& rt, Comparison comparison, Value left, Value right) {
  const std::partial_ordering order = left.is_string() && right.is_string()
                                          ? left.as<String>()->view(rt).compare(right.as<String>()->view(rt)) <=> 0
                                          : TRY(compare_values(rt, left, right));
  switch (comparison) {
    case Comparison::LessThan:
      return order < 0;
    case Comparison::GreaterThan:
      return order > 0;
    case Comparison::LessThanOrEqual:
      return order <= 0;
    case Comparison::GreaterThanOrEqual:
      return order >= 0;
  }
  SHOAL_UNREACHABLE();
}

Result<bool> loosely_equal(Runtime& rt, Value a, Value b) {
  if (a.is_nullish() || b.is_nullish()) return a.is_nullish() && b.is_nullish();
  if (a.is_object() && b.is_object()) return a == b;
  if (a.is_object()) return loosely_equal(rt, TRY(to_primitive(rt, a)), b);
  if (b.is_object()) return loosely_equal(rt, a, TRY(to_primitive(rt, b)));
  if (a.is_symbol() || b.is_symbol()) return a == b;
  if (a.is_string() && b.is_string()) return strings_equal(rt, a.as<String>(), b.as<String>());
  return TRY(compare_primitives(rt, a, b)) == 0;
}

bool strictly_equal(Runtime& rt, Value a, Value b) {
  if (a.is_number() && b.is_number()) return a.as_number() == b.as_number();
  if (a == b) return true;
  if (a.is_string() && b.is_string()) return strings_equal(rt, a.as<String>(), b.as<String>());
  return a.is_bigint() && b.is_bigint() && bigint::compare(a.as<BigInt>(), b.as<BigInt>()) == 0;
}

bool same_value_zero(Runtime& rt, Value a, Value b) {
  if (a.is_double() && b.is_double() && std::isnan(a.as_double())) return std::isnan(b.as_double());
  return strictly_equal(rt, a, b);
}

bool same_value(Runtime& rt, Value a, Value b) {
  if (a.is_number() && b.is_number() && is_negative_zero(a.as_number()) != is_negative_zero(b.as_number()))
    return false;
  return same_value_zero(rt, a, b);
}

Result<bool> instance_of(Runtime& rt, Value value, Value constructor) {
  if (const Value prototype = plain_instance_prototype(rt, constructor); !prototype.is_hole())
    return inherits_from(rt, value, prototype);
  if (!constructor.is_object()) return throw_type_error(rt, "Right-hand side of 'instanceof' is not an object");
  const Value method = TRY(get_method(rt, constructor, rt.symbols.has_instance));
  if (method.is_undefined()) {
    if (!constructor.is_callable()) return throw_type_error(rt, "Right-hand side of 'instanceof' is not callable");
  } else if (!method.is<NativeFunction>() || method.as<NativeFunction>()->known != Known::FunctionHasInstance) {
    return to_boolean(TRY(call(rt, method, constructor, {value})));
  }
  return ordinary_has_instance(rt, constructor, value);
}

Result<bool> ordinary_has_instance(Runtime& rt, Value constructor, Value value) {
  if (!constructor.is_callable()) return false;
  if (auto* bound = constructor.try_as<BoundFunction>()) {
    TRY(rt.check_stack());
    return instance_of(rt, value, bound->target);
  }
  if (!value.is_object()) return false;
  const Value prototype = TRY(get(rt, constructor, rt.names.prototype));
  if (!prototype.is_object())
    return throw_type_error(rt, "Function has non-object prototype {} in instanceof check", {describe(rt, prototype)});
  return inherits_from(rt, value, prototype);
}

Result<bool> inherits_from(Runtime& rt, Value value, Value prototype) {
  // A proxy can make up a chain without end.
  constexpr uint32_t kMaxProxies = 100'000;
  uint32_t proxies = 0;
  for (auto* object = value.try_as<Object>(); object;) {
    if (!object->is<Proxy>()) [[likely]] {
      object = rt.shape_of(object)->prototype;
    } else if (++proxies > kMaxProxies) {
      return throw_stack_overflow(rt);
    } else {
      object = TRY(get_prototype(rt, object));
    }
    if (prototype == object) return true;
  }
  return false;
}

}  // namespace shoal
