#include "gc/weak_references.h"

#include "gc/forwarding.h"

namespace shoal::gc {
namespace {

class MarkLookup final : public WeakVisitor {
 public:
  explicit MarkLookup(const HeapState& heap) : WeakVisitor(true), heap_(heap) {}

  bool is_shape_alive(uint32_t id) override {
    const Cell* shape = heap_.shapes.table()[id];
    return shape && heap_.pool.is_marked(reinterpret_cast<uint64_t>(shape));
  }

  bool update_slot(uint64_t* slot) override {
    const BlockState state = heap_.pool.state_of_value(*slot);
    if (!is_old(state)) return true;
    if (!heap_.pool.is_marked(*slot)) return false;
    if (state == BlockState::Evacuating) *slot = forwarding_address(header_word(reinterpret_cast<Cell*>(*slot)));
    return true;
  }

 private:
  const HeapState& heap_;
};

}  // namespace

void settle_weak_references(HeapState& heap) {
  constexpr size_t kPrefetchDistance = 8;
  MarkLookup lookup(heap);
  std::vector<Cell*>& cells = heap.old_listed;
  std::vector<Cell*> dead;
  size_t kept = 0;
  for (size_t index = 0; index < cells.size(); ++index) {
    __builtin_prefetch(cells[std::min(index + kPrefetchDistance, cells.size() - 1)]);
    Cell* cell = cells[index];
    if (!lookup.update(cell)) {
      dead.push_back(cell);
      continue;
    }
    if (const auto prune = heap.layouts.of(cell).prune) prune(cell, lookup);
    cells[kept++] = cell;
  }
  cells.resize(kept);
  heap.run_weak_callbacks(lookup);
  for (Cell* cell : dead) heap.finalize(cell);
  heap.shapes.remove_if([&](Cell* shape) { return !lookup.update(shape); });
}

}  // namespace shoal::gc
