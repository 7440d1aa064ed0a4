// Tri-colour marking with side bits: white has no bit, grey has its first word's bit and is on the worklist, black has
// the bits of all its words. Shading a cell does not touch it, and a short queue prefetches grey cells before their
// scan.
//
// Ephemerons take linear time. A value whose key is still white waits in a table, and the key gets a header flag that
// sends the marker to that table when it scans the key.
#include "gc/marker.h"

#include <array>
#include <unordered_map>

namespace shoal::gc {
namespace {

class MarkLookup final : public WeakVisitor {
 public:
  explicit MarkLookup(const HeapState& heap) : WeakVisitor(true), heap_(heap) {}

  bool is_alive(uint64_t value) const {
    const BlockPool& pool = heap_.pool;
    return !pool.contains(value) || pool.marks().test(pool.word_of(reinterpret_cast<void*>(value)));
  }
  bool is_alive(const Cell* cell) const { return is_alive(reinterpret_cast<uint64_t>(cell)); }
  bool is_shape_alive(uint32_t id) override { return heap_.shapes.table()[id] && is_alive(heap_.shapes.table()[id]); }

 private:
  bool update_slot(uint64_t* slot) override { return is_alive(*slot); }

  const HeapState& heap_;
};

class Marker final : public Visitor {
 public:
  explicit Marker(HeapState& heap)
      : Visitor(true), heap_(heap), pool_(heap.pool), lookup_(heap), shape_is_shaded_(heap.shapes.end()) {}

  void run() {
    for (Cell* cell : heap_.stack_roots) visit_pinned(cell);
    heap_.visit_exact_roots(*this);
    drain();
    clear_weak_references();
    std::erase_if(heap_.old_finalizable, [&](Cell* cell) {
      if (lookup_.is_alive(cell)) return false;
      heap_.layouts.of(cell).finalize(cell);
      return true;
    });
    heap_.shapes.remove_if([&](const Cell* shape) { return !lookup_.is_alive(shape); });
  }

 private:
  static constexpr size_t kPrefetchDistance = 8;
  // Longer runs of values are scanned in pieces, which bounds the worklist.
  static constexpr size_t kMaxScanWords = 1024;

  void visit_slot(uint64_t* slot) override { shade(*slot); }
  void visit_weak_slot(uint64_t* slot) override { weak_slots_.push_back(slot); }
  void visit_pinned(Cell* cell) override { shade(reinterpret_cast<uint64_t>(cell)); }
  void visit_shape(uint32_t id) override {
    if (!std::exchange(shape_is_shaded_[id], 1)) shade(reinterpret_cast<uint64_t>(heap_.shapes.table()[id]));
  }

  SHOAL_INLINE void shade(uint64_t value) {
    if (lookup_.is_alive(value)) return;
    auto* cell = reinterpret_cast<Cell*>(value);
    pool_.marks().set(pool_.word_of(cell));
    worklist_.push_back(cell);
  }

  void drain() {
    std::array<Cell*, kPrefetchDistance> queue;
    size_t head = 0;
    size_t tail = 0;
    for (;;) {
      for (; tail - head < kPrefetchDistance && !worklist_.empty(); worklist_.pop_back()) {
        __builtin_prefetch(worklist_.back());
        __builtin_prefetch(reinterpret_cast<char*>(worklist_.back()) + 256);
        queue[tail++ % kPrefetchDistance] = worklist_.back();
      }
      if (head != tail) {
        scan(queue[head++ % kPrefetchDistance]);
      } else if (!unfinished_.empty()) {
        const std::span<uint64_t> values = unfinished_.back();
        unfinished_.pop_back();
        shade_all(values);
      } else {
        return;
      }
    }
  }

  SHOAL_INLINE void shade_all(std::span<uint64_t> values) {
    if (values.size() > kMaxScanWords) [[unlikely]] {
      unfinished_.push_back(values.subspan(kMaxScanWords));
      values = values.first(kMaxScanWords);
    }
    for (const uint64_t value : values) shade(value);
  }

  SHOAL_INLINE void scan(Cell* cell) {
    if (cell->size_in_words) pool_.marks().set_range(pool_.word_of(cell), footprint_words(cell));
    if (!shape_is_shaded_[cell->shape_id]) [[unlikely]]
      visit_shape(cell->shape_id);
    if (cell->gc_flags & Cell::kEphemeronKey) [[unlikely]]
      shade_waiting_values(cell);

    const CellLayout& layout = heap_.layouts.of(cell);
    const ValueWords values = heap_.layouts.values(cell, pool_.words_of(cell));
    shade_all(values.before);
    if (layout.holds_ephemerons) [[unlikely]] {
      scan_ephemerons(values.after);
    } else {
      shade_all(values.after);
    }
    if (layout.trace) layout.trace(cell, *this);
    if (layout.prune) to_prune_.push_back(cell);
  }

  [[gnu::noinline]] void scan_ephemerons(std::span<uint64_t> pairs) {
    ephemeron_tables_.push_back(pairs);
    for (size_t i = 0; i + 1 < pairs.size(); i += 2) {
      if (lookup_.is_alive(pairs[i])) {
        shade(pairs[i + 1]);
      } else if (!lookup_.is_alive(pairs[i + 1])) {
        auto* key = reinterpret_cast<Cell*>(pairs[i]);
        key->gc_flags |= Cell::kEphemeronKey;
        waiting_values_.emplace(key, pairs[i + 1]);
      }
    }
  }

  [[gnu::noinline]] void shade_waiting_values(Cell* key) {
    key->gc_flags &= ~Cell::kEphemeronKey;
    for (auto [entry, end] = waiting_values_.equal_range(key); entry != end; ++entry) shade(entry->second);
  }

  void clear_weak_references() {
    for (uint64_t* slot : weak_slots_) {
      if (!lookup_.is_alive(*slot)) *slot = 0;
    }
    for (const std::span<uint64_t> pairs : ephemeron_tables_) {
      for (size_t i = 0; i + 1 < pairs.size(); i += 2) {
        if (lookup_.is_alive(pairs[i])) continue;
        pairs[i] = boxing::kNull;
        pairs[i + 1] = boxing::kHole;
      }
    }
    for (Cell* cell : to_prune_) heap_.layouts.of(cell).prune(cell, lookup_);
    heap_.run_weak_callbacks(lookup_);
  }

  HeapState& heap_;
  BlockPool& pool_;
  MarkLookup lookup_;
  std::vector<Cell*> worklist_;
  std::vector<std::span<uint64_t>> unfinished_;
  // Saves each cell a trip through the shape table.
  std::vector<uint8_t> shape_is_shaded_;
  std::vector<uint64_t*> weak_slots_;
  std::vector<Cell*> to_prune_;
  std::vector<std::span<uint64_t>> ephemeron_tables_;
  std::unordered_multimap<Cell*, uint64_t> waiting_values_;
};

}  // namespace

void mark(HeapState& heap) { Marker(heap).run(); }

}  // namespace shoal::gc
