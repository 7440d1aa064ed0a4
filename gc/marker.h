// Marks the old generation while the program runs. docs/gc.md has the invariants.
//
// Workers blacken cells in the background. The program's thread adds the roots, runs the trace hooks, resolves the
// ephemerons, and does any other marking that it is asked to. Unless noted, only that thread may call these.
#pragma once

#include "gc/tracer.h"
#include "gc/waiting_values.h"

namespace shoal::gc {

class Marker final : private Visitor {
 public:
  explicit Marker(HeapState& heap);

  void start();
  // Whether the workers may take part.
  void share(bool is_shared) { is_shared_ = is_shared; }
  void shade_roots();

  // Each thread may use its own tracer, and must then publish what it has found.
  Tracer& tracer(uint32_t thread) { return tracers_[thread]; }
  void publish(uint32_t thread);
  // For a worker. False if it found nothing to do.
  bool background_step(uint32_t thread);

  // Does up to this much work, and returns how much it found.
  size_t advance(size_t bytes);
  // As `advance`, but also waits for workers that are still at it. True if nothing is left.
  bool try_to_finish(size_t bytes);
  void finish();

  // Nothing is grey. If all roots and written cells have been shaded since the program last ran, the rest is dead.
  bool is_finished();
  bool needs_program_thread();
  bool has_work_for_workers() const { return is_shared_ && !pool_.is_empty(); }
  size_t work_done() const { return work_done_; }
  double background_ms() const { return background_ns_ / 1e6; }

  // Once it is finished.
  PerSpace<size_t> marked_bytes() const;
  void clear_dead_ephemerons();

 private:
  void visit_slot(uint64_t* slot) override;
  void visit_weak_slot(uint64_t* /*slot*/) override { ++visits_; }
  void visit_pinned(Cell* cell) override { visit(cell); }
  void visit_shape(uint32_t id) override { tracers_[0].shade_shape(id); }
  Cell* shape(uint32_t id) override { return heap_.shapes.table()[id]; }
  void visit_dependent(Cell* key, Cell* value) override;

  bool take_handed_over();
  void finish_cell(Cell* cell);
  bool may_scan_ephemerons();
  void scan_some_ephemerons();
  void shade_while_alive(uint64_t key, uint64_t value);
  void shade_waiting_values(Cell* key);

  HeapState& heap_;
  Reservation shaded_shapes_{ShapeRegistry::kCapacity};
  std::vector<Tracer> tracers_;
  WorkPool pool_;
  std::atomic<bool> is_shared_ = false;
  std::atomic<size_t> work_done_ = 0;
  std::atomic<uint64_t> background_ns_ = 0;

  // What the workers have handed over.
  std::mutex mutex_;
  std::vector<Cell*> handed_over_;
  std::atomic<bool> has_handed_over_ = false;

  size_t visits_ = 0;
  // Runs of keys and values: all that were found, and those yet to be scanned.
  std::vector<std::span<uint64_t>> ephemerons_;
  std::vector<std::span<uint64_t>> unscanned_ephemerons_;
  // Pairs of a key and a value from visit_dependent, likewise.
  std::vector<std::pair<uint64_t, uint64_t>> dependents_;
  WaitingValues waiting_values_;
};

}  // namespace shoal::gc
