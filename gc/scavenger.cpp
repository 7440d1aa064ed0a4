// The young collection. Each reachable young cell is copied once within the young space and promoted the next time,
// depth first, so that a structure ends up contiguous. A copied cell's header becomes its forwarding address.
//
// A cell that is pinned, immovable or large stays where it is, and so does its block; the block's other cells are
// copied out as usual and lose their start bits. Such a block remains young until it `tenures`, which is settled before
// any cell is visited, because whether a reference must be remembered depends on it.
#include "gc/scavenger.h"

#include <bit>
#include <cstring>

#include "gc/identity_hash.h"

namespace shoal::gc {
namespace {

// A small cell that is pinned this often is probably held by a long-lived frame.
constexpr uint8_t kTenureAge = 3;

constexpr uint64_t flag_in_header(uint8_t flag) { return uint64_t{flag} << (8 * offsetof(Cell, gc_flags)); }

// Rotating a 48-bit address leaves the kind and flag bytes free.
constexpr int kForwardingRotation = 16;

uint64_t forwarding_header(const Cell* copy) {
  return std::rotr(reinterpret_cast<uint64_t>(copy), kForwardingRotation) | flag_in_header(Cell::kForwarded);
}
uint64_t forwarding_address(uint64_t header) {
  return std::rotl(header & ~flag_in_header(Cell::kForwarded), kForwardingRotation);
}

// Where the cell that `slot` points to ended up. False if it died.
class SurvivorLookup final : public WeakVisitor {
 public:
  explicit SurvivorLookup(const BlockPool& pool) : WeakVisitor(false), pool_(pool) {}

 private:
  bool update_slot(uint64_t* slot) override {
    if (pool_.state_of_value(*slot) < BlockState::Copying) return true;
    const uint64_t header = *reinterpret_cast<uint64_t*>(*slot);
    if (header & flag_in_header(Cell::kForwarded)) *slot = forwarding_address(header);
    return (header & flag_in_header(Cell::kForwarded | Cell::kPinned)) != 0;
  }

  const BlockPool& pool_;
};

class Scavenger final : public Visitor {
 public:
  explicit Scavenger(HeapState& heap) : Visitor(false), heap_(heap), pool_(heap.pool) {}

  ScavengeResult run(Promotion promotion) {
    condemn_young_blocks(promotion);
    pin_roots();
    // Slots first: scanning a cell may record slots that need no second visit.
    heap_.remembered.drain_slots([&](uint64_t* slot) {
      ++result_.scanned_words;
      remembered_slots_.push_back(slot);
    });
    evacuate_remembered_slots();
    heap_.remembered.drain_cells([&](Cell* cell) {
      result_.scanned_words += pool_.words_of(cell);
      scan_old(cell);
      drain();
    });
    heap_.visit_exact_roots(*this);
    drain();
    close_survivor_block();

    SurvivorLookup lookup(pool_);
    heap_.run_weak_callbacks(lookup);
    run_finalizers(lookup);
    recycle_blocks();
    return result_;
  }

 private:
  // Sees only the pins that root callbacks ask for, which must precede every move.
  class PinCollector final : public Visitor {
   public:
    explicit PinCollector(Scavenger& scavenger) : Visitor(false), scavenger_(scavenger) {}
    void visit_pinned(Cell* cell) override { scavenger_.visit_pinned(cell); }

   private:
    void visit_slot(uint64_t* /*slot*/) override {}
    Scavenger& scavenger_;
  };

  // Set in a worklist entry whose cell is now old.
  static constexpr uintptr_t kOldTag = 1;

  void condemn_young_blocks(Promotion promotion) {
    condemned_.swap(heap_.young_blocks);
    for (const BlockIndex index : condemned_) {
      Block& block = pool_.block(index);
      const bool promotes = block.age > 0 || promotion != Promotion::OnSecondSurvival;
      pool_.state(index) = promotes ? BlockState::Promoting : BlockState::Copying;
      block.tenures |= promotion == Promotion::Everything || (block.large_bytes ? promotes : block.age >= kTenureAge);
    }
  }

  void pin_roots() {
    for (Cell* cell : heap_.stack_roots) visit_pinned(cell);
    PinCollector collector(*this);
    heap_.visit_root_callbacks(collector);
  }

  // Each structure is finished before the next starts, so that it stays in one piece.
  void evacuate_remembered_slots() {
    constexpr size_t kPrefetchDistance = 4;
    for (size_t index = 0; index < remembered_slots_.size(); ++index) {
      if (index + kPrefetchDistance < remembered_slots_.size()) {
        const auto* ahead = reinterpret_cast<const Cell*>(*remembered_slots_[index + kPrefetchDistance]);
        __builtin_prefetch(ahead);
        prefetch_neighbours(ahead);
      }
      if (evacuate(remembered_slots_[index])) heap_.remembered.add_slot(remembered_slots_[index]);
      drain();
    }
  }

  void visit_pinned(Cell* cell) override {
    if (pool_.state_of_value(reinterpret_cast<uint64_t>(cell)) < BlockState::Copying) return;
    SHOAL_CHECK(!(cell->gc_flags & Cell::kForwarded));
    hook_saw_young_ |= keep_in_place(cell);
  }

  void visit_slot(uint64_t* slot) override {
    ++result_.scanned_words;
    hook_saw_young_ |= evacuate(slot);
  }

  // Makes the slot point to the surviving cell. True if that cell is still young.
  SHOAL_INLINE bool evacuate(uint64_t* slot) {
    const BlockState state = pool_.state_of_value(*slot);
    if (state < BlockState::Copying) return state == BlockState::Young;
    auto* cell = reinterpret_cast<Cell*>(*slot);
    if (cell->gc_flags != 0) return evacuate_flagged(slot, state);
    *slot = reinterpret_cast<uint64_t>(copy(cell, cell->size_in_words, state));
    return state == BlockState::Copying;
  }

  [[gnu::noinline]] bool evacuate_flagged(uint64_t* slot, BlockState state) {
    auto* cell = reinterpret_cast<Cell*>(*slot);
    if (cell->gc_flags & Cell::kForwarded) {
      *slot = forwarding_address(*reinterpret_cast<uint64_t*>(cell));
      return state == BlockState::Copying;
    }
    if (cell->gc_flags & (Cell::kPinned | Cell::kImmovable)) return keep_in_place(cell);

    const uint64_t hash = (cell->gc_flags & Cell::kHashAppended) ? appended_hash(cell) : hash_of_position(pool_, cell);
    Cell* moved = copy(cell, cell->size_in_words + 1, state);
    moved->gc_flags |= Cell::kHashAppended;
    appended_hash(moved) = hash;
    *slot = reinterpret_cast<uint64_t>(moved);
    return state == BlockState::Copying;
  }

  SHOAL_INLINE Cell* copy(Cell* cell, size_t footprint, BlockState state) {
    auto* from = reinterpret_cast<uint64_t*>(cell);
    const size_t words = cell->size_in_words;
    const bool is_leaf = heap_.layouts.is_leaf(cell->raw_kind);
    const bool promotes = state == BlockState::Promoting;
    prefetch_neighbours(cell);
    Cell* moved = promotes ? allocate_promoted(footprint * kWordSize) : allocate_survivor(footprint * kWordSize);
    auto* to = reinterpret_cast<uint64_t*>(moved);
    copy_words(to, from, words);
    to[0] = from[0] | (promotes ? flag_in_header(Cell::kNeedsBarrier) : 0);
    from[0] = forwarding_header(moved);
    if (!is_leaf) worklist_.push_back(reinterpret_cast<uintptr_t>(moved) | (promotes ? kOldTag : 0));
    return moved;
  }

  // Most cells are a few words long, which two overlapping moves cover without a loop.
  SHOAL_INLINE static void copy_words(uint64_t* to, const uint64_t* from, size_t words) {
    const auto copy_ends = [&](size_t half) {
      std::memcpy(to, from, half * kWordSize);
      std::memcpy(to + words - half, from + words - half, half * kWordSize);
    };
    if (words >= 2 && words <= 4) {
      copy_ends(2);
    } else if (words > 4 && words <= 8) {
      copy_ends(4);
    } else {
      std::memcpy(to, from, words * kWordSize);
    }
  }

  SHOAL_INLINE Cell* allocate_promoted(size_t bytes) {
    result_.promoted_bytes += bytes;
    return heap_.old_space.allocate(bytes);
  }

  SHOAL_INLINE Cell* allocate_survivor(size_t bytes) {
    if (survivors_.top + bytes > survivors_.limit) [[unlikely]]
      open_survivor_block();
    survivors_.top += bytes;
    return reinterpret_cast<Cell*>(survivors_.top - bytes);
  }

  [[gnu::noinline]] void open_survivor_block() {
    close_survivor_block();
    const BlockIndex index = pool_.acquire(BlockState::Young, BlockPool::Contents::Any);
    pool_.block(index).age = 1;
    heap_.young_blocks.push_back(index);
    survivors_ = {pool_.start_of(index), pool_.start_of(index + 1)};
  }

  void close_survivor_block() {
    if (!survivors_.limit) return;
    const uintptr_t start = survivors_.limit - kBlockSize;
    pool_.block_of(reinterpret_cast<void*>(start)).cursor = (survivors_.top - start) / kWordSize;
    result_.copied_bytes += survivors_.top - start;
  }

  // True if the cell is still young.
  bool keep_in_place(Cell* cell) {
    Block& block = pool_.block_of(cell);
    if (!(cell->gc_flags & Cell::kPinned)) {
      cell->gc_flags |= Cell::kPinned | (block.tenures ? Cell::kNeedsBarrier : 0);
      block.has_pinned_cells = true;
      pinned_.push_back(cell);
      if (!heap_.layouts.is_leaf(cell->raw_kind)) {
        result_.scanned_words += pool_.words_of(cell);
        worklist_.push_back(reinterpret_cast<uintptr_t>(cell) | (block.tenures ? kOldTag : 0));
      }
    }
    return !block.tenures;
  }

  [[gnu::noinline]] void drain() {
    while (!worklist_.empty()) {
      const uintptr_t entry = worklist_.back();
      worklist_.pop_back();
      auto* cell = reinterpret_cast<Cell*>(entry & ~kOldTag);
      const size_t words = pool_.words_of(cell);
      const bool is_old = (entry & kOldTag) != 0;
      if (words > RememberedSet::kMaxSmallWords && is_old) {
        scan_old(cell);
      } else if (scan_whole(cell, words) && is_old) {
        heap_.remembered.add_cell(cell);
      }
    }
  }

  // True if the cell still points to a young one.
  SHOAL_INLINE bool scan_whole(Cell* cell, size_t words) {
    const ValueWords values = heap_.layouts.values(cell, words);
    bool saw_young = false;
    for (uint64_t& slot : values.before) saw_young |= evacuate(&slot);
    for (uint64_t& slot : values.after) saw_young |= evacuate(&slot);
    return run_trace_hook(cell) || saw_young;
  }

  SHOAL_INLINE bool run_trace_hook(Cell* cell) {
    const auto trace = heap_.layouts.of(cell).trace;
    if (!trace) return false;
    hook_saw_young_ = false;
    trace(cell, *this);
    return hook_saw_young_;
  }

  // Scans an old cell and leaves it remembered as far as it needs to be.
  [[gnu::noinline]] void scan_old(Cell* cell) {
    cell->gc_flags |= Cell::kNeedsBarrier;
    const size_t words = pool_.words_of(cell);
    if (words <= RememberedSet::kMaxSmallWords) {
      if (scan_whole(cell, words)) heap_.remembered.add_cell(cell);
      return;
    }
    const ValueWords values = heap_.layouts.values(cell, words);
    for (const std::span<uint64_t> slots : {values.before, values.after}) {
      for (uint64_t& slot : slots) {
        if (evacuate(&slot)) heap_.remembered.add_slot(&slot);
      }
    }
    if (run_trace_hook(cell)) heap_.remembered.add_cell(cell);
  }

  void run_finalizers(SurvivorLookup& lookup) {
    size_t kept = 0;
    for (Cell* cell : heap_.young_finalizable) {
      if (!lookup.update(cell)) {
        heap_.layouts.of(cell).finalize(cell);
      } else if (pool_.state(pool_.index_of(cell)) == BlockState::Old || pool_.block_of(cell).tenures) {
        heap_.old_finalizable.push_back(cell);
      } else {
        heap_.young_finalizable[kept++] = cell;
      }
    }
    heap_.young_finalizable.resize(kept);
  }

  void recycle_blocks() {
    for (const BlockIndex index : condemned_) {
      Block& block = pool_.block(index);
      if (!std::exchange(block.has_pinned_cells, false)) {
        pool_.release(index);
        continue;
      }
      block.has_start_bits = true;
      pool_.starts().clear_groups(BlockPool::first_word(index), kWordsPerBlock);
      if (block.tenures) {
        pool_.marks().clear_groups(BlockPool::first_word(index), kWordsPerBlock);
        heap_.old_space.adopt(index);
      } else {
        ++block.age;
        pool_.state(index) = BlockState::Young;
        heap_.young_blocks.push_back(index);
      }
    }
    for (Cell* cell : pinned_) {
      cell->gc_flags &= ~Cell::kPinned;
      pool_.starts().set(pool_.word_of(cell));
      if (cell->size_in_words && pool_.block_of(cell).tenures)
        pool_.marks().set_range(pool_.word_of(cell), footprint_words(cell));
    }
  }

  HeapState& heap_;
  BlockPool& pool_;
  AllocationBuffer survivors_;
  std::vector<uintptr_t> worklist_;
  std::vector<BlockIndex> condemned_;
  std::vector<Cell*> pinned_;
  std::vector<uint64_t*> remembered_slots_;
  bool hook_saw_young_ = false;
  ScavengeResult result_;
};

}  // namespace

ScavengeResult scavenge(HeapState& heap, Promotion promotion) { return Scavenger(heap).run(promotion); }

}  // namespace shoal::gc
