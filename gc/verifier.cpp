#include "gc/verifier.h"

#include <cstdio>
#include <cstdlib>

namespace shoal::gc {
namespace {

// A null owner stands for the roots, and a null slot for a reference that a hook or the header holds.
[[noreturn]] void fail(const char* fault, const Cell* owner, const uint64_t* slot, const Cell* target = nullptr) {
  std::fprintf(stderr, "heap verification failed: %s", fault);
  if (target) std::fprintf(stderr, " for a cell of kind %d", target->raw_kind);
  if (slot) std::fprintf(stderr, " at word %td", slot - reinterpret_cast<const uint64_t*>(owner));
  owner ? std::fprintf(stderr, " in a cell of kind %d\n", owner->raw_kind) : std::fprintf(stderr, " in a root\n");
  std::abort();
}

}  // namespace

// Lists what a cell or the roots refer to.
class Verifier::References final : public Visitor {
 public:
  explicit References(const HeapState& heap) : Visitor(true), heap_(heap) {}

  // The cell's values come first, in place.
  void read(Cell* cell) {
    owner_ = cell;
    strong.clear();
    weak.clear();
    slots.clear();
    heap_.layouts.values(cell, heap_.pool.words_of(cell)).for_each([&](uint64_t* slot) {
      slots.push_back(slot);
      strong.push_back(*slot);
    });
    visit_shape(cell->shape_id);
    if (const auto trace = heap_.layouts.of(cell).trace) trace(cell, *this);
  }

  std::vector<uint64_t> strong;
  std::vector<uint64_t> weak;
  std::vector<const uint64_t*> slots;

 private:
  void visit_slot(uint64_t* slot) override { strong.push_back(*slot); }
  void visit_weak_slot(uint64_t* slot) override { weak.push_back(*slot); }
  void visit_pinned(Cell* cell) override { visit(cell); }
  void visit_dependent(Cell* /*key*/, Cell* value) override { visit_weak(value); }
  void visit_shape(uint32_t id) override { visit_pinned(shape(id)); }
  Cell* shape(uint32_t id) override {
    if (id != 0 && (id >= heap_.shapes.end() || !heap_.shapes.table()[id])) fail("dead shape", owner_, nullptr);
    return heap_.shapes.table()[id];
  }

  const HeapState& heap_;
  Cell* owner_ = nullptr;
};

void Verifier::check() {
  References references(heap_);
  heap_.visit_exact_roots(references);
  for (const uint64_t value : references.strong) check_reference(nullptr, nullptr, value);
  snapshot_cursor_ = 0;
  for (BlockIndex index = 0; index < pool_.used_blocks(); ++index) {
    if (pool_.state(index) >= BlockState::Old)
      pool_.for_each_cell(index, [&](Cell* cell) { check_cell(cell, references); });
  }
}

void Verifier::check_cell(Cell* cell, References& references) {
  references.read(cell);
  for (const uint64_t value : references.weak) check_reference(cell, nullptr, value);
  const std::span<const uint64_t> before = snapshot_of(cell);
  for (size_t i = 0; i < references.strong.size(); ++i) {
    const uint64_t value = references.strong[i];
    const uint64_t* slot = i < references.slots.size() ? references.slots[i] : nullptr;
    check_reference(cell, slot, value);
    if (!before.data() || (i < before.size() && before[i] == value)) continue;
    // A value must not even move within its cell unseen, since the marker may be halfway through it.
    if (slot || std::ranges::find(before, value) == before.end()) check_gained(cell, slot, value);
  }
}

bool Verifier::is_remembered(const uint64_t* slot) const { return slot && pool_.slots().test(pool_.word_of(slot)); }

void Verifier::check_reference(const Cell* owner, const uint64_t* slot, uint64_t value) const {
  if (!pool_.contains(value)) return;
  Cell* target = pool_.find_cell(value);
  if (reinterpret_cast<uint64_t>(target) != value) fail("dangling reference", owner, slot);
  if (owner && owner->needs_barrier() && pool_.is_young_value(value) && !is_remembered(slot))
    fail("missing write barrier", owner, slot, target);
}

void Verifier::check_gained(const Cell* owner, const uint64_t* slot, uint64_t value) const {
  if (!owner->needs_barrier() || !pool_.contains(value) || is_remembered(slot)) return;
  const auto* target = reinterpret_cast<const Cell*>(value);
  if (!(target->gc_flags & Cell::kImmovable) || !shaded_.contains(value))
    fail("missing barrier while marking", owner, slot, target);
}

// Has no data if the snapshot lacks the cell.
std::span<const uint64_t> Verifier::snapshot_of(const Cell* cell) {
  const auto address = reinterpret_cast<uint64_t>(cell);
  size_t& at = snapshot_cursor_;
  while (at < snapshot_.size() && snapshot_[at] < address) at += 2 + snapshot_[at + 1];
  if (at == snapshot_.size() || snapshot_[at] != address) return {};
  return {snapshot_.data() + at + 2, snapshot_[at + 1]};
}

void Verifier::take_snapshot(bool is_marking) {
  snapshot_.clear();
  shaded_.clear();
  if (!is_marking) return;
  References references(heap_);
  heap_.visit_exact_roots(references);
  shaded_.insert(references.strong.begin(), references.strong.end());
  for (Cell* cell : heap_.stack_roots) note_shaded(cell);
  for (BlockIndex index = 0; index < pool_.used_blocks(); ++index) {
    if (!is_old(pool_.state(index))) continue;
    pool_.for_each_cell(index, [&](Cell* cell) {
      references.read(cell);
      snapshot_.insert(snapshot_.end(), {reinterpret_cast<uint64_t>(cell), references.strong.size()});
      snapshot_.insert(snapshot_.end(), references.strong.begin(), references.strong.end());
    });
  }
}

}  // namespace shoal::gc
