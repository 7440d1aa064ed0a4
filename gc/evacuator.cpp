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
SHOAL_INLINE uint64_t Evacuator::copy(AddressMap map, Cell* cell, uint64_t header, BlockState state) {
  const auto fields = std::bit_cast<Cell>(header);
  const size_t bytes = (fields.size_in_words + (kIsHashed ? 1 : 0)) * kWordSize;
  const bool is_leaf = heap_.layouts.is_leaf(fields.raw_kind);
  const bool promotes = state == BlockState::Promoting;
  const BlockState space = is_leaf ? BlockState::Data : BlockState::Old;
  prefetch_neighbours(cell);
  Cell* moved = promotes ? old_.allocate(space, bytes) : allocate_survivor(bytes);
  header_word(moved) =
      header | flag_in_header((promotes ? Cell::kNeedsBarrier : 0) | (kIsHashed ? Cell::kHashAppended : 0));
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
    pool_.starts().set(map.word_of(moved));
  }
  if (!is_leaf) {
    worklist.push_back(reinterpret_cast<uintptr_t>(moved) | (promotes ? kOldTag : 0));
  } else if (tracer_) {
    tracer_->shade_shape(fields.shape_id);
  }
  return reinterpret_cast<uint64_t>(moved);
}

// Makes the slot point to the surviving cell.
SHOAL_INLINE Evacuator::Finding Evacuator::evacuate(AddressMap map, uint64_t* slot) {
  const uint64_t value = load_shared(*slot);
  const BlockState state = map.state_of(value);
  if (state < BlockState::Copying)
    return state == BlockState::Free ? Nothing : state == BlockState::Young ? Young : Old;
  auto* cell = reinterpret_cast<Cell*>(value);
  const uint64_t header = load_shared(header_word(cell));
  if (header & flag_in_header(UINT8_MAX)) return evacuate_flagged(slot, cell, state);
  store_shared(*slot, copy<false>(map, cell, header, state));
  return state == BlockState::Copying ? Young : Nothing;
}

[[gnu::noinline]] Evacuator::Finding Evacuator::evacuate_flagged(uint64_t* slot, Cell* cell, BlockState state) {
  const uint64_t header = load_shared(header_word(cell));
  if (!is_forwarded(header) && (header & flag_in_header(Cell::kPinned | Cell::kImmovable))) return keep_in_place(cell);
  store_shared(*slot, is_forwarded(header) ? forwarding_address(header) : copy<true>(pool_.map(), cell, header, state));
  return state == BlockState::Copying ? Young : Nothing;
}

Evacuator::Finding Evacuator::keep_in_place(Cell* cell) {
  const bool tenures = pool_.block_of(cell).tenures;
  const uint64_t flags = flag_in_header(Cell::kPinned | (tenures ? Cell::kNeedsBarrier : 0));
  // Few cells stay in place, so a lock will do, and a thread that loses the race for one writes nothing.
  const auto claim = [&] {
    const std::scoped_lock lock(heap_.pinning);
    const uint64_t header = load_shared(header_word(cell));
    if ((header & flags) == 0) store_shared(header_word(cell), header | flags);
    return (header & flags) == 0;
  };
  if ((load_shared(header_word(cell)) & flags) == 0 && claim()) {
    pinned.push_back(cell);
    worklist.push_back(reinterpret_cast<uintptr_t>(cell) | (tenures ? kOldTag : 0));
    if (!heap_.layouts.is_leaf(cell->raw_kind)) scanned_words += pool_.words_of(cell);
  }
  return tenures ? Nothing : Young;
}

void Evacuator::visit_pinned(Cell* cell) {
  if (pool_.state_of_value(reinterpret_cast<uint64_t>(cell)) < BlockState::Copying) return;
  SHOAL_CHECK(!(load_header(cell).gc_flags & Cell::kForwarded));
  hook_findings_ |= keep_in_place(cell);
}

void Evacuator::visit_slot(uint64_t* slot) {
  ++scanned_words;
  hook_findings_ |= evacuate(pool_.map(), slot);
}

// Leaves an old cell remembered as far as it needs to be: a big one by its slots.
[[gnu::noinline]] void Evacuator::scan_in_general(Cell* cell, bool is_old) {
  const AddressMap map = pool_.map();
  const size_t words = pool_.words_of(cell);
  const bool remembers_slots = is_old && words > RememberedSet::kMaxSmallWords;
  const ValueWords values = heap_.layouts.values(cell, words);
  uint8_t findings = 0;
  for (const std::span<uint64_t> slots : {values.before, values.after}) {
    for (uint64_t& slot : slots) {
      const Finding finding = evacuate(map, &slot);
      if (remembers_slots && finding == Young) slots_to_remember.push_back(&slot);
      findings |= finding;
    }
  }
  hook_findings_ = 0;
  if (const auto trace = heap_.layouts.of(cell).trace) trace(cell, *this);
  if (!is_old) return;
  if (((remembers_slots ? 0 : findings) | hook_findings_) & Young) cells_to_remember.push_back(cell);
  if (tracer_) tracer_->rescan(cell);
}

[[gnu::noinline]] void Evacuator::poll() {
  until_poll_ = kCellsPerPoll;
  team_.offer_work(*this);
}

void Evacuator::drain() {
  const AddressMap map = pool_.map();
  // Cells that were born black need no shading.
  const uint8_t always_found = heap_.old_space.allocates_black() ? Nothing : Old;
  while (!worklist.empty()) {
    const uintptr_t entry = worklist.back();
    worklist.pop_back();
    auto* cell = reinterpret_cast<Cell*>(entry & ~kOldTag);
    const bool is_old = (entry & kOldTag) != 0;
    const size_t words = cell->size_in_words;
    const LayoutTable::Run run = heap_.layouts.run_of(cell->raw_kind);
    if (!run.is_plain() || words - 1 >= RememberedSet::kMaxSmallWords) [[unlikely]] {
      scan_in_general(cell, is_old);
    } else {
      uint8_t findings = always_found;
      for (uint64_t& slot : run.in(cell, words)) findings |= evacuate(map, &slot);
      if (is_old && (findings & Young)) cells_to_remember.push_back(cell);
      if (is_old && tracer_) (findings & Old) ? tracer_->rescan(cell) : tracer_->shade_shape(cell->shape_id);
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
    if (evacuate(pool_.map(), slots_[i]) == Young) slots_to_remember.push_back(slots_[i]);
    if (tracer_) tracer_->shade_slot(slots_[i]);
    drain();
  }
}

}  // namespace shoal::gc
