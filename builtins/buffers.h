// What the built-ins on array buffers and their views share.
#pragma once

#include "base/arithmetic.h"
#include "builtins/support.h"
#include "runtime/typed_array.h"

namespace shoal {

[[nodiscard]] inline Failure throw_detached(Runtime& rt) { return throw_type_error(rt, "The ArrayBuffer is detached"); }

// In elements. Throws if the buffer is detached, or has shrunk from under the view.
inline Result<size_t> checked_length(Runtime& rt, const BufferView* view) {
  if (!view->buffer->is_resizable && !view->buffer->is_detached) [[likely]]
    return view->fixed_length;
  if (const std::optional<size_t> length = view->current_length()) return *length;
  return view->buffer->is_detached ? throw_detached(rt)
                                   : throw_type_error(rt, "The view is outside its ArrayBuffer's bounds");
}

inline uint8_t* element_address(TypedArray* array, size_t index) { return array->data + index * size_of(array->type); }

// TypedArrayGetElement: undefined out of bounds.
inline Value typed_element(Runtime& rt, TypedArray* array, uint64_t index) {
  if (index >= array->current_length().value_or(0)) return kUndefined;
  return read_element(rt, array->type, element_address(array, index));
}

// TypedArraySetElement: converts the value, and then does nothing out of bounds.
Result<void> set_typed_element(Runtime& rt, TypedArray* array, uint64_t index, Value value);

// A new array with a buffer of its own. Null means the prototype for its type.
Result<TypedArray*> allocate_typed_array(Runtime& rt, ElementType type, uint64_t length, Object* prototype = nullptr);

// 23.2.4.2 TypedArrayCreateFromCtor
Result<TypedArray*> construct_typed_array(Runtime& rt, Value constructor, std::initializer_list<Value> arguments);

// Copies and converts `count` elements, which may overlap. Throws if only one of the two holds BigInts.
Result<void> copy_typed_elements(Runtime& rt, TypedArray* target, size_t index, TypedArray* source, size_t count);

// Gets, converts and stores the first `count` elements of any object.
Result<void> copy_array_like(Runtime& rt, TypedArray* target, size_t index, Object* source, uint64_t count);

constexpr Intrinsic constructor_of(ElementType type) { return Intrinsic::Int8Array + 2 * static_cast<int>(type); }

// Calls visit(T*) with the C++ type of the elements, if they are numbers of a type that C++ has.
template <typename R, typename Visit>
R with_number_type(ElementType type, R otherwise, Visit visit) {
  switch (type) {
    case ElementType::Int8:
      return visit(static_cast<int8_t*>(nullptr));
    case ElementType::Uint8:
    case ElementType::Uint8Clamped:
      return visit(static_cast<uint8_t*>(nullptr));
    case ElementType::Int16:
      return visit(static_cast<int16_t*>(nullptr));
    case ElementType::Uint16:
      return visit(static_cast<uint16_t*>(nullptr));
    case ElementType::Int32:
      return visit(static_cast<int32_t*>(nullptr));
    case ElementType::Uint32:
      return visit(static_cast<uint32_t*>(nullptr));
    case ElementType::Float32:
      return visit(static_cast<float*>(nullptr));
    case ElementType::Float64:
      return visit(static_cast<double*>(nullptr));
    default:
      return otherwise;
  }
}

// As storing to any typed array but a clamped one does.
template <typename To, typename From>
To convert_number(From number) {
  if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>)
    return static_cast<To>(double_to_int32(number));
  else
    return static_cast<To>(number);
}

// The tables of %TypedArray%.prototype, in typed_array_prototype.cpp.
void install_typed_array_prototype(Runtime& rt);

// Uint8Array's conversions to and from text, in uint8_array_text.cpp.
Result<Value> uint8_array_from_base64(Runtime& rt, const CallInfo& info);
Result<Value> uint8_array_from_hex(Runtime& rt, const CallInfo& info);
Result<Value> uint8_array_set_from_base64(Runtime& rt, const CallInfo& info);
Result<Value> uint8_array_set_from_hex(Runtime& rt, const CallInfo& info);
Result<Value> uint8_array_to_base64(Runtime& rt, const CallInfo& info);
Result<Value> uint8_array_to_hex(Runtime& rt, const CallInfo& info);

}  // namespace shoal
