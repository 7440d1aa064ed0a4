// Number (21.1) and BigInt (21.2).
#include "base/arithmetic.h"
#include "base/number_conversion.h"
#include "builtins/support.h"
#include "runtime/bigint.h"

namespace shoal {
namespace {

using Limits = std::numeric_limits<double>;

// 21.1.1.1
Result<Value> number_constructor(Runtime& rt, const CallInfo& info) {
  Value value = info.count == 0 ? Value::int32(0) : TRY(to_numeric(rt, info[0]));
  if (value.is_bigint()) value = Value::number(value.as<BigInt>()->to_double());
  if (!info.is_construct()) return value;
  Object* prototype = TRY(prototype_from_constructor(rt, info.new_target, Intrinsic::NumberPrototype));
  return make_wrapper(rt, CellKind::NumberObject, prototype, value);
}

bool is_finite(double number) { return std::isfinite(number); }
bool is_nan(double number) { return std::isnan(number); }
bool is_safe_integer(double number) { return is_integral(number) && std::fabs(number) <= kMaxSafeInteger; }

// 21.1.2.2 to 21.1.2.5
template <bool (*kTest)(double)>
Result<Value> number_is(Runtime&, const CallInfo& info) {
  return Value::boolean(info[0].is_number() && kTest(info[0].as_number()));
}

// 21.1.3.7
Result<Value> number_value_of(Runtime& rt, const CallInfo& info) { return this_primitive(rt, info, &Value::is_number); }

Result<int> check_digits(Runtime& rt, const CallInfo& info, int64_t digits, int fewest) {
  if (digits >= fewest && digits <= 100) return static_cast<int>(digits);
  return throw_range_error(rt, "{}() argument must be between {} and 100",
                           {info.callee->name->to_utf8(rt), std::to_string(fewest)});
}

Result<int> to_radix(Runtime& rt, Value value) {
  const int64_t radix = value.is_undefined() ? 10 : TRY(to_saturated_integer(rt, value));
  if (radix < 2 || radix > 36) return throw_range_error(rt, "toString() radix must be between 2 and 36");
  return static_cast<int>(radix);
}

// 21.1.3.2
Result<Value> number_exponential(Runtime& rt, const CallInfo& info) {
  const double number = TRY(number_value_of(rt, info)).as_number();
  const int64_t requested = TRY(to_saturated_integer(rt, info[0]));
  if (!std::isfinite(number)) return number_to_string(rt, number);
  const int digits = TRY(check_digits(rt, info, requested, 0));
  return ascii_string(rt, number_to_exponential(number, info[0].is_undefined() ? std::nullopt : std::optional(digits)));
}

// 21.1.3.3
Result<Value> number_fixed(Runtime& rt, const CallInfo& info) {
  const double number = TRY(number_value_of(rt, info)).as_number();
  const int digits = TRY(check_digits(rt, info, TRY(to_saturated_integer(rt, info[0])), 0));
  return ascii_string(rt, number_to_fixed(number, digits));
}

// 21.1.3.5
Result<Value> number_precision(Runtime& rt, const CallInfo& info) {
  const double number = TRY(number_value_of(rt, info)).as_number();
  const int64_t requested = TRY(to_saturated_integer(rt, info[0]));
  if (info[0].is_undefined() || !std::isfinite(number)) return number_to_string(rt, number);
  return ascii_string(rt, number_to_precision(number, TRY(check_digits(rt, info, requested, 1))));
}

// 21.1.3.6
Result<Value> number_in_radix(Runtime& rt, const CallInfo& info) {
  const double number = TRY(number_value_of(rt, info)).as_number();
  const int radix = TRY(to_radix(rt, info[0]));
  return radix == 10 ? number_to_string(rt, number) : ascii_string(rt, number_to_radix_string(number, radix));
}

// 21.1.3.4, 21.2.3.2. Without Intl every locale gets the plain text.
template <NativeCode kValueOf>
Result<Value> to_locale_string(Runtime& rt, const CallInfo& info) {
  return to_string(rt, TRY(kValueOf(rt, info)));
}

// 21.2.1.1
Result<Value> bigint_constructor(Runtime& rt, const CallInfo& info) {
  if (info.is_construct()) return throw_type_error(rt, "BigInt is not a constructor");
  const Value primitive = TRY(to_primitive(rt, info[0], PreferredType::Number));
  if (!primitive.is_number()) return to_bigint(rt, primitive);
  if (is_integral(primitive.as_number())) return BigInt::from_double(rt, primitive.as_number());
  return throw_range_error(rt, "The number {} cannot be converted to a BigInt because it is not an integer",
                           {describe(rt, primitive)});
}

// 21.2.2.1 asIntN, 21.2.2.2 asUintN
template <Result<BigInt*> (BigInt::*kWrap)(Runtime&, uint64_t)>
Result<Value> bigint_wrap(Runtime& rt, const CallInfo& info) {
  const uint64_t bits = TRY(to_index(rt, info[0]));
  return (TRY(to_bigint(rt, info[1]))->*kWrap)(rt, bits);
}

// 21.2.3.4
Result<Value> bigint_value_of(Runtime& rt, const CallInfo& info) { return this_primitive(rt, info, &Value::is_bigint); }

// 21.2.3.3
Result<Value> bigint_in_radix(Runtime& rt, const CallInfo& info) {
  auto* bigint = TRY(bigint_value_of(rt, info)).as<BigInt>();
  const std::string digits = bigint->to_string(TRY(to_radix(rt, info[0])));
  return join_strings(rt, {std::string_view(digits)});
}

constexpr Row kNumberRows[] = {
    prototype_row(Intrinsic::NumberPrototype),
    Row::constant("EPSILON", Limits::epsilon()),
    Row::constant("MAX_SAFE_INTEGER", kMaxSafeInteger),
    Row::constant("MAX_VALUE", Limits::max()),
    Row::constant("MIN_SAFE_INTEGER", -kMaxSafeInteger),
    Row::constant("MIN_VALUE", Limits::denorm_min()),
    Row::constant("NaN", Limits::quiet_NaN()),
    Row::constant("NEGATIVE_INFINITY", -Limits::infinity()),
    Row::constant("POSITIVE_INFINITY", Limits::infinity()),
    Row::method("isFinite", number_is<is_finite>, 1),
    Row::method("isInteger", number_is<is_integral>, 1, Known::NumberIsInteger),
    Row::method("isNaN", number_is<is_nan>, 1, Known::NumberIsNaN),
    Row::method("isSafeInteger", number_is<is_safe_integer>, 1),
    Row::link("parseFloat", Intrinsic::ParseFloat),
    Row::link("parseInt", Intrinsic::ParseInt),
};

constexpr Row kNumberPrototypeRows[] = {
    constructor_row(Intrinsic::Number),
    Row::method("toExponential", number_exponential, 1),
    Row::method("toFixed", number_fixed, 1),
    Row::method("toLocaleString", to_locale_string<number_value_of>, 0),
    Row::method("toPrecision", number_precision, 1),
    Row::method("toString", number_in_radix, 1),
    Row::method("valueOf", number_value_of, 0),
};

constexpr Row kBigIntRows[] = {
    prototype_row(Intrinsic::BigIntPrototype),
    Row::method("asIntN", bigint_wrap<&BigInt::as_int_n>, 2),
    Row::method("asUintN", bigint_wrap<&BigInt::as_uint_n>, 2),
};

constexpr Row kBigIntPrototypeRows[] = {
    constructor_row(Intrinsic::BigInt),
    Row::method("toLocaleString", to_locale_string<bigint_value_of>, 0),
    Row::method("toString", bigint_in_radix, 0),
    Row::method("valueOf", bigint_value_of, 0),
    Row::tag("BigInt"),
};

constexpr BuiltinObject kTables[] = {
    constructor_table(Intrinsic::Number, "Number", number_constructor, 1, kNumberRows),
    {.id = Intrinsic::NumberPrototype, .kind = CellKind::NumberObject, .properties = kNumberPrototypeRows},
    constructor_table(Intrinsic::BigInt, "BigInt", bigint_constructor, 1, kBigIntRows),
    object_table(Intrinsic::BigIntPrototype, kBigIntPrototypeRows),
};

}  // namespace

void install_number(Runtime& rt) { rt.add_builtins(kTables); }

}  // namespace shoal
