#include "runtime/typed_array.h"

#include <sys/mman.h>

#include <atomic>
#include <cstdlib>
#include <cstring>

#include "base/arithmetic.h"
#include "runtime/allocation.h"
#include "runtime/bigint.h"
#include "runtime/cell_layouts.h"
#include "runtime/conversions.h"
#include "runtime/wait_list.h"

namespace shoal {
namespace {

// So that every byte has an array index.
constexpr uint64_t kMaxByteLength = PropertyKey::kMaxIndex + uint64_t{1};

// Null if there is no such memory. The system commits a large allocation only as it is touched, and in small
// pages: the first touch of a huge one can stall the program for longer than any collection.
uint8_t* allocate_zeroed(size_t bytes) {
  // calloc skips the allocator's cache of small blocks.
  constexpr size_t kMaxCachedBytes = 1024;
  if (bytes <= kMaxCachedBytes) {
    auto* block = static_cast<uint8_t*>(std::malloc(bytes + 1));
    if (block) explicit_bzero(block, bytes);
    return block;
  }
  return static_cast<uint8_t*>(std::calloc(bytes, 1));
}

template <typename T>
T load(const uint8_t* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <typename T>
void store(uint8_t* address, T value) {
  std::memcpy(address, &value, sizeof value);
}

// For any buffer, fixed_length is also what the collector has been told of.
ArrayBuffer* make_buffer(Runtime& rt, Object* prototype, uint8_t* data, size_t length) {
  auto* buffer = allocate_object<ArrayBuffer>(rt, prototype);
  buffer->data = data;
  buffer->fixed_length = length;
  buffer->heap = &rt.heap;
  rt.heap.report_external(static_cast<ptrdiff_t>(length));
  return buffer;
}

}  // namespace

struct DataBlock {
  DataBlock(uint8_t* bytes, size_t initial_length, std::optional<size_t> maximum)
      : data(bytes), length(initial_length), max_length(maximum) {}
  ~DataBlock() { std::free(data); }

  uint8_t* data;
  std::atomic<size_t> length;
  std::optional<size_t> max_length;
  WaitList wait_list;
};

std::shared_ptr<WaitList> wait_list_of(ArrayBuffer* buffer) { return {buffer->block, &buffer->block->wait_list}; }

Result<ArrayBuffer*> ArrayBuffer::make(Runtime& rt, Object* prototype, uint64_t byte_length,
                                       std::optional<uint64_t> max_byte_length, bool is_shared) {
  const uint64_t reserved = max_byte_length.value_or(byte_length);
  uint8_t* data = reserved <= kMaxByteLength ? allocate_zeroed(reserved) : nullptr;
  if (!data) return throw_range_error(rt, "Array buffer allocation failed");
  ArrayBuffer* buffer = make_buffer(rt, prototype, data, byte_length);
  buffer->is_shared = is_shared;
  buffer->is_resizable = max_byte_length.has_value();
  if (is_shared || buffer->is_resizable)
    buffer->block = std::make_shared<DataBlock>(data, byte_length, max_byte_length);
  return buffer;
}

ArrayBuffer* ArrayBuffer::share(Runtime& rt, Object* prototype, std::shared_ptr<DataBlock> block) {
  ArrayBuffer* buffer = make_buffer(rt, prototype, block->data, block->length);
  buffer->is_shared = true;
  buffer->is_resizable = block->max_length.has_value();
  buffer->block = std::move(block);
  return buffer;
}

size_t ArrayBuffer::byte_length() const { return block ? block->length.load() : fixed_length; }

size_t ArrayBuffer::max_byte_length() const { return block ? block->max_length.value_or(block->length) : fixed_length; }

void ArrayBuffer::resize(size_t byte_length) {
  size_t old_length = block->length;
  if (is_shared) {
    // Another agent may be growing it too, and it must never shrink.
    while (old_length < byte_length && !block->length.compare_exchange_weak(old_length, byte_length)) {
    }
  } else {
    if (byte_length < old_length) std::memset(data + byte_length, 0, old_length - byte_length);
    block->length = byte_length;
  }
  heap->report_external(static_cast<ptrdiff_t>(byte_length - std::exchange(fixed_length, byte_length)));
}

void release_memory(ArrayBuffer* buffer) {
  if (!buffer->block) std::free(buffer->data);
  buffer->block.reset();
  buffer->data = nullptr;
  if (buffer->heap) buffer->heap->report_external(-static_cast<ptrdiff_t>(std::exchange(buffer->fixed_length, 0)));
}

void ArrayBuffer::detach(Runtime& rt) {
  rt.protector(Protector::NoDetachedBuffers)->invalidate("a buffer was detached");
  is_detached = true;
  release_memory(this);
}

std::optional<size_t> BufferView::length_in_resizable_buffer() const {
  const size_t bytes = buffer->byte_length();
  if (byte_offset > bytes) return std::nullopt;
  const size_t available = (bytes - byte_offset) / size_of(type);
  if (tracks_length) return available;
  return fixed_length <= available ? std::optional(fixed_length) : std::nullopt;
}

TypedArray* TypedArray::make(Runtime& rt, Object* prototype, ElementType type, ArrayBuffer* buffer, size_t byte_offset,
                             std::optional<size_t> length) {
  const auto typed = static_cast<ElementsKind>(static_cast<int>(ElementsKind::FirstTyped) + static_cast<int>(type));
  const Shape* shape = Shape::initial(rt, kKind, prototype, buffer->is_resizable ? ElementsKind::Exotic : typed);
  auto* array = allocate_cell<TypedArray>(rt, shape->id);
  array->buffer = buffer;
  array->data = buffer->data + byte_offset;
  array->fixed_length = length.value_or(0);
  array->byte_offset = byte_offset;
  array->type = type;
  array->tracks_length = !length;
  return array;
}

Value read_element(Runtime& rt, ElementType type, const uint8_t* address) {
  switch (type) {
    case ElementType::Int8:
      return Value::int32(load<int8_t>(address));
    case ElementType::Uint8:
    case ElementType::Uint8Clamped:
      return Value::int32(load<uint8_t>(address));
    case ElementType::Int16:
      return Value::int32(load<int16_t>(address));
    case ElementType::Uint16:
      return Value::int32(load<uint16_t>(address));
    case ElementType::Int32:
      return Value::int32(load<int32_t>(address));
    case ElementType::Uint32:
      return Value::number(load<uint32_t>(address));
    case ElementType::Float32:
      return Value::from_untrusted_double(load<float>(address));
    case ElementType::Float64:
      return Value::from_untrusted_double(load<double>(address));
    case ElementType::Float16:
      return Value::from_untrusted_double(float16_to_double(load<uint16_t>(address)));
    case ElementType::BigInt64:
      return BigInt::from_int64(rt, load<int64_t>(address));
    case ElementType::BigUint64:
      return BigInt::from_uint64(rt, load<uint64_t>(address));
  }
  SHOAL_UNREACHABLE();
}

void write_element(ElementType type, uint8_t* address, Value numeric) {
  const auto integer = [&] { return numeric.is_int32() ? numeric.as_int32() : double_to_int32(numeric.as_double()); };
  switch (type) {
    case ElementType::Int8:
    case ElementType::Uint8:
      return store<uint8_t>(address, integer());
    case ElementType::Uint8Clamped:
      return store(address, clamp_to_uint8(numeric.as_number()));
    case ElementType::Int16:
    case ElementType::Uint16:
      return store<uint16_t>(address, integer());
    case ElementType::Int32:
    case ElementType::Uint32:
      return store(address, integer());
    case ElementType::Float32:
      return store(address, static_cast<float>(numeric.as_number()));
    case ElementType::Float64:
      return store(address, numeric.as_number());
    case ElementType::Float16:
      return store(address, double_to_float16(numeric.as_number()));
    case ElementType::BigInt64:
    case ElementType::BigUint64:
      return store(address, numeric.as<BigInt>()->to_uint64());
  }
}

Result<Value> to_element_numeric(Runtime& rt, ElementType type, Value value) {
  if (holds_bigints(type)) return TRY(to_bigint(rt, value));
  return value.is_number() ? value : Value::number(TRY(to_number(rt, value)));
}

}  // namespace shoal
