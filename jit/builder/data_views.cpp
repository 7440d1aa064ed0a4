// A DataView's getters and setters, a byte at a time. LLVM joins the bytes into one access.
#include "jit/builder/builder.h"
#include "runtime/conversions.h"
#include "runtime/typed_array.h"

namespace shoal::jit {

Node* Builder::access_data_view(const Call& call, Known known) {
  const bool is_set = known >= Known::FirstDataViewSet;
  const auto type = static_cast<ElementType>(
      std::to_underlying(known) - std::to_underlying(is_set ? Known::FirstDataViewSet : Known::FirstDataViewGet));
  const size_t operand_count = is_set ? 2 : 1;
  const std::optional<Value> order =
      call.arguments.size() > operand_count ? heap_.value_of(call.arguments[operand_count]) : Value::undefined();
  const bool is_double = type == ElementType::Float64;
  if (call.arguments.size() < operand_count || !order || (type > ElementType::Uint32 && !is_double) ||
      failures().count > 1 || !rt_.is_intact(Protector::NoDetachedBuffers))
    return nullptr;
  heap_.assume(rt_.protector(Protector::NoDetachedBuffers));

  Node* view = expect_kind(call.receiver, CellKind::DataView);
  Node* buffer = a_.load(view, heap_.immutable("view buffer", offsetof(BufferView, buffer)), types::kObject);
  Node* is_resizable =
      a_.load(buffer, heap_.immutable("resizable", offsetof(ArrayBuffer, is_resizable), ir::MemoryType::Uint8));
  guard(a_.add(Op::Equal, {is_resizable, a_.int32(0)}), ExitReason::WrongValue);
  Node* bits = !is_set ? a_.int64(0)
               : is_double
                   ? a_.bitcast(to_double(call.arguments[1]), Rep::Int64)
                   : a_.add(Op::ZeroExtend, Rep::Int64,
                            {wrap_to_int32(call.arguments[1],
                                           is_int32_argument(call.arguments[1]) ? types::kInt32 : types::kNumber)});
  const auto size = static_cast<int32_t>(size_of(type));
  Node* starts =
      a_.add(Op::Max, {a_.add(Op::Sub, {typed_length(view), a_.int32(size - 1)}, ir::kNeverWraps), a_.int32(0)});
  Node* offset = a_.add_guard(Op::GuardBounds, {to_int32(call.arguments[0]), starts}, plan(ExitReason::OutOfBounds));

  Node* data = typed_data(view);
  ir::Access byte = heap_.field("bytes", 0, ir::MemoryType::Uint8, ir::Access::kUntrusted);
  for (; byte.offset < size; ++byte.offset) {
    Node* shift = a_.int64(int64_t{8} * (to_boolean(*order) ? byte.offset : size - 1 - byte.offset));
    if (is_set) {
      store(data, offset, byte, a_.add(Op::Truncate, {a_.add(Op::ShiftRightLogical, {bits, shift})}));
    } else {
      Node* part = a_.add(Op::ZeroExtend, Rep::Int64, {a_.load(data, offset, byte)});
      bits = a_.add(Op::Or, {bits, a_.add(Op::ShiftLeft, {part, shift})});
    }
  }
  if (is_set) return undefined();
  if (is_double) {
    // These bits may be any NaN.
    Node* magnitude = a_.add(Op::And, {bits, a_.int64(INT64_MAX)});
    Node* is_nan =
        a_.add(Op::Below, {a_.int64(std::bit_cast<int64_t>(std::numeric_limits<double>::infinity())), magnitude});
    return box(a_.bitcast(a_.select(is_nan, a_.int64(boxing::kCanonicalNaN), bits), Rep::Float64));
  }
  Node* integer = a_.add(Op::Truncate, {bits});
  if (type == ElementType::Uint32) return box_uint32(integer, failures().count > 0);
  Node* spare = a_.int32(type == ElementType::Int8 || type == ElementType::Int16 ? 32 - 8 * size : 0);
  return box(a_.add(Op::ShiftRight, {a_.add(Op::ShiftLeft, {integer, spare}), spare}));
}

}  // namespace shoal::jit
