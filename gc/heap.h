// The garbage-collected heap: exact inside, conservative on the native stack. docs/gc.md has the whole model.
//
// Any allocation may collect. A cell that a register or a stack word points into stays alive and in place, so C++ holds
// plain pointers in locals. Three rules remain:
//   1. A reference kept in malloc memory needs a root (gc/rooted.h, add_roots) or a trace hook.
//   2. A store into a cell, also of its shape id, needs a barrier, unless nothing has been allocated since that cell.
//   3. A pointer to memory that a cell merely owns does not keep the cell alive: see keep_alive.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>

#include "base/check.h"
#include "gc/cell.h"
#include "gc/options.h"
#include "gc/visitor.h"

namespace shoal::gc {

class Collector;
class RootLink;

// The largest cell that is bump-allocated. A larger one gets blocks of its own and never moves.
inline constexpr size_t kMaxInlineAllocation = size_t{16} << 10;

// Zeroed young memory. An allocation of n bytes fits if top + n <= limit.
struct AllocationBuffer {
  uintptr_t top = 0;
  uintptr_t limit = 0;
};

enum class CollectionKind : uint8_t { Scavenge, Major };

struct HeapSizes {
  size_t cell_bytes() const { return young_bytes + old_bytes + data_bytes + fixed_bytes + large_bytes; }

  size_t young_bytes = 0;
  // The four spaces of old cells: ordinary ones, those with no references, those that never move, and large ones.
  size_t old_bytes = 0;
  size_t data_bytes = 0;
  size_t fixed_bytes = 0;
  size_t large_bytes = 0;
  size_t code_bytes = 0;
  size_t external_bytes = 0;
  size_t committed_bytes = 0;
  size_t nursery_capacity = 0;
};

// What the marking that ends in a major collection took, apart from that pause.
struct MarkingReport {
  uint32_t steps = 0;
  double steps_ms = 0;
  double longest_step_ms = 0;
  double background_ms = 0;
};

struct CollectionReport {
  CollectionKind kind;
  double pause_ms;
  size_t promoted_bytes;
  size_t compacted_bytes;
  // That took part in the scavenge.
  uint32_t threads;
  MarkingReport marking;
  HeapSizes before;
  HeapSizes after;
};

class Heap {
 public:
  explicit Heap(const HeapOptions& options = {});
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  // Runs every remaining finalizer.
  ~Heap();

  void set_layout(uint8_t kind, CellLayout layout);
  // Where the scan of the native stack ends: an address above every frame that holds a reference.
  void set_stack_base(void* base);

  // A young cell with a zeroed body. `bytes` includes the header. Running out of memory ends the process.
  SHOAL_INLINE Cell* allocate(uint8_t kind, uint32_t shape_id, size_t bytes) {
    bytes = (bytes + kWordSize - 1) & ~(kWordSize - 1);
    if (bytes > kMaxInlineAllocation || is_listed_[kind]) [[unlikely]]
      return allocate_special(kind, shape_id, bytes);
    const uint64_t header = Cell::header(shape_id, kind, static_cast<uint16_t>(bytes / kWordSize));
    const uintptr_t address = buffer_.top;
    if (address + bytes > buffer_.limit) [[unlikely]]
      return allocate_slow(header, bytes);
    buffer_.top = address + bytes;
    std::memcpy(reinterpret_cast<void*>(address), &header, sizeof header);
    return reinterpret_cast<Cell*>(address);
  }
  // As `allocate`, but old from the start, and it never moves.
  [[gnu::returns_nonnull]] Cell* allocate_fixed(uint8_t kind, uint32_t shape_id, size_t bytes);

  // For compiled code, which bumps the buffer itself and calls allocate_slow when it is full. The result is young.
  AllocationBuffer& buffer() { return buffer_; }
  [[gnu::returns_nonnull]] Cell* allocate_slow(uint64_t header, size_t bytes);
  // The same for a site whose cells keep surviving. What it allocates becomes old where it stands, and is not copied.
  bool keeps_surviving(uint32_t shape_id) const;
  AllocationBuffer& pretenured_buffer() { return pretenured_buffer_; }
  [[gnu::returns_nonnull]] Cell* allocate_pretenured_slow(uint64_t header, size_t bytes);

  // Header included. Right for large cells too.
  size_t size_of(const Cell* cell) const;
  bool is_young(const Cell* cell) const;

  // After a store to `slot`, which is the cell itself for its shape id. Barriers never collect.
  void write_barrier(Cell* owner, const void* slot) {
    if (owner->needs_barrier()) [[unlikely]]
      record_write(owner, slot);
  }
  // After stores anywhere in the cell, or in malloc memory that its trace hook visits.
  void write_barrier(Cell* owner) {
    if (owner->needs_barrier()) [[unlikely]]
      record_cell(owner);
  }
  void write_barrier_range(Cell* owner, const void* begin, const void* end) {
    if (owner->needs_barrier()) record_range(owner, begin, end);
  }
  void record_write(Cell* owner, const void* slot);
  // Does instead of write_barrier where the cell that was stored is fixed, whatever holds it.
  void marking_barrier(Cell* fixed) {
    if (is_marking_) [[unlikely]]
      record_reference(fixed);
  }

  // Removes the word after the first `kept_words` of a large cell in constant time, by moving those words up. The
  // caller must hold the only reference, and replace it by the result. Null if the cell is small, would have to
  // start in another block, or may be under the marker's eyes.
  Cell* trim_front(Cell* cell, size_t kept_words);

  // The cell never moves again, so code may embed its address. This does not keep it alive.
  void make_immovable(Cell* cell);

  // Gives a fixed cell an id for cells' headers. It is never 0, and is reused after the cell dies.
  uint32_t register_shape(Cell* shape);
  Cell* shape(uint32_t id) const { return shapes_[id]; }
  Cell* const* shape_table() const { return shapes_; }

  // The same for the cell's whole life. Never collects.
  uint32_t identity_hash(Cell* cell);

  // A root callback may run several times in a collection. No callback may allocate.
  void add_roots(std::function<void(Visitor&)> callback);
  // Runs after tracing, in scavenges too, and before any finalizer.
  void add_weak_callback(std::function<void(WeakVisitor&)> callback);
  void set_observer(std::function<void(const CollectionReport&)> observer);

  // Memory that cells have acquired (or, if negative, released) outside the heap. It brings the next collection
  // nearer, but never collects, so a finalizer may call it.
  void report_external(ptrdiff_t bytes);

  // Compiled code lives apart, and dies with the cells that own it. This only serves `sizes`.
  void set_code_measure(std::function<size_t()> measure);

  // In one pause. A major collection frees everything that is unreachable now.
  void collect(CollectionKind kind);
  // The parts of a major collection that lets the program run. The heap calls them by itself as it grows.
  void start_marking();
  void advance_marking(size_t bytes);
  void finish_marking();
  bool is_marking() const { return is_marking_; }

  HeapSizes sizes() const;

 private:
  friend class Collector;
  friend class NoCollectionScope;
  friend class RootLink;

  [[gnu::returns_nonnull]] Cell* allocate_special(uint8_t kind, uint32_t shape_id, size_t bytes);
  void record_cell(Cell* owner);
  void record_reference(Cell* fixed);
  void record_range(Cell* owner, const void* begin, const void* end);

  AllocationBuffer buffer_;
  AllocationBuffer pretenured_buffer_;
  Cell** shapes_ = nullptr;
  RootLink* rooted_ = nullptr;
  Collector* collector_ = nullptr;
  uint32_t no_collection_depth_ = 0;
  bool is_marking_ = false;
  // The kinds that have a finalize or a prune hook.
  bool is_listed_[256] = {};
};

// While one exists, the heap grows instead of collecting.
class NoCollectionScope {
 public:
  explicit NoCollectionScope(Heap& heap) : heap_(heap) { ++heap_.no_collection_depth_; }
  NoCollectionScope(const NoCollectionScope&) = delete;
  NoCollectionScope& operator=(const NoCollectionScope&) = delete;
  ~NoCollectionScope() { --heap_.no_collection_depth_; }

 private:
  Heap& heap_;
};

// Keeps a cell alive and in place up to this point.
SHOAL_INLINE void keep_alive(const void* cell) { asm volatile("" : : "g"(cell) : "memory"); }

}  // namespace shoal::gc
