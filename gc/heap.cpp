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

// While marking, the next scavenge must see every new reference. Otherwise only those to young cells matter.
SHOAL_INLINE void record_slots(HeapState& state, bool is_marking, Cell* owner, const uint64_t* begin,
                               const uint64_t* end) {
  if (!owner->needs_barrier()) return;
  const size_t words = state.pool.words_of(owner);
  if (words <= RememberedSet::kMaxSmallWords || state.layouts.of(owner).trace || begin == &header_word(owner) ||
      state.remembered.count_writes(owner, end - begin) > words / kWordsPerBarrierCall)
    return state.remembered.add_cell(owner);
  const BlockState least = is_marking ? BlockState::Old : BlockState::Young;
  for (const uint64_t* slot = begin; slot < end; ++slot) {
    if (state.pool.state_of_value(*slot) >= least) state.remembered.add_slot(slot);
  }
}

Cell* allocate_with_header(Heap& heap, Collector& collector, uint64_t header, size_t bytes, Collector::Lane lane) {
  // The caller may have nothing but the id, which alone does not keep its shape alive.
  Cell* const shape_cell = heap.shape(static_cast<uint32_t>(header));
  Cell* cell = collector.allocate_young(bytes, lane);
  keep_alive(shape_cell);
  header_word(cell) = header;
  return cell;
}

}  // namespace

Heap::Heap(const HeapOptions& options) : collector_(new Collector(*this, options)) {
  shapes_ = collector_->state().shapes.table();
}

Heap::~Heap() { delete collector_; }

void Heap::set_layout(uint8_t kind, CellLayout layout) {
  collector_->state().layouts.set(kind, layout);
  is_listed_[kind] = layout.finalize || layout.prune;
}

void Heap::set_stack_base(void* base) { collector_->set_stack_base(base); }

Cell* Heap::allocate_slow(uint64_t header, size_t bytes) {
  return allocate_with_header(*this, *collector_, header, bytes, Collector::Lane::Ordinary);
}

Cell* Heap::allocate_pretenured_slow(uint64_t header, size_t bytes) {
  return allocate_with_header(*this, *collector_, header, bytes, Collector::Lane::Pretenured);
}

bool Heap::keeps_surviving(uint32_t shape_id) const {
  const HeapOptions& options = collector_->state().options;
  if (!options.switches.pretenuring) return false;
  return options.stress_interval ? shape_id % 4 == 0 : collector_->sites().keeps_surviving(shape_id);
}

Cell* Heap::allocate_special(uint8_t kind, uint32_t shape_id, size_t bytes) {
  Cell* const shape_cell = shape(shape_id);
  const bool is_large = bytes > kMaxInlineAllocation;
  Cell* cell = is_large ? collector_->allocate_young_large(bytes) : collector_->allocate_young(bytes);
  keep_alive(shape_cell);
  if (is_listed_[kind]) collector_->state().young_listed.push_back(cell);
  return initialize(cell, kind, shape_id, bytes, is_large ? Cell::kImmovable : 0);
}

Cell* Heap::allocate_fixed(uint8_t kind, uint32_t shape_id, size_t bytes) {
  bytes = (bytes + kWordSize - 1) & ~(kWordSize - 1);
  Cell* const shape_cell = shape(shape_id);
  Cell* cell =
      initialize(collector_->allocate_fixed(bytes), kind, shape_id, bytes, Cell::kImmovable | Cell::kNeedsBarrier);
  keep_alive(shape_cell);
  HeapState& state = collector_->state();
  // Remembered in advance, so that it is initialized without barriers like any fresh cell.
  if (!state.layouts.is_leaf(kind) || (is_marking_ && shape_id != 0)) state.remembered.add_cell(cell);
  if (is_listed_[kind]) state.old_listed.push_back(cell);
  return cell;
}

size_t Heap::size_of(const Cell* cell) const { return collector_->state().pool.words_of(cell) * kWordSize; }

bool Heap::is_young(const Cell* cell) const {
  return collector_->state().pool.is_young_value(reinterpret_cast<uint64_t>(cell));
}

void Heap::record_cell(Cell* owner) { collector_->state().remembered.add_cell(owner); }

void Heap::record_reference(Cell* fixed) { collector_->shade(fixed); }

void Heap::record_write(Cell* owner, const void* slot) {
  const auto* word = static_cast<const uint64_t*>(slot);
  record_slots(collector_->state(), is_marking_, owner, word, word + 1);
}

void Heap::record_range(Cell* owner, const void* begin, const void* end) {
  record_slots(collector_->state(), is_marking_, owner, static_cast<const uint64_t*>(begin),
               static_cast<const uint64_t*>(end));
}

Cell* Heap::trim_front(Cell* cell, size_t kept_words) {
  HeapState& state = collector_->state();
  Block& block = state.pool.block_of(cell);
  if (cell->size_in_words != 0 || block.trimmed_words + kept_words >= kWordsPerBlock) return nullptr;
  if (is_marking_ && !is_young(cell) && !block.is_born_black) return nullptr;
  ++block.trimmed_words;
  auto* words = reinterpret_cast<uint64_t*>(cell);
  auto* trimmed = static_cast<Cell*>(std::memmove(words + 1, words, kept_words * kWordSize));
  if (!is_young(trimmed) && !state.layouts.is_leaf(trimmed->raw_kind))
    state.remembered.note_trimmed(cell, trimmed, words + kept_words);
  return trimmed;
}

void Heap::make_immovable(Cell* cell) {
  set_flags(cell, Cell::kImmovable);
  collector_->state().pool.block_of(cell).has_immovable_cells = true;
}

uint32_t Heap::register_shape(Cell* shape) {
  SHOAL_CHECK(!is_young(shape) && (shape->gc_flags & Cell::kImmovable));
  const uint32_t id = collector_->state().shapes.add(shape);
  collector_->sites().forget(id);
  return id;
}

uint32_t Heap::identity_hash(Cell* cell) {
  if (cell->gc_flags & Cell::kHashAppended) return appended_hash(cell);
  set_flags(cell, Cell::kHashed);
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

void Heap::set_code_measure(std::function<size_t()> measure) { collector_->set_code_measure(std::move(measure)); }

void Heap::collect(CollectionKind kind) {
  kind == CollectionKind::Major ? collector_->collect_and_release() : collector_->pause(Goal::Nothing);
}

void Heap::start_marking() { collector_->pause(Goal::StartMarking); }

void Heap::advance_marking(size_t bytes) {
  if (is_marking_) collector_->mark_step(bytes);
}

void Heap::finish_marking() { collector_->pause(Goal::FinishMarking); }

HeapSizes Heap::sizes() const { return collector_->sizes(); }

}  // namespace shoal::gc
