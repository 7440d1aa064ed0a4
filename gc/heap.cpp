#include "gc/heap.h"

#include "gc/collector.h"
#include "gc/identity_hash.h"

namespace shoal::gc {
namespace {

// After one barrier call for every this many of its words, rescanning a big cell whole is the cheaper way.
constexpr size_t kWordsPerBarrierCall = 4;

Cell* initialize(Cell* cell, uint8_t kind, uint32_t shape_id, size_t bytes, uint8_t flags) {
  *cell = {shape_id, kind, flags, static_cast<uint16_t>(bytes > kMaxInlineAllocation ? 0 : bytes / kWordSize)};
  return cell;
}

SHOAL_INLINE void record_slots(HeapState& state, Cell* owner, const uint64_t* begin, const uint64_t* end) {
  if (!owner->needs_barrier()) return;
  const size_t words = state.pool.words_of(owner);
  if (words <= RememberedSet::kMaxSmallWords || state.layouts.of(owner).trace) return state.remembered.add_cell(owner);
  uint32_t& writes = state.pool.block_of(owner).writes;
  writes += end - begin;
  if (writes > words / kWordsPerBarrierCall) {
    writes = 0;
    return state.remembered.add_cell(owner);
  }
  for (const uint64_t* slot = begin; slot < end; ++slot) {
    if (state.pool.is_young_value(*slot)) state.remembered.add_slot(slot);
  }
}

}  // namespace

Heap::Heap(const HeapOptions& options) : collector_(new Collector(*this, options)) {
  shapes_ = collector_->state().shapes.table();
}

Heap::~Heap() { delete collector_; }

void Heap::set_layout(uint8_t kind, CellLayout layout) {
  collector_->state().layouts.set(kind, layout);
  has_finalizer_[kind] = layout.finalize != nullptr;
}

void Heap::set_stack_base(void* base) { collector_->set_stack_base(base); }

Cell* Heap::allocate_slow(uint64_t header, size_t bytes) {
  // The caller may have nothing but the id, which alone does not keep its shape alive.
  Cell* const shape_cell = shape(static_cast<uint32_t>(header));
  Cell* cell = collector_->allocate_young(bytes);
  keep_alive(shape_cell);
  return static_cast<Cell*>(std::memcpy(cell, &header, sizeof header));
}

Cell* Heap::allocate_special(uint8_t kind, uint32_t shape_id, size_t bytes) {
  Cell* const shape_cell = shape(shape_id);
  const bool is_large = bytes > kMaxInlineAllocation;
  Cell* cell = is_large ? collector_->allocate_young_large(bytes) : collector_->allocate_young(bytes);
  keep_alive(shape_cell);
  if (has_finalizer_[kind]) collector_->state().young_finalizable.push_back(cell);
  return initialize(cell, kind, shape_id, bytes, is_large ? Cell::kImmovable : 0);
}

Cell* Heap::allocate_fixed(uint8_t kind, uint32_t shape_id, size_t bytes) {
  bytes = (bytes + kWordSize - 1) & ~(kWordSize - 1);
  Cell* const shape_cell = shape(shape_id);
  Cell* cell =
      initialize(collector_->allocate_old(bytes), kind, shape_id, bytes, Cell::kImmovable | Cell::kNeedsBarrier);
  keep_alive(shape_cell);
  HeapState& state = collector_->state();
  // Remembered in advance, so that it is initialized without barriers like any fresh cell.
  if (!state.layouts.is_leaf(kind)) state.remembered.add_cell(cell);
  if (has_finalizer_[kind]) state.old_finalizable.push_back(cell);
  return cell;
}

size_t Heap::size_of(const Cell* cell) const { return collector_->state().pool.words_of(cell) * kWordSize; }

bool Heap::is_young(const Cell* cell) const {
  return collector_->state().pool.is_young_value(reinterpret_cast<uint64_t>(cell));
}

void Heap::record_cell(Cell* owner) { collector_->state().remembered.add_cell(owner); }

void Heap::record_write(Cell* owner, const void* slot) {
  const auto* word = static_cast<const uint64_t*>(slot);
  record_slots(collector_->state(), owner, word, word + 1);
}

void Heap::record_range(Cell* owner, const void* begin, const void* end) {
  record_slots(collector_->state(), owner, static_cast<const uint64_t*>(begin), static_cast<const uint64_t*>(end));
}

Cell* Heap::trim_front(Cell* cell, size_t kept_words) {
  HeapState& state = collector_->state();
  uint32_t& trimmed_words = state.pool.block_of(cell).trimmed_words;
  if (cell->size_in_words != 0 || trimmed_words + kept_words >= kWordsPerBlock) return nullptr;
  ++trimmed_words;
  auto* words = reinterpret_cast<uint64_t*>(cell);
  auto* trimmed = static_cast<Cell*>(std::memmove(words + 1, words, kept_words * kWordSize));
  if (!is_young(trimmed) && !state.layouts.is_leaf(trimmed->raw_kind))
    state.remembered.note_trimmed(cell, trimmed, words + kept_words);
  return trimmed;
}

void Heap::make_immovable(Cell* cell) {
  cell->gc_flags |= Cell::kImmovable;
  collector_->state().pool.block_of(cell).tenures = true;
}

uint32_t Heap::register_shape(Cell* shape) {
  SHOAL_CHECK(!is_young(shape) && (shape->gc_flags & Cell::kImmovable));
  return collector_->state().shapes.add(shape);
}

uint32_t Heap::identity_hash(Cell* cell) {
  if (cell->gc_flags & Cell::kHashAppended) return appended_hash(cell);
  cell->gc_flags |= Cell::kHashed;
  return hash_of_position(collector_->state().pool, cell);
}

void Heap::add_roots(std::function<void(Visitor&)> callback) {
  collector_->state().root_callbacks.push_back(std::move(callback));
}

void Heap::add_weak_callback(std::function<void(WeakVisitor&)> callback) {
  collector_->state().weak_callbacks.push_back(std::move(callback));
}

void Heap::set_observer(std::function<void(const CollectionReport&)> observer) {
  collector_->set_observer(std::move(observer));
}

void Heap::report_external(ptrdiff_t bytes) { collector_->report_external(bytes); }

void Heap::collect(CollectionKind kind) { collector_->collect(kind); }

HeapSizes Heap::sizes() const { return collector_->sizes(); }

}  // namespace shoal::gc
