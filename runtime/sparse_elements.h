// Elements in a hash table, for objects whose indices are far apart or have unusual attributes.
#pragma once

#include "runtime/shape.h"

namespace shoal {

// The value is the hole if there is no such element, and an AccessorPair if the attributes say so.
struct Element {
  Value value;
  WideAttributes attributes;
};

struct alignas(Value) SparseElements : Cell {
  static constexpr CellKind kKind = CellKind::SparseElements;

  // A removed element keeps its entry, with the hole as its value, until the table is rebuilt.
  struct Entry {
    bool is_used() const { return tag != 0; }

    uint32_t index;
    Attributes attributes;
    // Makes this word read as a number to the collector.
    alignas(2) uint16_t tag;
    Value value;
  };

  static SparseElements* make(Runtime& rt, uint32_t expected_count);

  Element find(uint32_t index);
  bool is_full() const { return used_count >= capacity / 2; }
  // The table must not be full, unless it has the index.
  void put(Runtime& rt, uint32_t index, Element element);
  void remove(uint32_t index);
  // A copy with room to grow.
  SparseElements* rebuild(Runtime& rt);

  std::span<Entry> entries() { return {reinterpret_cast<Entry*>(this + 1), capacity}; }

  uint32_t capacity;
  uint32_t used_count;
  uint32_t live_count;
  // No index that it ever held is higher.
  uint32_t highest_index;
  bool has_unusual_attributes;

 private:
  Entry& entry_for(uint32_t index);
};

}  // namespace shoal
