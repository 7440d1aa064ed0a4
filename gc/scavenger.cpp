// The young collection. Each reachable young cell is copied once within the young space and promoted the next time.
// The program's thread starts alone, and calls in the workers once the scavenge has proved big enough to share.
//
// A cell that is pinned, immovable or large stays where it is, and so does its block; the block's other cells are
// copied out as usual and lose their start bits. Such a block remains young until it `tenures`, which is settled before
// any cell is visited, because whether a reference must be remembered depends on it.
#include "gc/scavenger.h"

#include "gc/evacuator.h"
#include "gc/forwarding.h"

namespace shoal::gc {
namespace {

// A small cell that is pinned this often is probably held by a long-lived frame.
constexpr uint8_t kTenureAge = 3;
// A worker that loses its processor makes the program wait for milliseconds, so it is called only to a scavenge that
// would take about that long anyway: one that has done this much work, or follows one that did.
constexpr size_t kWorkWorthSharing = 3 << 19;
constexpr size_t kCellsPerTask = 64;

// Where the cell that `slot` points to ended up. False if it died.
class SurvivorLookup final : public WeakVisitor {
 public:
  explicit SurvivorLookup(const BlockPool& pool) : WeakVisitor(false), pool_(pool) {}

 private:
  bool update_slot(uint64_t* slot) override {
    if (pool_.state_of_value(*slot) < BlockState::Copying) return true;
    const uint64_t header = header_word(reinterpret_cast<Cell*>(*slot));
    if (is_forwarded(header)) *slot = forwarding_address(header);
    return (header & flag_in_header(Cell::kForwarded | Cell::kPinned)) != 0;
  }

  const BlockPool& pool_;
};

// Sees only the pins that root callbacks ask for, which must precede every move.
class PinCollector final : public Visitor {
 public:
  explicit PinCollector(Evacuator& evacuator) : Visitor(false), evacuator_(evacuator) {}
  void visit_pinned(Cell* cell) override { evacuator_.visit_pinned(cell); }

 private:
  void visit_slot(uint64_t* /*slot*/) override {}

  Evacuator& evacuator_;
};

class Scavenger final : private EvacuatorTeam {
 public:
  Scavenger(HeapState& heap, Marker* marker)
      : heap_(heap),
        pool_(heap.pool),
        marker_(marker),
        remembered_(heap.remembered.take()),
        may_share_(heap.options.switches.parallel_scavenge && heap.workers.count() > 0) {
    evacuators_.reserve(heap.thread_count());
    for (uint32_t thread = 0; thread < heap.thread_count(); ++thread)
      evacuators_.emplace_back(heap, *static_cast<EvacuatorTeam*>(this), thread,
                               marker ? &marker->tracer(thread) : nullptr);
  }

  ScavengeResult run(Promotion promotion, const std::function<void()>& inspect) {
    condemn_young_blocks(promotion);
    Evacuator& first = evacuators_[0];
    for (Cell* cell : heap_.stack_roots) first.visit_pinned(cell);
    PinCollector pins(first);
    heap_.visit_root_callbacks(pins);
    heap_.visit_exact_roots(first);
    work(0);

    ScavengeResult result;
    if (first.is_racing) result.threads += heap_.workers.close();
    for (Evacuator& evacuator : evacuators_) gather(evacuator, result);
    heap_.last_scavenge_work = result.copied_bytes + result.promoted_bytes + result.scanned_words * kWordSize;
    SurvivorLookup lookup(pool_);
    heap_.run_weak_callbacks(lookup);
    run_finalizers(lookup);
    inspect();
    recycle_blocks();
    return result;
  }

 private:
  void condemn_young_blocks(Promotion promotion) {
    condemned_.swap(heap_.young_blocks);
    for (const BlockIndex index : condemned_) {
      Block& block = pool_.block(index);
      const bool promotes = block.age > 0 || promotion != Promotion::OnSecondSurvival;
      pool_.set_state(index, promotes ? BlockState::Promoting : BlockState::Copying);
      block.tenures = promotion == Promotion::Everything || block.has_immovable_cells ||
                      (block.large_bytes ? promotes : block.age >= kTenureAge);
    }
  }

  // A task is the slots of one block, or a few remembered cells.
  size_t task_count() const {
    return remembered_.blocks.size() + (remembered_.cells.size() + kCellsPerTask - 1) / kCellsPerTask;
  }

  void run_task(Evacuator& evacuator, size_t task) {
    if (task < remembered_.blocks.size()) return evacuator.scan_remembered_slots(remembered_.blocks[task]);
    const auto cells = std::span(remembered_.cells).subspan((task - remembered_.blocks.size()) * kCellsPerTask);
    for (Cell* cell : cells.first(std::min(cells.size(), kCellsPerTask))) evacuator.scan_remembered_cell(cell);
  }

  void work(uint32_t thread) {
    Evacuator& evacuator = evacuators_[thread];
    shared_.become_busy();
    evacuator.drain();
    for (size_t task = next_task_++; task < task_count(); task = next_task_++) run_task(evacuator, task);
    while (wait_for_work(thread)) evacuator.drain();
    evacuator.close_survivor_block();
    if (marker_) marker_->publish(thread);
  }

  // False once every thread has run out.
  bool wait_for_work(uint32_t thread) {
    shared_.rest();
    ++hungry_;
    bool has_work = false;
    for (Patience patience; !(has_work = shared_.take(evacuators_[thread].worklist)) && !shared_.is_finished();)
      thread == 0 ? heap_.workers.wait(patience) : patience.wait();
    --hungry_;
    return has_work;
  }

  size_t least_work_to_share() const {
    return heap_.options.stress_interval ? 0 : std::min(kWorkWorthSharing, heap_.options.max_semi_space_bytes / 16);
  }

  void offer_work(Evacuator& evacuator) override {
    const size_t spare = evacuator.worklist.size() / 2;
    if (evacuator.is_racing) {
      if (hungry_ > 0 && shared_.is_empty()) shared_.put(evacuator.worklist, spare);
    } else if (may_share_ && std::max(evacuator.work(), heap_.last_scavenge_work) >= least_work_to_share() &&
               (spare > 0 || next_task_ < task_count())) {
      for (Evacuator& each : evacuators_) each.is_racing = true;
      heap_.workers.open([this](uint32_t thread) { work(thread); });
    }
  }

  void gather(Evacuator& evacuator, ScavengeResult& result) {
    result.copied_bytes += evacuator.copied_bytes;
    result.promoted_bytes += evacuator.promoted_bytes;
    result.scanned_words += evacuator.scanned_words;
    for (const BlockIndex index : evacuator.survivor_blocks) heap_.young_blocks.push_back(index);
    for (Cell* cell : evacuator.cells_to_remember) heap_.remembered.add_cell(cell);
    for (uint64_t* slot : evacuator.slots_to_remember) heap_.remembered.add_slot(slot);
  }

  void run_finalizers(SurvivorLookup& lookup) {
    size_t kept = 0;
    for (Cell* cell : heap_.young_listed) {
      if (!lookup.update(cell)) {
        heap_.finalize(cell);
      } else if (is_old(pool_.state(pool_.index_of(cell))) || pool_.block_of(cell).tenures) {
        heap_.old_listed.push_back(cell);
      } else {
        heap_.young_listed[kept++] = cell;
      }
    }
    heap_.young_listed.resize(kept);
  }

  void unpin(Cell* cell) {
    Block& block = pool_.block_of(cell);
    if (!std::exchange(block.has_pinned_cells, true)) {
      block.has_start_bits = true;
      pool_.starts().clear_groups(BlockPool::first_word(pool_.index_of(cell)), kWordsPerBlock);
      pool_.occupied().clear_groups(BlockPool::first_word(pool_.index_of(cell)), kWordsPerBlock);
    }
    cell->gc_flags &= ~Cell::kPinned;
    pool_.starts().set(pool_.word_of(cell));
    if (cell->size_in_words) pool_.occupied().set_range(pool_.word_of(cell), footprint_words(cell));
  }

  void recycle_blocks() {
    for (const Evacuator& evacuator : evacuators_) {
      for (Cell* cell : evacuator.pinned) unpin(cell);
    }
    std::erase_if(condemned_, [&](BlockIndex index) {
      Block& block = pool_.block(index);
      if (!std::exchange(block.has_pinned_cells, false)) return false;
      if (block.tenures) {
        heap_.old_space.adopt(index);
      } else {
        ++block.age;
        pool_.set_state(index, BlockState::Young);
        heap_.young_blocks.push_back(index);
      }
      return true;
    });
    pool_.release(condemned_);
    // Slots that point to a cell tenured in place were shaded while it was young.
    if (!marker_) return;
    for (const Evacuator& evacuator : evacuators_) {
      for (Cell* cell : evacuator.pinned) marker_->tracer(0).shade(reinterpret_cast<uint64_t>(cell));
    }
  }

  HeapState& heap_;
  BlockPool& pool_;
  Marker* const marker_;
  const RememberedSet::Entries& remembered_;
  const bool may_share_;
  std::vector<Evacuator> evacuators_;
  std::vector<BlockIndex> condemned_;
  WorkPool shared_;
  std::atomic<size_t> next_task_ = 0;
  // Threads that wait for work.
  std::atomic<uint32_t> hungry_ = 0;
};

}  // namespace

ScavengeResult scavenge(HeapState& heap, Promotion promotion, Marker* marker, const std::function<void()>& inspect) {
  return Scavenger(heap, marker).run(promotion, inspect);
}

}  // namespace shoal::gc
