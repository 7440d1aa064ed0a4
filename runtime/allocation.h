// Typed cells from the heap. No constructor runs: all zeros is the empty state of every member, smart pointers and
// vectors included.
#pragma once

#include "runtime/runtime.h"

namespace shoal {

template <typename T>
SHOAL_INLINE T* allocate_cell(Runtime& rt, ShapeId shape = 0, size_t bytes = sizeof(T)) {
  return static_cast<T*>(rt.heap.allocate(static_cast<uint8_t>(T::kKind), shape, bytes));
}

template <typename T>
T* allocate_fixed(Runtime& rt, ShapeId shape = 0, size_t bytes = sizeof(T)) {
  return static_cast<T*>(rt.heap.allocate_fixed(static_cast<uint8_t>(T::kKind), shape, bytes));
}

}  // namespace shoal
