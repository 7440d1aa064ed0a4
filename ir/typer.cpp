#include "ir/typer.h"

#include "base/arithmetic.h"
#include "base/boxing.h"

namespace shoal::ir {
namespace {

Range range_of(const Node* node, uint32_t input) { return node->input(input)->type.range; }

Type type_of_constant(const Node* node) {
  if (node->rep() == Rep::Tagged) return type_of_bits(node->payload());
  if (node->rep() != Rep::Float64) return Range{node->integer(), node->integer()};
  const double number = node->number();
  if (!(__builtin_fabs(number) <= kMaxSafeInteger) || __builtin_trunc(number) != number || is_negative_zero(number))
    return {};
  return Range{static_cast<int64_t>(number), static_cast<int64_t>(number)};
}

Type type_of_phi(const Node* phi) {
  // A counter that cannot wrap never gets back past where it began.
  if (phi->rep() == Rep::Int32 && phi->control()->is(Op::Loop)) {
    const Node* next = phi->input(1)->underlying();
    const bool adds = unchecked(next->op()) == Op::Add;
    const bool subtracts = unchecked(next->op()) == Op::Sub;
    if ((adds || subtracts) && next->input(0)->underlying() == phi && (next->is_guard() || next->never_wraps())) {
      const Range step = adds ? range_of(next, 1) : Range{0, 0} - range_of(next, 1);
      const Range all = range_of(phi, 0) | range_of(phi, 1);
      return Range{step.min >= 0 ? range_of(phi, 0).min : all.min, step.max <= 0 ? range_of(phi, 0).max : all.max};
    }
  }
  Type type = phi->input(0)->type;
  for (const Node* input : phi->inputs()) {
    if (input != phi) type = type | input->type;
  }
  return type;
}

// Every integer from 0 that needs no more bits than `max`.
Range same_bits(int64_t max) {
  return {0, static_cast<int64_t>((uint64_t{1} << std::bit_width(static_cast<uint64_t>(max))) - 1)};
}

Type type_of_shift(const Node* node) {
  if (node->rep() != Rep::Int32) return {};
  const Range value = range_of(node, 0);
  if (!node->input(1)->is_constant()) return !node->is(Op::ShiftLeft) && value.min >= 0 ? Range{0, value.max} : Range{};
  const int count = static_cast<int>(node->input(1)->integer() & 31);
  if (node->is(Op::ShiftLeft)) {
    const Range exact = value * Range{int64_t{1} << count, int64_t{1} << count};
    return exact.is(Range::int32()) ? exact : Range{};
  }
  if (node->is(Op::ShiftRight) || value.min >= 0) return Range{value.min >> count, value.max >> count};
  return count == 0 ? Range{} : Range{0, UINT32_MAX >> count};
}

Type type_of_load(const Node* node) {
  switch (node->access().type) {
    case MemoryType::Int8:
      return Range{INT8_MIN, INT8_MAX};
    case MemoryType::Uint8:
      return Range{0, UINT8_MAX};
    case MemoryType::Int16:
      return Range{INT16_MIN, INT16_MAX};
    case MemoryType::Uint16:
      return Range{0, UINT16_MAX};
    default:
      return {};
  }
}

Range if_within(Range range, Range bounds) { return range.is(bounds) ? range : Range{}; }

}  // namespace

TypeSet type_of_bits(uint64_t bits) {
  if (bits >= boxing::kInt32Tag) return types::kInt32;
  if (bits >= boxing::kDoubleOffset) return types::kDouble;
  switch (bits) {
    case boxing::kHole:
      return types::kHole;
    case boxing::kNull:
      return types::kNull;
    case boxing::kUndefined:
      return types::kUndefined;
    case boxing::kTrue:
    case boxing::kFalse:
      return types::kBoolean;
    default:
      return types::kAny;
  }
}

Range exact_range(Op op, Range left, Range right) {
  return unchecked(op) == Op::Add ? left + right : unchecked(op) == Op::Sub ? left - right : left * right;
}

Range exact_range(const Node* node) { return exact_range(node->op(), range_of(node, 0), range_of(node, 1)); }

Type infer_type(const Graph& graph, const Node* node) {
  const auto left = [node] { return range_of(node, 0); };
  const auto right = [node] { return range_of(node, 1); };
  switch (node->op()) {
    case Op::Constant:
      return type_of_constant(node);
    case Op::Phi:
      return type_of_phi(node);
    case Op::Select:
      return node->input(0)->type | node->input(1)->type;
    case Op::Narrow:
    case Op::GuardThat:
    case Op::GuardReturned:
      return node->input(0)->type;
    case Op::GuardType:
      return node->input(0)->type & node->types();
    case Op::GuardBounds:
      return Type(Range{0, std::max<int64_t>(right().max - 1, 0)}) & left();
    case Op::GuardShape: {
      const std::vector<ShapeId>& shapes = graph.shapes_of(node);
      return node->input(0)->type & Type(types::kCell, shapes.size() == 1 && graph.are_stable(shapes) ? shapes[0] : 0);
    }
    case Op::New: {
      const Node* shape = node->input(0);
      const bool is_stable = shape->is_constant() && graph.is_stable(shape->integer());
      return {type_of_kind(graph.layout_of(node).kind), is_stable ? static_cast<ShapeId>(shape->integer()) : 0};
    }
    case Op::Load:
    case Op::LoadImmutable:
      return type_of_load(node);

    case Op::BoxInt32:
      return types::kInt32;
    case Op::BoxBool:
      return types::kBoolean;
    case Op::BoxDouble:
      return types::kDouble;
    case Op::BoxNumber:
      return types::kNumber;

    case Op::CheckedAdd:
    case Op::CheckedSub:
    case Op::CheckedMul:
      return exact_range(node);
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
      return node->rep() == Rep::Int32 && !node->never_wraps() ? if_within(exact_range(node), Range::int32())
                                                               : exact_range(node);
    case Op::Div:
      return right().min > 0 ? left() | Range{0, 0} : Range{};
    case Op::Mod:
      return right().min > 0 ? (left() | Range{0, 0}) & Range{1 - right().max, right().max - 1} : Range{};
    case Op::And:
      if (left().min < 0 && right().min < 0) return {};
      return Range{0, std::min(left().min < 0 ? INT64_MAX : left().max, right().min < 0 ? INT64_MAX : right().max)};
    case Op::Or:
    case Op::Xor:
      return left().min >= 0 && right().min >= 0 ? same_bits(std::max(left().max, right().max)) : Range{};
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::ShiftRightLogical:
      return type_of_shift(node);
    case Op::Min:
      return Range{std::min(left().min, right().min), std::min(left().max, right().max)};
    case Op::Max:
      return Range{std::max(left().min, right().min), std::max(left().max, right().max)};
    case Op::LeadingZeros:
      return Range{0, 32};

    // Doubles add and multiply integers exactly while the results are safe.
    case Op::FloatAdd:
      return left().is_known() && right().is_known() ? if_within(left() + right(), Range::safe_integers()) : Range{};
    case Op::FloatSub:
      return left().is_known() && right().is_known() ? if_within(left() - right(), Range::safe_integers()) : Range{};
    case Op::FloatMul: {
      // Zero times a negative number is -0.
      const bool may_be_negative_zero =
          (left().contains(0) && right().min < 0) || (right().contains(0) && left().min < 0);
      return may_be_negative_zero ? Range{} : if_within(left() * right(), Range::safe_integers());
    }
    case Op::IntToFloat:
      return if_within(left(), Range::safe_integers());
    case Op::FloatToInt:
      return node->rep() == Rep::Int32 ? if_within(left(), Range::int32()) : left();
    case Op::WrapToInt32:
    case Op::Truncate:
      return if_within(left(), Range::int32());
    case Op::SignExtend:
      return left();
    case Op::ZeroExtend:
      if (node->input(0)->rep() == Rep::Bool) return Range{0, 1};
      return left().min >= 0 ? left() : Range{0, UINT32_MAX};
    default:
      return {};
  }
}

}  // namespace shoal::ir
