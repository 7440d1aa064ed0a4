// Math (21.3).
#include <sys/random.h>

#include <numbers>

#include "base/arithmetic.h"
#include "builtins/leaves.h"
#include "builtins/library_state.h"
#include "builtins/support.h"
#include "runtime/iteration.h"
#include "runtime/options.h"

namespace shoal {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

template <double (*kFunction)(double)>
Result<Value> unary(Runtime& rt, const CallInfo& info) {
  return Value::number(kFunction(TRY(to_number(rt, info[0]))));
}

template <double (*kFunction)(double, double)>
Result<Value> binary(Runtime& rt, const CallInfo& info) {
  const double first = TRY(to_number(rt, info[0]));
  return Value::number(kFunction(first, TRY(to_number(rt, info[1]))));
}

double round_to_float32(double x) { return static_cast<float>(x); }
double round_to_float16(double x) { return float16_to_double(double_to_float16(x)); }
double count_leading_zeros(double x) { return std::countl_zero(double_to_uint32(x)); }
double multiply_int32(double a, double b) { return static_cast<int32_t>(double_to_uint32(a) * double_to_uint32(b)); }

// The C library's double version is off by one place even for some exact cubes, such as 27.
double cube_root(double x) { return static_cast<double>(cbrtl(x)); }

// 21.3.2.25 max, 21.3.2.26 min
template <bool kIsMax>
Result<Value> math_extreme(Runtime& rt, const CallInfo& info) {
  if (info.count > 0 && std::ranges::all_of(info.arguments(), &Value::is_int32))
    return kIsMax ? std::ranges::max(info.arguments(), {}, &Value::as_int32)
                  : std::ranges::min(info.arguments(), {}, &Value::as_int32);
  double extreme = kIsMax ? -kInfinity : kInfinity;
  for (const Value argument : info.arguments())
    extreme = (kIsMax ? js_max : js_min)(extreme, TRY(to_number(rt, argument)));
  return Value::number(extreme);
}

// 21.3.2.19. No double's square overflows or underflows a long double.
Result<Value> math_hypot(Runtime& rt, const CallInfo& info) {
  long double sum = 0;
  bool is_infinite = false;
  for (const Value argument : info.arguments()) {
    const long double side = TRY(to_number(rt, argument));
    is_infinite |= std::isinf(side);
    sum += side * side;
  }
  return Value::number(is_infinite ? kInfinity : static_cast<double>(std::sqrt(sum)));
}

// 21.3.2.28, by xorshift128+.
Result<Value> math_random(Runtime& rt, const CallInfo&) {
  std::array<uint64_t, 2>& state = library_state(rt).random_state;
  if ((state[0] | state[1]) == 0) [[unlikely]] {
    state = {0x9e37'79b9'7f4a'7c15, 0xbf58'476d'1ce4'e5b9};
    if (!rt.options.predictable) SHOAL_CHECK(getrandom(state.data(), sizeof state, 0) == sizeof state);
  }
  const uint64_t mixed = state[0] ^ (state[0] << 23);
  state = {state[1], mixed ^ state[1] ^ (mixed >> 18) ^ (state[1] >> 5)};
  return Value::from_double(static_cast<double>((state[0] + state[1]) >> 11) * 0x1p-53);
}

// A sum of finite doubles with no rounding: a fixed-point number in units of the smallest double. Each digit holds 32
// bits, with room to spare so that carries can wait.
class ExactSum {
 public:
  void add(double x) {
    const auto bits = std::bit_cast<uint64_t>(x);
    const uint64_t exponent = (bits >> 52) & 0x7ff;
    const __int128 significand = (bits & ((uint64_t{1} << 52) - 1)) | (exponent > 0 ? uint64_t{1} << 52 : 0);
    const uint64_t position = exponent > 0 ? exponent - 1 : 0;
    const __int128 shifted = significand << (position % 32);
    digits_[position / 32] += x < 0 ? -shifted : shifted;
    if (++count_ % (uint64_t{1} << 40) == 0) carry();
  }

  double round() {
    carry();
    const bool is_negative = digits_.back() < 0;
    if (is_negative) {
      for (__int128& digit : digits_) digit = -digit;
      carry();
    }
    // The top three digits have at least 65 bits. What lies below them can only break a tie.
    size_t low = digits_.size() - 3;
    while (low > 0 && digits_[low + 2] == 0) --low;
    const bool is_inexact =
        std::any_of(digits_.begin(), digits_.begin() + low, [](__int128 digit) { return digit != 0; });
    const __int128 top = digits_[low + 2] << 64 | digits_[low + 1] << 32 | digits_[low] | is_inexact;
    return std::ldexp(static_cast<double>(is_negative ? -top : top), static_cast<int>(32 * low) - 1074);
  }

 private:
  void carry() {
    for (size_t i = 0; i + 1 < digits_.size(); ++i) {
      digits_[i + 1] += digits_[i] >> 32;
      digits_[i] &= 0xffff'ffff;
    }
  }

  std::array<__int128, 69> digits_{};
  uint64_t count_ = 0;
};

Result<Value> math_sum_precise(Runtime& rt, const CallInfo& info) {
  ExactSum finite;
  double not_finite = 0;
  bool only_negative_zeros = true;
  TRY(iterate(rt, info[0], [&](Value value) -> Result<void> {
    if (!value.is_number()) return throw_is_not(rt, value, "a number");
    const double number = value.as_number();
    only_negative_zeros &= is_negative_zero(number);
    if (std::isfinite(number))
      finite.add(number);
    else
      not_finite += number;
    return {};
  }));
  return Value::number(only_negative_zeros ? -0.0 : not_finite != 0 ? not_finite : finite.round());
}

constexpr Row kRows[] = {
    Row::constant("E", std::numbers::e),
    Row::constant("LN10", std::numbers::ln10),
    Row::constant("LN2", std::numbers::ln2),
    Row::constant("LOG10E", std::numbers::log10e),
    Row::constant("LOG2E", std::numbers::log2e),
    Row::constant("PI", std::numbers::pi),
    Row::constant("SQRT1_2", std::numbers::sqrt2 / 2),
    Row::constant("SQRT2", std::numbers::sqrt2),
    Row::method("abs", unary<std::fabs>, 1, Known::MathAbs),
    Row::method("acos", unary<std::acos>, 1, Known::MathAcos),
    Row::method("acosh", unary<std::acosh>, 1),
    Row::method("asin", unary<std::asin>, 1, Known::MathAsin),
    Row::method("asinh", unary<std::asinh>, 1),
    Row::method("atan", unary<std::atan>, 1, Known::MathAtan),
    Row::method("atanh", unary<std::atanh>, 1),
    Row::method("atan2", binary<std::atan2>, 2, Known::MathAtan2),
    Row::method("cbrt", unary<cube_root>, 1),
    Row::method("ceil", unary<std::ceil>, 1, Known::MathCeil),
    Row::method("clz32", unary<count_leading_zeros>, 1, Known::MathClz32),
    Row::method("cos", unary<std::cos>, 1, Known::MathCos),
    Row::method("cosh", unary<std::cosh>, 1),
    Row::method("exp", unary<std::exp>, 1, Known::MathExp),
    Row::method("expm1", unary<std::expm1>, 1),
    Row::method("f16round", unary<round_to_float16>, 1),
    Row::method("floor", unary<std::floor>, 1, Known::MathFloor),
    Row::method("fround", unary<round_to_float32>, 1, Known::MathFround),
    Row::method("hypot", math_hypot, 2),
    Row::method("imul", binary<multiply_int32>, 2, Known::MathImul),
    Row::method("log", unary<std::log>, 1, Known::MathLog),
    Row::method("log1p", unary<std::log1p>, 1),
    Row::method("log10", unary<std::log10>, 1),
    Row::method("log2", unary<std::log2>, 1),
    Row::method("max", math_extreme<true>, 2, Known::MathMax),
    Row::method("min", math_extreme<false>, 2, Known::MathMin),
    Row::method("pow", binary<js_pow>, 2, Known::MathPow),
    Row::method("random", math_random, 0),
    Row::method("round", unary<js_round>, 1, Known::MathRound),
    Row::method("sign", unary<js_sign>, 1),
    Row::method("sin", unary<std::sin>, 1, Known::MathSin),
    Row::method("sinh", unary<std::sinh>, 1),
    Row::method("sqrt", unary<std::sqrt>, 1, Known::MathSqrt),
    Row::method("sumPrecise", math_sum_precise, 1),
    Row::method("tan", unary<std::tan>, 1, Known::MathTan),
    Row::method("tanh", unary<std::tanh>, 1),
    Row::method("trunc", unary<std::trunc>, 1, Known::MathTrunc),
    Row::tag("Math"),
};

bool is_any_call(Runtime&, Value, Value, Value) { return true; }
bool takes_number(Runtime&, Value, Value first, Value) { return first.is_number(); }

constexpr LeafMethod kLeaves[] = {
    leaf_method<math_random, is_any_call>("Math.random", types::kDouble),
    leaf_method<unary<js_sign>, takes_number>("Math.sign", types::kNumber),
    leaf_method<unary<std::log2>, takes_number>("Math.log2", types::kNumber),
    leaf_method<unary<std::log10>, takes_number>("Math.log10", types::kNumber),
    leaf_method<unary<std::tanh>, takes_number>("Math.tanh", types::kNumber),
};

constexpr BuiltinObject kTables[] = {object_table(Intrinsic::Math, kRows)};

}  // namespace

void install_math(Runtime& rt) {
  rt.add_builtins(kTables);
  add_leaves(rt, kLeaves);
}

}  // namespace shoal
