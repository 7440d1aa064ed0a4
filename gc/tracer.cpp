#include "gc/tracer.h"

#include <array>

namespace shoal::gc {
namespace {

constexpr size_t kPrefetchDistance = 8;
// Longer runs of values are scanned in pieces, which bounds the worklist and lets threads share a large array.
constexpr size_t kWordsPerPiece = kMaxInlineAllocation / kWordSize;
constexpr uintptr_t kPieceTag = 1;
// What any cell costs, in bytes read.
constexpr size_t kWorkPerCell = 16;

}  // namespace

void Tracer::record_slot(uint64_t* slot, uint64_t value) {
  Block& block = pool_.block_of(reinterpret_cast<void*>(value));
  const uint32_t most = most_incoming_slots(block);
  if (load_shared(block.incoming_slots) <= most && std::atomic_ref(block.incoming_slots)++ < most)
    slots_to_update.push_back(slot);
}

void Tracer::rescan(Cell* cell) {
  shade_shape(cell->shape_id);
  const CellLayout& layout = heap_.layouts.of(cell);
  ValueWords values = heap_.layouts.values(cell, pool_.words_of(cell));
  if (layout.trace || layout.holds_ephemerons) handed_over.push_back(cell);
  if (layout.holds_ephemerons) values.after = {};
  values.for_each([&](uint64_t* slot) { shade_slot(slot); });
}

SHOAL_INLINE void Tracer::scan_piece(uint64_t* begin, const uint64_t* end) {
  if (static_cast<size_t>(end - begin) > kWordsPerPiece) [[unlikely]] {
    end = begin + kWordsPerPiece;
    grey.push_back(reinterpret_cast<uintptr_t>(end) | kPieceTag);
  }
  work += (end - begin) * kWordSize;
  for (; begin < end; ++begin) shade_slot(begin);
}

SHOAL_INLINE void Tracer::scan(uintptr_t entry) {
  if (entry & kPieceTag) [[unlikely]] {
    auto* begin = reinterpret_cast<uint64_t*>(entry & ~kPieceTag);
    const BlockIndex head = pool_.block_of(begin).head;
    return scan_piece(begin, reinterpret_cast<uint64_t*>(pool_.start_of(head) + pool_.block(head).large_bytes));
  }
  auto* cell = reinterpret_cast<Cell*>(entry);
  const Cell header = load_header(cell);
  work += kWorkPerCell;
  if (!pool_.mark(cell, header)) return;
  const size_t words = header.size_in_words ? header.size_in_words : pool_.words_of(cell);
  marked_bytes[pool_.state(pool_.index_of(cell))] += words * kWordSize;
  shade_shape(header.shape_id);

  const CellLayout& layout = heap_.layouts.of(&header);
  // The flag is read after the mark is set, and set before the mark is read, so one of the two threads sees the other.
  const bool is_awaited = (std::atomic_ref(cell->gc_flags).load() & Cell::kEphemeronKey) != 0;
  if (is_awaited || layout.trace || layout.holds_ephemerons) [[unlikely]]
    handed_over.push_back(cell);
  const ValueWords values = LayoutTable::values(cell, words, layout);
  for (uint64_t& slot : values.before) shade_slot(&slot);
  if (!layout.holds_ephemerons) scan_piece(values.after.data(), values.after.data() + values.after.size());
}

// Cells pass through a short queue, which gives their prefetches time.
void Tracer::drain(size_t work_limit) {
  std::array<uintptr_t, kPrefetchDistance> queue;
  size_t head = 0;
  size_t tail = 0;
  while (work < work_limit) {
    for (; tail - head < kPrefetchDistance && !grey.empty(); grey.pop_back()) {
      __builtin_prefetch(reinterpret_cast<char*>(grey.back()));
      __builtin_prefetch(reinterpret_cast<char*>(grey.back()) + 256);
      queue[tail++ % kPrefetchDistance] = grey.back();
    }
    if (head == tail) return;
    scan(queue[head++ % kPrefetchDistance]);
  }
  while (tail > head) grey.push_back(queue[--tail % kPrefetchDistance]);
}

}  // namespace shoal::gc
