#include "ir/evaluate.h"

#include <cmath>

#include "base/arithmetic.h"
#include "base/boxing.h"

namespace shoal::ir {
namespace {

uint64_t bits_of(double number) { return std::isnan(number) ? boxing::kCanonicalNaN : std::bit_cast<uint64_t>(number); }
uint64_t box_int32(int32_t value) { return boxing::kInt32Tag | static_cast<uint32_t>(value); }

// The switch has no default, so that an operation without a meaning fails to build.
std::optional<uint64_t> evaluate_unwrapped(const Node* node, InputBits inputs, Machine* machine) {
  const uint64_t a = inputs.empty() ? 0 : inputs[0];
  const uint64_t b = inputs.size() > 1 ? inputs[1] : 0;
  const auto signed_a = static_cast<int64_t>(a);
  const auto signed_b = static_cast<int64_t>(b);
  const auto x = std::bit_cast<double>(a);
  const auto y = std::bit_cast<double>(b);
  const bool is_narrow = !inputs.empty() && node->input(0)->rep() == Rep::Int32;
  const uint64_t unsigned_a = is_narrow ? static_cast<uint32_t>(a) : a;
  const uint64_t count = b & (is_narrow ? 31 : 63);
  const bool divides = signed_b != 0 && !(signed_b == -1 && signed_a == (is_narrow ? INT32_MIN : INT64_MIN));
  const auto only_if = [](bool holds, uint64_t result) { return holds ? std::optional(result) : std::nullopt; };
  const auto ask = [&](auto method) {
    return machine ? std::optional((machine->*method)(node, inputs)) : std::nullopt;
  };
  const auto if_int32 = [&](int64_t exact) { return only_if(Range::int32().contains(exact), exact); };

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
      return divides ? std::optional<uint64_t>(signed_a / signed_b) : std::nullopt;
    case Op::Mod:
      return divides ? std::optional<uint64_t>(signed_a % signed_b) : std::nullopt;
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

    case Op::Guard:
      return only_if(a != 0, 0);
    case Op::GuardThat:
      return only_if(b != 0, a);
    case Op::GuardType:
      return only_if(ask(&Machine::has_type) == 1, a);
    case Op::GuardShape:
      return only_if(ask(&Machine::has_shape) == 1, a);
    case Op::GuardBounds:
      return only_if(signed_a >= 0 && signed_a < signed_b, a);
    case Op::GuardReturned:
      return only_if(a != boxing::kThrown, a);
    case Op::CheckedAdd:
      return if_int32(signed_a + signed_b);
    case Op::CheckedSub:
      return if_int32(signed_a - signed_b);
    case Op::CheckedMul:
      return if_int32(signed_a * signed_b);

    case Op::Parameter:
    case Op::StackPointer:
      return ask(&Machine::environment);
    case Op::Is:
      return ask(&Machine::has_type);
    case Op::HasShape:
      return ask(&Machine::has_shape);
    case Op::Load:
    case Op::LoadImmutable:
      return ask(&Machine::load);
    case Op::Store:
      return ask(&Machine::store);
    case Op::New:
    case Op::NewZeroed:
    case Op::ArgumentList:
      return ask(&Machine::allocate);
    case Op::Call:
    case Op::CallSelf:
    case Op::CallLeaf:
    case Op::CallPure:
      return ask(&Machine::call);

    // These do nothing when they run, but must not be folded away.
    case Op::Narrow:
    case Op::Interior:
    case Op::KeepAlive:
    case Op::LoopEntry:
    case Op::FrameState:
    case Op::Virtual:
    case Op::VirtualAgain:
      return only_if(machine != nullptr, a);

    // These are never among the nodes of a block. The evaluator follows them itself.
    case Op::Constant:
    case Op::Reference:
    case Op::Phi:
    case Op::Start:
    case Op::Merge:
    case Op::Loop:
    case Op::IfTrue:
    case Op::IfFalse:
    case Op::Case:
    case Op::Default:
    case Op::Branch:
    case Op::Switch:
    case Op::Return:
    case Op::Exit:
    case Op::End:
    case Op::Dead:
      break;
  }
  return std::nullopt;
}

}  // namespace

std::optional<uint64_t> evaluate(const Node* node, InputBits inputs, Machine* machine) {
  const std::optional<uint64_t> result = evaluate_unwrapped(node, inputs, machine);
  if (result && node->rep() == Rep::Int32) return static_cast<int32_t>(*result);
  return result;
}

}  // namespace shoal::ir
