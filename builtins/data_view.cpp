// DataView (25.3).
#include "builtins/buffers.h"
#include "builtins/leaves.h"

namespace shoal {
namespace {

struct DataView : BufferView {
  static constexpr CellKind kKind = CellKind::DataView;
};

// 25.3.2.1
Result<Value> data_view_constructor(Runtime& rt, const CallInfo& info) {
  if (!info.is_construct()) return throw_requires_new(rt, info);
  auto* buffer = info[0].try_as<ArrayBuffer>();
  if (!buffer) return throw_is_not(rt, info[0], "an ArrayBuffer");
  const uint64_t offset = TRY(to_index(rt, info[1]));
  const auto check_bounds = [&](uint64_t end, uint64_t buffer_length) -> Result<void> {
    if (end > buffer_length) return throw_range_error(rt, "The DataView is outside the bounds of the buffer");
    return {};
  };
  if (buffer->is_detached) return throw_detached(rt);
  const size_t buffer_length = buffer->byte_length();
  TRY(check_bounds(offset, buffer_length));
  const bool tracks_length = info[2].is_undefined() && buffer->is_resizable;
  const uint64_t length = tracks_length            ? 0
                          : info[2].is_undefined() ? buffer_length - offset
                                                   : TRY(to_index(rt, info[2]));
  TRY(check_bounds(offset + length, buffer_length));

  auto* view = TRY(create_from_constructor<DataView>(rt, info, Intrinsic::DataViewPrototype));
  if (buffer->is_detached) return throw_detached(rt);
  TRY(check_bounds(offset + length, buffer->byte_length()));
  view->buffer = buffer;
  view->data = buffer->data + offset;
  view->fixed_length = length;
  view->byte_offset = offset;
  view->type = ElementType::Uint8;
  view->tracks_length = tracks_length;
  return view;
}

// 25.3.4.1
Result<Value> data_view_buffer(Runtime& rt, const CallInfo& info) { return TRY(this_as<DataView>(rt, info))->buffer; }

// 25.3.4.2
Result<Value> data_view_byte_length(Runtime& rt, const CallInfo& info) {
  return Value::number(TRY(this_as<DataView>(rt, info))->current_length().value_or(0));
}

// 25.3.4.3
Result<Value> data_view_byte_offset(Runtime& rt, const CallInfo& info) {
  const DataView* view = TRY(this_as<DataView>(rt, info));
  return Value::number(view->current_length() ? view->byte_offset : 0);
}

SHOAL_INLINE Result<uint64_t> to_offset(Runtime& rt, Value value) {
  return value.is_int32() && value.as_int32() >= 0 ? value.as_int32() : to_index(rt, value);
}

SHOAL_INLINE Result<uint8_t*> locate(Runtime& rt, DataView* view, uint64_t offset, size_t size) {
  if (offset + size > TRY(checked_length(rt, view)))
    return throw_range_error(rt, "Offset is outside the bounds of the DataView");
  return view->data + offset;
}

// Converts between the machine's order, which is little-endian, and the requested one.
template <size_t kSize>
void copy_in_order(const uint8_t* from, uint8_t* to, bool is_little_endian) {
  uint64_t bits = 0;
  std::memcpy(&bits, from, kSize);
  if (!is_little_endian) bits = __builtin_bswap64(bits) >> (64 - 8 * kSize);
  std::memcpy(to, &bits, kSize);
}

// 25.3.1.5 GetViewValue
template <ElementType kType>
Result<Value> data_view_get(Runtime& rt, const CallInfo& info) {
  DataView* view = TRY(this_as<DataView>(rt, info));
  const uint64_t offset = TRY(to_offset(rt, info[0]));
  alignas(8) uint8_t bytes[size_of(kType)];
  copy_in_order<sizeof bytes>(TRY(locate(rt, view, offset, sizeof bytes)), bytes,
                              info.count > 1 && to_boolean(info[1]));
  return read_element(rt, kType, bytes);
}

// 25.3.1.6 SetViewValue
template <ElementType kType>
Result<Value> data_view_set(Runtime& rt, const CallInfo& info) {
  DataView* view = TRY(this_as<DataView>(rt, info));
  const uint64_t offset = TRY(to_offset(rt, info[0]));
  alignas(8) uint8_t bytes[size_of(kType)];
  write_element(kType, bytes, TRY(to_element_numeric(rt, kType, info[1])));
  copy_in_order<sizeof bytes>(bytes, TRY(locate(rt, view, offset, sizeof bytes)),
                              info.count > 2 && to_boolean(info[2]));
  return kUndefined;
}

constexpr Row kConstructorRows[] = {prototype_row(Intrinsic::DataViewPrototype)};

constexpr Known operator+(Known first, ElementType type) {
  return static_cast<Known>(std::to_underlying(first) + std::to_underlying(type));
}

#define ACCESSORS(Name)                                                                                       \
  Row::method("get" #Name, data_view_get<ElementType::Name>, 1, Known::FirstDataViewGet + ElementType::Name), \
      Row::method("set" #Name, data_view_set<ElementType::Name>, 2, Known::FirstDataViewSet + ElementType::Name)
constexpr Row kPrototypeRows[] = {
    constructor_row(Intrinsic::DataView),
    Row::accessor("buffer", data_view_buffer),
    Row::accessor("byteLength", data_view_byte_length),
    Row::accessor("byteOffset", data_view_byte_offset),
    ACCESSORS(Int8),
    ACCESSORS(Uint8),
    ACCESSORS(Int16),
    ACCESSORS(Uint16),
    ACCESSORS(Int32),
    ACCESSORS(Uint32),
    ACCESSORS(Float16),
    ACCESSORS(Float32),
    ACCESSORS(Float64),
    ACCESSORS(BigInt64),
    ACCESSORS(BigUint64),
    Row::tag("DataView"),
};
#undef ACCESSORS

template <ElementType kType>
bool reads_within_bounds(Runtime&, Value receiver, Value offset, Value) {
  const auto* view = receiver.try_as<DataView>();
  return view && !view->buffer->is_resizable && !view->buffer->is_detached && offset.is_int32() &&
         offset.as_int32() >= 0 && offset.as_int32() + size_of(kType) <= view->fixed_length;
}

#define LEAF(Name)                                                                                            \
  leaf_method<data_view_get<ElementType::Name>, reads_within_bounds<ElementType::Name>>("DataView.get" #Name, \
                                                                                        types::kNumber)
constexpr LeafMethod kLeaves[] = {LEAF(Int8),  LEAF(Uint8),  LEAF(Int16),   LEAF(Uint16),
                                  LEAF(Int32), LEAF(Uint32), LEAF(Float32), LEAF(Float64)};
#undef LEAF

constexpr BuiltinObject kTables[] = {
    constructor_table(Intrinsic::DataView, "DataView", data_view_constructor, 1, kConstructorRows),
    object_table(Intrinsic::DataViewPrototype, kPrototypeRows),
};

}  // namespace

void install_data_view(Runtime& rt) {
  rt.add_builtins(kTables);
  add_leaves(rt, kLeaves);
}

}  // namespace shoal
