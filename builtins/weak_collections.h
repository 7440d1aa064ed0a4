// Tables that do not keep their keys alive, and finalization.
#pragma once

#include "runtime/runtime.h"

namespace shoal {

// Open addressing by identity hash. The collector turns a dead key into null, which also marks a removed one.
// A table with one entry serves as a weak reference.
struct WeakTable : Cell {
  static constexpr CellKind kKind = CellKind::WeakTable;

  struct Entry {
    bool is_live() const { return !key.is_hole() && !key.is_null(); }

    Value key;
    Value value;
  };

  static WeakTable* make(Runtime& rt, uint32_t capacity = 4);
  static WeakTable* make_reference(Runtime& rt, Value target);

  // The target of a reference, or null.
  Value target() { return entries()[0].key; }

  std::span<Entry> entries() { return {reinterpret_cast<Entry*>(this + 1), capacity}; }
  Entry* find(Runtime& rt, Value key);
  // Returns the table to use from now on.
  [[nodiscard]] WeakTable* put(Runtime& rt, Value key, Value value);

  uint32_t capacity;  // A power of two.
  uint32_t used;      // Dead and removed entries included.
};

// Queues a cleanup job for each registered target that has died. Returns whether there were any.
bool enqueue_finalization_jobs(Runtime& rt);

}  // namespace shoal
