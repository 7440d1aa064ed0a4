// Array buffers and their views. The bytes live outside the heap and never move.
#pragma once

#include <memory>
#include <optional>

#include "runtime/object.h"

namespace shoal {

// X(name, C++ type)
#define SHOAL_ELEMENT_TYPES(X) \
  X(Int8, int8_t)              \
  X(Uint8, uint8_t)            \
  X(Uint8Clamped, uint8_t)     \
  X(Int16, int16_t)            \
  X(Uint16, uint16_t)          \
  X(Int32, int32_t)            \
  X(Uint32, uint32_t)          \
  X(Float32, float)            \
  X(Float64, double)           \
  X(Float16, uint16_t)         \
  X(BigInt64, int64_t)         \
  X(BigUint64, uint64_t)

enum class ElementType : uint8_t {
#define X(Name, type) Name,
  SHOAL_ELEMENT_TYPES(X)
#undef X
};

constexpr size_t size_of(ElementType type) {
  constexpr size_t kSizes[] = {
#define X(Name, type) sizeof(type),
      SHOAL_ELEMENT_TYPES(X)
#undef X
  };
  return kSizes[static_cast<size_t>(type)];
}

constexpr bool holds_bigints(ElementType type) { return type >= ElementType::BigInt64; }
constexpr ElementType element_type(ElementsKind kind) {
  return static_cast<ElementType>(static_cast<int>(kind) - static_cast<int>(ElementsKind::FirstTyped));
}

// The memory of a buffer, reserved at its largest size. Agents share a shared buffer's block.
struct DataBlock;

// Shared buffers are of this kind too.
struct ArrayBuffer : Object {
  static constexpr CellKind kKind = CellKind::ArrayBuffer;

  // Zero-filled. Throws a RangeError if there is no such memory. With a maximum, the buffer can be resized.
  static Result<ArrayBuffer*> make(Runtime& rt, Object* prototype, uint64_t byte_length,
                                   std::optional<uint64_t> max_byte_length, bool is_shared);
  static ArrayBuffer* share(Runtime& rt, Object* prototype, std::shared_ptr<DataBlock> block);

  size_t byte_length() const;
  size_t max_byte_length() const;
  void resize(size_t byte_length);
  // Breaks Protector::NoDetachedBuffers.
  void detach(Runtime& rt);

  uint8_t* data;
  // Only a shared or resizable buffer has one. Any other owns `data`, of fixed_length bytes.
  std::shared_ptr<DataBlock> block;
  size_t fixed_length;
  gc::Heap* heap;
  bool is_shared;
  bool is_resizable;
  bool is_detached;
};

// A typed array or a DataView, whose elements count as Uint8.
struct BufferView : Object {
  static bool has_kind(CellKind kind) { return kind == CellKind::DataView || kind == CellKind::TypedArray; }

  // In elements. None if the buffer is detached or has shrunk from under the view.
  std::optional<size_t> current_length() const {
    if (buffer->is_detached) return std::nullopt;
    return buffer->is_resizable ? length_in_resizable_buffer() : fixed_length;
  }
  std::optional<size_t> length_in_resizable_buffer() const;

  ArrayBuffer* buffer;
  // Neither ever changes. The length is exact while the elements kind is typed and no buffer has been detached.
  uint8_t* data;
  size_t fixed_length;
  size_t byte_offset;
  ElementType type;
  bool tracks_length;
};

struct TypedArray : BufferView {
  static constexpr CellKind kKind = CellKind::TypedArray;

  // With no length, the array tracks that of its resizable buffer.
  static TypedArray* make(Runtime& rt, Object* prototype, ElementType type, ArrayBuffer* buffer, size_t byte_offset,
                          std::optional<size_t> length);
};

Value read_element(Runtime& rt, ElementType type, const uint8_t* address);
// The value must already be a number or a BigInt, as the type requires.
void write_element(ElementType type, uint8_t* address, Value numeric);
Result<Value> to_element_numeric(Runtime& rt, ElementType type, Value value);

}  // namespace shoal
