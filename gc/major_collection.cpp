#include "gc/major_collection.h"

#include <chrono>

#include "gc/weak_references.h"

namespace shoal::gc {
namespace {

// Budgets in bytes of marking or moving. A megabyte takes a few tenths of a millisecond.
constexpr size_t kShortStep = 64 << 10;
constexpr size_t kLongStep = 512 << 10;
constexpr size_t kFirstFinishingBudget = 512 << 10;
constexpr size_t kCompactionBudget = 512 << 10;
constexpr size_t kOnePauseCompactionBudget = 64 << 20;

}  // namespace

MajorCollection::MajorCollection(HeapState& heap)
    : heap_(heap),
      switches_(heap.options.switches),
      marks_in_background_(switches_.concurrent_marking && heap.workers.count() > 0),
      policy_(heap.options),
      marker_(heap),
      compactor_(heap, marker_) {
  heap.workers.set_background([this](uint32_t thread) { return background_step(thread); });
}

bool MajorCollection::background_step(uint32_t thread) {
  return heap_.pool.commit_step() || marker_.background_step(thread) || (switches_.concurrent_sweeping && sweep_step());
}

void MajorCollection::start_marking(size_t heap_bytes, bool in_one_pause) {
  SHOAL_CHECK(!is_marking_ && !heap_.old_space.is_sweeping());
  is_marking_ = true;
  heap_bytes_at_start_ = heap_bytes;
  old_bytes_at_start_ = heap_.old_space.bytes();
  finishing_budget_ = kFirstFinishingBudget;
  heap_.old_space.start_marking(switches_.black_allocation);
  if (switches_.compaction) compactor_.choose_blocks(in_one_pause ? kOnePauseCompactionBudget : kCompactionBudget);
  marker_.start();
  marker_.share(marks_in_background_);
}

void MajorCollection::resume() {
  const bool has_sweeping = heap_.old_space.is_sweeping();
  if (has_sweeping || marker_.has_work_for_workers() || heap_.pool.wants_memory()) heap_.workers.wake();
}

void MajorCollection::keep_pace(size_t heap_bytes, size_t allocated_bytes) {
  if (heap_.pool.wants_memory()) heap_.workers.wake();
  heap_.pool.commit_one_block();
  if (!is_marking_) {
    if (owes_sweeping_) owes_sweeping_ = sweep_step();
    return;
  }
  const size_t growth = heap_bytes - std::min(heap_bytes, heap_bytes_at_start_);
  const size_t due = policy_.marking_due(old_bytes_at_start_, growth);
  const size_t done = marker_.work_done();
  if (switches_.incremental_marking && due > done) {
    mark_step(std::min(std::max(due - done, kShortStep), std::max(kLongStep, 4 * allocated_bytes)));
  } else if (!marks_in_background_ || marker_.needs_program_thread()) {
    mark_step(kShortStep);
  }
}

void MajorCollection::mark_step(size_t bytes) {
  const auto start = std::chrono::steady_clock::now();
  if (marker_.advance(bytes) == 0) return;
  if (marker_.has_work_for_workers()) heap_.workers.wake();
  const double milliseconds =
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  ++report_.steps;
  report_.steps_ms += milliseconds;
  report_.longest_step_ms = std::max(report_.longest_step_ms, milliseconds);
}

bool MajorCollection::has_outrun_marking(size_t heap_bytes) const {
  return heap_bytes > heap_bytes_at_start_ + 2 * policy_.headroom() ||
         heap_.old_space.bytes() > policy_.max_old_bytes();
}

bool MajorCollection::try_to_finish_marking() {
  return marker_.try_to_finish(std::exchange(finishing_budget_, finishing_budget_ + finishing_budget_ / 2));
}

void MajorCollection::finish_marking() {
  marker_.share(heap_.workers.count() > 0);
  marker_.finish();
}

size_t MajorCollection::end_marking(CollectionReport& report) {
  is_marking_ = false;
  report_.background_ms = marker_.background_ms();
  report.marking = std::exchange(report_, {});
  marker_.clear_dead_ephemerons();
  const size_t moved_bytes = compactor_.evacuate();
  settle_weak_references(heap_);
  compactor_.free_blocks();
  report.compacted_bytes += moved_bytes;

  PerSpace<size_t> marked = marker_.marked_bytes();
  size_t live_bytes = 0;
  for (const BlockState space : kOldSpaces) live_bytes += marked[space];
  // Their copies were born marked.
  marked[BlockState::Old] -= moved_bytes;
  heap_.old_space.count_survivors(marked);
  return live_bytes;
}

void MajorCollection::start_sweeping(size_t live_bytes, size_t external_bytes, size_t nursery_bytes) {
  const size_t old_bytes = heap_.old_space.bytes();
  policy_.after_major(live_bytes, old_bytes, external_bytes);
  // Getting a page back from the system is dear, so what the next cycle should fill stays mapped.
  const size_t growth = policy_.marking_threshold() + policy_.headroom() - external_bytes - old_bytes;
  heap_.old_space.start_sweeping(growth + nursery_bytes);
  owes_sweeping_ = heap_.workers.count() == 0;
  if (!switches_.concurrent_sweeping) finish_unmapping();
}

void MajorCollection::finish_sweeping() {
  for (Patience patience; heap_.old_space.is_sweeping();) {
    if (!heap_.old_space.sweep_step()) heap_.workers.wait(patience);
  }
}

void MajorCollection::finish_unmapping() {
  finish_sweeping();
  while (heap_.pool.unmap_step()) continue;
}

}  // namespace shoal::gc
