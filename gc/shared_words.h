// Access to the words of cells that another of the collector's threads may touch at the same time. On x86-64 each
// load and store here is one plain move.
#pragma once

#include <atomic>
#include <bit>
#include <cstdint>

#include "gc/cell.h"

namespace shoal::gc {

template <typename T>
T load_shared(const T& place) {
  return std::atomic_ref(const_cast<T&>(place)).load(std::memory_order_acquire);
}

template <typename T>
void store_shared(T& place, T value) {
  std::atomic_ref(place).store(value, std::memory_order_release);
}

inline uint64_t& header_word(Cell* cell) { return *reinterpret_cast<uint64_t*>(cell); }
inline Cell load_header(Cell* cell) { return std::bit_cast<Cell>(load_shared(header_word(cell))); }

// For the one thread that may change this cell's flags. Others may be reading them.
inline void set_flags(Cell* cell, uint8_t flags) { store_shared<uint8_t>(cell->gc_flags, cell->gc_flags | flags); }
inline void clear_flags(Cell* cell, uint8_t flags) { store_shared<uint8_t>(cell->gc_flags, cell->gc_flags & ~flags); }

}  // namespace shoal::gc
