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
  // The rest of a large cell can wait. Its first block cannot, since Heap::trim_front may put a header there.
  if (cell->size_in_words == 0 && !values.after.empty()) {
    auto* second_block = reinterpret_cast<uint64_t*>(pool_.start_of(pool_.index_of(cell) + 1));
    if (values.after.data() < second_block && second_block <= &values.after.back()) {
      values.after = {values.after.data(), second_block};
      grey.push_back(reinterpret_cast<uintptr_t>(second_block) | kPieceTag);
    }
  }
  const AddressMap map = pool_.map();
  for (uint64_t& slot : values.before) shade_slot(map, &slot);
  for (uint64_t& slot : values.after) shade_slot(map, &slot);
}

void Tracer::scan_piece(uint64_t* begin, const uint64_t* end) {
  if (static_cast<size_t>(end - begin) > kWordsPerPiece) [[unlikely]] {
    end = begin + kWordsPerPiece;
    grey.push_back(reinterpret_cast<uintptr_t>(end) | kPieceTag);
  }
  work += (end - begin) * kWordSize;
  for (; begin < end; ++begin) shade_slot(begin);
}

[[gnu::noinline]] void Tracer::scan_in_general(uintptr_t entry) {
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
  if ((header.gc_flags & Cell::kEphemeronKey) || layout.trace || layout.holds_ephemerons) handed_over.push_back(cell);
  const ValueWords values = LayoutTable::values(cell, words, layout);
  for (uint64_t& slot : values.before) shade_slot(&slot);
  if (!layout.holds_ephemerons) scan_piece(values.after.data(), values.after.data() + values.after.size());
}

void Tracer::drain(size_t work_limit) {
  heap_.workers.count() == 0 ? drain_as<true>(work_limit) : drain_as<false>(work_limit);
}

// Cells pass through a short queue, which gives their prefetches time.
template <bool kIsAlone>
void Tracer::drain_as(size_t work_limit) {
  const AddressMap map = pool_.map();
  std::array<uintptr_t, kPrefetchDistance> queue;
  size_t head = 0;
  size_t tail = 0;
  while (work < work_limit) {
    for (; tail - head < kPrefetchDistance && !grey.empty(); grey.pop_back()) {
      const auto* address = reinterpret_cast<const char*>(queue[tail++ % kPrefetchDistance] = grey.back());
      for (const size_t offset : {0, 32, 256, 512}) __builtin_prefetch(address + offset);
    }
    if (head == tail) return;
    const uintptr_t entry = queue[head++ % kPrefetchDistance];
    auto* cell = reinterpret_cast<Cell*>(entry);
    const Cell header = (entry & kPieceTag) ? Cell{} : load_header(cell);
    const LayoutTable::Run run = heap_.layouts.run_of(header.raw_kind);
    if (!run.is_plain() || header.size_in_words == 0 || (header.gc_flags & Cell::kEphemeronKey)) [[unlikely]] {
      scan_in_general(entry);
      continue;
    }

    work += kWorkPerCell;
    const size_t word = map.word_of(cell);
    if (kIsAlone ? marks_.test(word) : !marks_.claim_range(word, footprint_words(&header))) continue;
    if (kIsAlone) marks_.set_range(word, footprint_words(&header));
    marked_bytes[map.state_of(entry)] += header.size_in_words * kWordSize;
    shade_shape(header.shape_id);
    const std::span<uint64_t> values = run.in(cell, header.size_in_words);
    work += values.size_bytes();
    for (uint64_t& slot : values) shade_slot(map, &slot);
  }
  while (tail > head) grey.push_back(queue[--tail % kPrefetchDistance]);
}

}  // namespace shoal::gc
