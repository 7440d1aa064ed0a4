#include "ir/evaluate.h"

#include <cmath>

#include "base/arithmetic.h"
#include "base/boxing.h"

namespace shoal::ir {
namespace {

uint64_t bits_of(double number) { return std::isnan(number) ? boxing::kCanonicalNaN : std::bit_cast<uint64_t>(number); }
uint64_t box_int32(int32_t value) { return boxing::kInt32Tag | static_cast<uint32_t>(value); }

std::optional<uint64_t> evaluate_unwrapped(const Node* node, std::span<const uint64_t> inputs) {
  const uint64_t a = inputs[0];
  const uint64_t b = inputs.size() > 1 ? inputs[1] : 0;
  const auto signed_a = static_cast<int64_t>(a);
  const auto signed_b = static_cast<int64_t>(b);
  const auto x = std::bit_cast<double>(a);
  const auto y = std::bit_cast<double>(b);
  const bool is_narrow = node->input(0)->rep() == Rep::Int32;
  const uint64_t unsigned_a = is_narrow ? static_cast<uint32_t>(a) : a;
  const uint64_t count = b & (is_narrow ? 31 : 63);

  switch (node->op()) {
    case Op::Select:
      return inputs[2] ? a : b;
    case Op::BoxInt32:
      return box_int32(static_cast<int32_t>(a));
    case Op::BoxBool:
      return boxing::kFalse | a;
    case Op::BoxNumber:
      if (const auto integer = exact_int32(x)) return box_int32(*integer);
      [[fallthrough]];
    case Op::BoxDouble:
      return bits_of(x) + boxing::kDoubleOffset;
    case Op::UnboxBool:
      return a & 1;
    case Op::UnboxNumber:
      return a >= boxing::kInt32Tag ? bits_of(static_cast<int32_t>(a)) : a - boxing::kDoubleOffset;
    case Op::WrapToInt32:
      return double_to_int32(x);
    case Op::CanonicalNaN:
      return bits_of(x);

    case Op::Add:
      return a + b;
    case Op::Sub:
      return a - b;
    case Op::Mul:
      return a * b;
    case Op::Div:
      return signed_b > 0 ? std::optional<uint64_t>(signed_a / signed_b) : std::nullopt;
    case Op::Mod:
      return signed_b > 0 ? std::optional<uint64_t>(signed_a % signed_b) : std::nullopt;
    case Op::And:
      return a & b;
    case Op::Or:
      return a | b;
    case Op::Xor:
      return a ^ b;
    case Op::Not:
      return !a;
    case Op::ShiftLeft:
      return a << count;
    case Op::ShiftRight:
      return signed_a >> count;
    case Op::ShiftRightLogical:
      return unsigned_a >> count;
    case Op::Min:
      return std::min(signed_a, signed_b);
    case Op::Max:
      return std::max(signed_a, signed_b);
    case Op::LeadingZeros:
      return std::countl_zero(static_cast<uint32_t>(a));
    case Op::Equal:
      return a == b;
    case Op::Less:
      return signed_a < signed_b;
    case Op::Below:
      return a < b;

    case Op::FloatAdd:
      return bits_of(x + y);
    case Op::FloatSub:
      return bits_of(x - y);
    case Op::FloatMul:
      return bits_of(x * y);
    case Op::FloatDiv:
      return bits_of(x / y);
    case Op::FloatMin:
      return bits_of(js_min(x, y));
    case Op::FloatMax:
      return bits_of(js_max(x, y));
    case Op::FloatNegate:
      return bits_of(-x);
    case Op::FloatAbs:
      return bits_of(std::fabs(x));
    case Op::FloatSqrt:
      return bits_of(std::sqrt(x));
    case Op::FloatFloor:
      return bits_of(std::floor(x));
    case Op::FloatCeil:
      return bits_of(std::ceil(x));
    case Op::FloatTrunc:
      return bits_of(std::trunc(x));
    case Op::FloatNearest:
      return bits_of(std::nearbyint(x));
    case Op::FloatToSingle:
      return bits_of(static_cast<float>(x));
    case Op::FloatEqual:
      return x == y;
    case Op::FloatLess:
      return x < y;
    case Op::FloatLessOrEqual:
      return x <= y;

    case Op::IntToFloat:
      return bits_of(static_cast<double>(signed_a));
    case Op::FloatToInt:
      if (node->rep() == Rep::Int32) return std::fabs(x) < 0x1p31 ? static_cast<int32_t>(x) : INT32_MIN;
      return std::fabs(x) < 0x1p63 ? static_cast<int64_t>(x) : INT64_MIN;
    case Op::AddToTop:
      return a + (node->payload() << 48);
    case Op::ZeroExtend:
      return unsigned_a;
    case Op::UnboxInt32:
    case Op::SignExtend:
    case Op::Truncate:
    case Op::Bitcast:
      return a;
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<uint64_t> evaluate_pure(const Node* node, std::span<const uint64_t> inputs) {
  const std::optional<uint64_t> result = evaluate_unwrapped(node, inputs);
  if (result && node->rep() == Rep::Int32) return static_cast<int32_t>(*result);
  return result;
}

}  // namespace shoal::ir
