// Checks the heap's invariants, and aborts with a message if one is broken. No sweep may be under way.
#pragma once

#include <unordered_set>

#include "gc/heap_state.h"

namespace shoal::gc {

class Verifier {
 public:
  explicit Verifier(HeapState& heap) : heap_(heap), pool_(heap.pool) {}

  // Every root and every valid cell points only to valid cells, and every reference from an old cell to a young one is
  // remembered. So is every reference that an old cell has gained since the snapshot, if there is one.
  void check();

  // Whether a missing barrier loses a cell depends on what the marker has seen by then. Comparing with a snapshot finds
  // it every time.
  void take_snapshot(bool is_marking);
  // The marker knows of this cell, so a reference to it needs no barrier if it cannot move.
  void note_shaded(Cell* cell) { shaded_.insert(reinterpret_cast<uint64_t>(cell)); }

 private:
  class References;

  void check_cell(Cell* cell, References& references);
  void check_reference(const Cell* owner, const uint64_t* slot, uint64_t value) const;
  void check_gained(const Cell* owner, const uint64_t* slot, uint64_t value) const;
  std::span<const uint64_t> snapshot_of(const Cell* cell);
  bool is_remembered(const uint64_t* slot) const;

  HeapState& heap_;
  BlockPool& pool_;
  // For each old cell in order of address: its address, a count, and that many references.
  std::vector<uint64_t> snapshot_;
  size_t snapshot_cursor_ = 0;
  std::unordered_set<uint64_t> shaded_;
};

}  // namespace shoal::gc
