// The header that starts everything in the heap.
//
//   byte  0 .. 3      4      5       6 .. 7
//         shape id    kind   flags   size in words
//
// The header alone gives a cell's size and, through its kind's CellLayout, which words are values.
// A fresh young cell has no flag set, so compiled code writes the whole header as one constant.
#pragma once

#include <cstddef>
#include <cstdint>

namespace shoal::gc {

class Heap;
class Visitor;
class WeakVisitor;

inline constexpr size_t kWordSize = 8;

struct Cell {
  // A store into this cell must call Heap::record_write. This one bit serves the generational and the marking barrier.
  static constexpr uint8_t kNeedsBarrier = 1 << 0;
  // Never moves. A young one is tenured where it stands.
  static constexpr uint8_t kImmovable = 1 << 1;
  // Its address has been given out as its identity hash, so a move must take the hash along.
  static constexpr uint8_t kHashed = 1 << 2;
  // It has moved since: the hash is in one more word after its end.
  static constexpr uint8_t kHashAppended = 1 << 3;
  // The last three exist only during a collection or a marking.
  static constexpr uint8_t kPinned = 1 << 4;
  static constexpr uint8_t kForwarded = 1 << 5;
  static constexpr uint8_t kEphemeronKey = 1 << 6;

  static constexpr uint64_t header(uint32_t shape_id, uint8_t kind, uint16_t words) {
    return shape_id | (uint64_t{kind} << 32) | (uint64_t{words} << 48);
  }

  bool needs_barrier() const { return (gc_flags & kNeedsBarrier) != 0; }

  // Keeps the cell registered under this id alive (see Heap::register_shape). 0 for none.
  uint32_t shape_id;
  uint8_t raw_kind;
  uint8_t gc_flags;
  // Header included. 0 in a large cell, whose page holds its size.
  uint16_t size_in_words;
};
static_assert(sizeof(Cell) == kWordSize);

// How to scan the cells of one kind. Each word after the header is a value (base/boxing.h), and so possibly a plain
// pointer to a cell, except for the words in [raw_begin, raw_end). The header is word 0, so a field's index is
// its offset divided by 8. Cells move by memcpy and must not point into themselves.
struct CellLayout {
  static constexpr uint32_t kToEnd = UINT32_MAX;

  uint32_t raw_begin = 0;
  uint32_t raw_end = 0;
  // Visits the references that the cell keeps in its raw words or in malloc memory. The program is stopped.
  void (*trace)(Cell*, Visitor&) = nullptr;
  // Frees what a dead cell owns outside the heap. It must not read other cells.
  void (*finalize)(Cell*) = nullptr;
  // Runs on each live cell after a major collection has marked, to drop references to dead cells.
  void (*prune)(Cell*, WeakVisitor&) = nullptr;
  // The words after the raw ones are pairs of a key and a value, and a value lives only as long as its key. A major
  // collection turns a dead pair into null and the hole.
  bool holds_ephemerons = false;
};

}  // namespace shoal::gc
