#include "gc/verifier.h"

#include <cstdio>
#include <cstdlib>

namespace shoal::gc {
namespace {

class Verifier final : public Visitor {
 public:
  explicit Verifier(HeapState& heap) : Visitor(true), heap_(heap), pool_(heap.pool) {}

  void run() {
    heap_.visit_exact_roots(*this);
    for (BlockIndex index = 0; index < pool_.used_blocks(); ++index) {
      if (pool_.state(index) >= BlockState::Old) pool_.for_each_cell(index, [&](Cell* cell) { check_cell(cell); });
    }
  }

 private:
  void check_cell(Cell* cell) {
    owner_ = cell;
    visit_shape(cell->shape_id);
    const ValueWords values = heap_.layouts.values(cell, pool_.words_of(cell));
    for (uint64_t& slot : values.before) visit_word(slot);
    for (uint64_t& slot : values.after) visit_word(slot);
    if (const auto trace = heap_.layouts.of(cell).trace) trace(cell, *this);
  }

  void visit_shape(uint32_t id) override {
    if (id != 0 && (id >= heap_.shapes.end() || !heap_.shapes.table()[id])) fail("dead shape", owner_);
  }

  void visit_pinned(Cell* cell) override { visit(cell); }

  void visit_slot(uint64_t* slot) override {
    if (!pool_.contains(*slot)) return;
    if (reinterpret_cast<uint64_t>(pool_.find_cell(*slot)) != *slot) fail("dangling reference", slot);
    if (!owner_ || !owner_->needs_barrier() || !pool_.is_young_value(*slot)) return;
    if (!pool_.contains(reinterpret_cast<uintptr_t>(slot)) || !pool_.slots().test(pool_.word_of(slot)))
      fail("missing write barrier", slot);
  }

  [[noreturn]] void fail(const char* fault, const void* slot) const {
    if (owner_) {
      const auto offset = reinterpret_cast<intptr_t>(slot) - reinterpret_cast<intptr_t>(owner_);
      std::fprintf(stderr, "heap verification failed: %s at offset %td of a cell of kind %d\n", fault, offset,
                   owner_->raw_kind);
    } else {
      std::fprintf(stderr, "heap verification failed: %s in a root\n", fault);
    }
    std::abort();
  }

  HeapState& heap_;
  BlockPool& pool_;
  // Null while the roots are checked.
  Cell* owner_ = nullptr;
};

}  // namespace

void verify(HeapState& heap) { Verifier(heap).run(); }

}  // namespace shoal::gc
