#include "gc/evacuator.h"

#include "gc/forwarding.h"

namespace shoal::gc {
namespace {

constexpr uintptr_t kOldTag = 1;

}  // namespace

SHOAL_INLINE Cell* Evacuator::allocate_survivor(size_t bytes) {
  if (survivors_.top + bytes > survivors_.limit) [[unlikely]]
    open_survivor_block();
  survivors_.top += bytes;
  return reinterpret_cast<Cell*>(survivors_.top - bytes);
}

void Evacuator::open_survivor_block() {
  close_survivor_block();
  const BlockIndex index = survivor_blocks.emplace_back(pool_.acquire(BlockState::Young, BlockPool::Contents::Any));
  pool_.block(index).age = 1;
  survivors_ = {pool_.start_of(index), pool_.start_of(index + 1)};
}

void Evacuator::close_survivor_block() {
  if (!survivors_.limit) return;
  const size_t bytes = survivors_.top - pool_.start_of(survivor_blocks.back());
  pool_.block(survivor_blocks.back()).cursor = bytes / kWordSize;
  copied_bytes += bytes;
  survivors_ = {};
}

// Returns the cell's new address.
template <bool kIsHashed>
SHOAL_INLINE uint64_t Evacuator::copy(Cell* cell, uint64_t header, BlockState state) {
  const auto fields = std::bit_cast<Cell>(header);
  const size_t bytes = (fields.size_in_words + (kIsHashed ? 1 : 0)) * kWordSize;
  const bool is_leaf = heap_.layouts.is_leaf(fields.raw_kind);
  const bool promotes = state == BlockState::Promoting;
  const BlockState space = is_leaf ? BlockState::Data : BlockState::Old;
  prefetch_neighbours(cell);
  Cell* moved = promotes ? old_.allocate(space, bytes) : allocate_survivor(bytes);
  header_word(moved) = header | flag_in_header((promotes ? Cell::kNeedsBarrier : 0) | (kIsHashed ? Cell::kHashAppended : 0));
  copy_body(moved, cell, fields.size_in_words);
  if (kIsHashed) copy_hash(pool_, moved, cell, fields);

  if (!is_racing) {
    header_word(cell) = forwarding_header(moved);
  } else if (!std::atomic_ref(header_word(cell)).compare_exchange_strong(header, forwarding_header(moved))) {
    promotes ? old_.give_back(space, bytes) : void(survivors_.top -= bytes);
    return forwarding_address(header);
  }
  if (promotes) {
    promoted_bytes += bytes;
    pool_.starts().set(pool_.word_of(moved));
  }
  if (!is_leaf) {
    worklist.push_back(reinterpret_cast<uintptr_t>(moved) | (promotes ? kOldTag : 0));
  } else if (tracer_) {
    tracer_->shade_shape(fields.shape_id);
  }
  return reinterpret_cast<uint64_t>(moved);
}

// Makes the slot point to the surviving cell.
SHOAL_INLINE bool Evacuator::evacuate(uint64_t* slot) {
  const uint64_t value = load_shared(*slot);
  const BlockState state = pool_.state_of_value(value);
  if (state < BlockState::Copying) return state == BlockState::Young;
  auto* cell = reinterpret_cast<Cell*>(value);
  const uint64_t header = load_shared(header_word(cell));
  if (header & flag_in_header(UINT8_MAX)) return evacuate_flagged(slot, cell, state);
  store_shared(*slot, copy<false>(cell, header, state));
  return state == BlockState::Copying;
}

[[gnu::noinline]] bool Evacuator::evacuate_flagged(uint64_t* slot, Cell* cell, BlockState state) {
  const uint64_t header = load_shared(header_word(cell));
  if (!is_forwarded(header) && (header & flag_in_header(Cell::kPinned | Cell::kImmovable))) return keep_in_place(cell);
  store_shared(*slot, is_forwarded(header) ? forwarding_address(header) : copy<true>(cell, header, state));
  return state == BlockState::Copying;
}

bool Evacuator::keep_in_place(Cell* cell) {
  const bool tenures = pool_.block_of(cell).tenures;
  const uint64_t flags = flag_in_header(Cell::kPinned | (tenures ? Cell::kNeedsBarrier : 0));
  const std::atomic_ref header(header_word(cell));
  if (((header.load() & flags) != 0) || (header.fetch_or(flags) & flags) != 0) return !tenures;
  pinned.push_back(cell);
  worklist.push_back(reinterpret_cast<uintptr_t>(cell) | (tenures ? kOldTag : 0));
  if (!heap_.layouts.is_leaf(cell->raw_kind)) scanned_words += pool_.words_of(cell);
  return !tenures;
}

void Evacuator::visit_pinned(Cell* cell) {
  if (pool_.state_of_value(reinterpret_cast<uint64_t>(cell)) < BlockState::Copying) return;
  SHOAL_CHECK(!(load_header(cell).gc_flags & Cell::kForwarded));
  hook_saw_young_ |= keep_in_place(cell);
}

void Evacuator::visit_slot(uint64_t* slot) {
  ++scanned_words;
  hook_saw_young_ |= evacuate(slot);
}

SHOAL_INLINE bool Evacuator::run_trace_hook(Cell* cell) {
  const auto trace = heap_.layouts.of(cell).trace;
  if (!trace) return false;
  hook_saw_young_ = false;
  trace(cell, *this);
  return hook_saw_young_;
}

SHOAL_INLINE bool Evacuator::scan_whole(Cell* cell, size_t words) {
  const ValueWords values = heap_.layouts.values(cell, words);
  bool saw_young = false;
  for (uint64_t& slot : values.before) saw_young |= evacuate(&slot);
  for (uint64_t& slot : values.after) saw_young |= evacuate(&slot);
  return run_trace_hook(cell) || saw_young;
}

// Leaves the cell remembered as far as it needs to be.
SHOAL_INLINE void Evacuator::scan_old(Cell* cell, size_t words) {
  if (words > RememberedSet::kMaxSmallWords) {
    scan_big_old(cell, words);
  } else if (scan_whole(cell, words)) {
    cells_to_remember.push_back(cell);
  }
  if (tracer_) tracer_->rescan(cell);
}

[[gnu::noinline]] void Evacuator::scan_big_old(Cell* cell, size_t words) {
  heap_.layouts.values(cell, words).for_each([&](uint64_t* slot) {
    if (evacuate(slot)) slots_to_remember.push_back(slot);
  });
  if (run_trace_hook(cell)) cells_to_remember.push_back(cell);
}

[[gnu::noinline]] void Evacuator::poll() {
  until_poll_ = kCellsPerPoll;
  team_.offer_work(*this);
}

void Evacuator::drain() {
  while (!worklist.empty()) {
    const uintptr_t entry = worklist.back();
    worklist.pop_back();
    auto* cell = reinterpret_cast<Cell*>(entry & ~kOldTag);
    if (entry & kOldTag) {
      scan_old(cell, pool_.words_of(cell));
    } else {
      scan_whole(cell, pool_.words_of(cell));
    }
    if (--until_poll_ == 0) poll();
  }
}

void Evacuator::scan_remembered_cell(Cell* cell) {
  scanned_words += pool_.words_of(cell);
  set_flags(cell, Cell::kNeedsBarrier);
  worklist.push_back(reinterpret_cast<uintptr_t>(cell) | kOldTag);
  drain();
}

// Each structure is finished before the next starts, so that it stays in one piece.
void Evacuator::scan_remembered_slots(BlockIndex index) {
  constexpr size_t kPrefetchDistance = 4;
  heap_.remembered.take_slots(index, slots_);
  scanned_words += slots_.size();
  for (size_t i = 0; i < slots_.size(); ++i) {
    if (i + kPrefetchDistance < slots_.size()) {
      const auto* ahead = reinterpret_cast<const Cell*>(load_shared(*slots_[i + kPrefetchDistance]));
      __builtin_prefetch(ahead);
      prefetch_neighbours(ahead);
    }
    if (evacuate(slots_[i])) slots_to_remember.push_back(slots_[i]);
    if (tracer_) tracer_->shade_slot(slots_[i]);
    drain();
  }
}

}  // namespace shoal::gc
