// Ephemerons take linear time. A value whose key is still white waits in a table, and the key gets a header flag that
// makes the tracer that blackens it hand it over. They are scanned last, when most live keys are black already, and
// while no worker is marking, so that none can miss a flag.
#include "gc/marker.h"

#include <chrono>

namespace shoal::gc {
namespace {

// A worker is free to help with a pause after this much work, some tens of microseconds.
constexpr size_t kBackgroundStep = 128 << 10;
constexpr size_t kEphemeronWordsPerPiece = 512;
// What these cost, in bytes read.
constexpr size_t kWorkPerHook = 256;
constexpr size_t kWorkPerVisit = 16;
constexpr size_t kWorkPerWaitingValue = 256;

}  // namespace

Marker::Marker(HeapState& heap)
    : Visitor(true), heap_(heap), tracers_(heap.thread_count(), Tracer(heap, shaded_shapes_.as<uint8_t>())) {}

void Marker::start() {
  std::memset(shaded_shapes_.as<void>(), 0, heap_.shapes.end());
  for (Tracer& tracer : tracers_) tracer.marked_bytes = {};
  work_done_ = 0;
  background_ns_ = 0;
}

void Marker::shade_roots() {
  for (Cell* cell : heap_.stack_roots) visit(cell);
  heap_.visit_exact_roots(*this);
  publish(0);
}

// Nothing would update a root or a hook's reference, so compaction must leave its target alone.
void Marker::visit_slot(uint64_t* slot) {
  ++visits_;
  if (heap_.pool.state_of_value(*slot) == BlockState::Evacuating)
    heap_.pool.block_of(reinterpret_cast<void*>(*slot)).has_pinned_cells = true;
  tracers_[0].shade(*slot);
}

void Marker::visit_dependent(Cell* key, Cell* value) {
  Tracer& tracer = tracers_[0];
  if (!tracer.is_white(reinterpret_cast<uint64_t>(value))) return;
  if (!tracer.is_white(reinterpret_cast<uint64_t>(key))) return tracer.shade(reinterpret_cast<uint64_t>(value));
  dependents_.emplace_back(reinterpret_cast<uint64_t>(key), reinterpret_cast<uint64_t>(value));
}

void Marker::publish(uint32_t thread) {
  Tracer& tracer = tracers_[thread];
  if (thread != 0 && !tracer.handed_over.empty()) {
    const std::scoped_lock lock(mutex_);
    handed_over_.insert(handed_over_.end(), tracer.handed_over.begin(), tracer.handed_over.end());
    has_handed_over_ = true;
    tracer.handed_over.clear();
  }
  pool_.put(tracer.grey, tracer.grey.size());
  work_done_ += std::exchange(tracer.work, 0);
}

bool Marker::background_step(uint32_t thread) {
  Tracer& tracer = tracers_[thread];
  if (!is_shared_ || !pool_.take(tracer.grey)) return false;
  const auto start = std::chrono::steady_clock::now();
  tracer.drain(kBackgroundStep);
  publish(thread);
  background_ns_ += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
  pool_.rest();
  return true;
}

bool Marker::take_handed_over() {
  if (!has_handed_over_) return false;
  const std::scoped_lock lock(mutex_);
  has_handed_over_ = false;
  handed_over_.swap(tracers_[0].handed_over);
  return true;
}

size_t Marker::advance(size_t bytes) {
  Tracer& tracer = tracers_[0];
  visits_ = 0;
  while (tracer.work < bytes) {
    if (!tracer.handed_over.empty() || take_handed_over()) {
      Cell* cell = tracer.handed_over.back();
      tracer.handed_over.pop_back();
      finish_cell(cell);
    } else if (!tracer.grey.empty()) {
      tracer.drain(bytes);
    } else if (pool_.take(tracer.grey)) {
      pool_.rest();
    } else if (may_scan_ephemerons()) {
      scan_some_ephemerons();
    } else {
      break;
    }
  }
  const size_t work = tracer.work;
  publish(0);
  return work;
}

bool Marker::try_to_finish(size_t bytes) {
  for (Patience patience; !is_finished(); patience.wait()) {
    if (bytes == 0 || patience.has_run_out()) return false;
    bytes -= std::min(bytes, advance(bytes));
  }
  return true;
}

void Marker::finish() {
  for (Patience patience; !is_finished();) {
    if (advance(kBackgroundStep) == 0) {
      heap_.workers.wait(patience);
    } else {
      patience = {};
    }
    if (has_work_for_workers()) heap_.workers.wake();
  }
}

// A worker hands over before it rests, so the pool is asked first.
bool Marker::is_finished() { return pool_.is_finished() && tracers_[0].grey.empty() && !needs_program_thread(); }

bool Marker::needs_program_thread() {
  return has_handed_over_ || !tracers_[0].handed_over.empty() || may_scan_ephemerons();
}

// The workers then have nothing to take until this thread publishes again.
bool Marker::may_scan_ephemerons() {
  return (!unscanned_ephemerons_.empty() || !dependents_.empty()) && pool_.is_finished();
}

void Marker::finish_cell(Cell* cell) {
  Tracer& tracer = tracers_[0];
  // A written cell that is still white will come again, if it is alive.
  if (tracer.is_white(reinterpret_cast<uint64_t>(cell))) return;
  if (cell->gc_flags & Cell::kEphemeronKey) shade_waiting_values(cell);
  const CellLayout& layout = heap_.layouts.of(cell);
  if (layout.trace) layout.trace(cell, *this);
  if (layout.holds_ephemerons)
    unscanned_ephemerons_.push_back(
        ephemerons_.emplace_back(heap_.layouts.values(cell, heap_.pool.words_of(cell)).after));
  tracer.work += kWorkPerHook + kWorkPerVisit * std::exchange(visits_, 0);
}

void Marker::scan_some_ephemerons() {
  Tracer& tracer = tracers_[0];
  if (!dependents_.empty()) {
    shade_while_alive(dependents_.back().first, dependents_.back().second);
    dependents_.pop_back();
    tracer.work += kWorkPerVisit;
    return;
  }
  std::span<uint64_t>& rest = unscanned_ephemerons_.back();
  const std::span<uint64_t> pairs = rest.first(std::min(rest.size(), kEphemeronWordsPerPiece));
  rest = rest.subspan(pairs.size());
  if (rest.empty()) unscanned_ephemerons_.pop_back();
  for (uint64_t& slot : pairs) {
    if (heap_.pool.state_of_value(slot) == BlockState::Evacuating) tracer.record_slot(&slot, slot);
  }
  for (size_t i = 0; i + 1 < pairs.size(); i += 2) shade_while_alive(pairs[i], pairs[i + 1]);
  tracer.work += kWorkPerVisit * (pairs.size() + 1);
}

void Marker::shade_while_alive(uint64_t key, uint64_t value) {
  Tracer& tracer = tracers_[0];
  if (!tracer.is_white(key)) return tracer.shade(value);
  if (!tracer.is_white(value)) return;
  auto* cell = reinterpret_cast<Cell*>(key);
  waiting_values_.add(cell, value);
  tracer.work += kWorkPerWaitingValue;
  set_flags(cell, Cell::kEphemeronKey);
}

void Marker::shade_waiting_values(Cell* key) {
  clear_flags(key, Cell::kEphemeronKey);
  waiting_values_.for_each_value(key, [&](uint64_t value) { tracers_[0].shade(value); });
}

PerSpace<size_t> Marker::marked_bytes() const {
  PerSpace<size_t> total;
  for (const Tracer& tracer : tracers_) {
    for (const BlockState space : kOldSpaces) total[space] += tracer.marked_bytes[space];
    total[BlockState::Old] += tracer.marked_bytes[BlockState::Evacuating];
  }
  return total;
}

void Marker::clear_dead_ephemerons() {
  for (const std::span<uint64_t> pairs : std::exchange(ephemerons_, {})) {
    for (size_t i = 0; i + 1 < pairs.size(); i += 2) {
      if (!tracers_[0].is_white(pairs[i])) continue;
      pairs[i] = boxing::kNull;
      pairs[i + 1] = boxing::kHole;
    }
  }
  waiting_values_ = {};
}

}  // namespace shoal::gc
