// What the phases of a collection share: the spaces, the tables, the roots and the threads.
#pragma once

#include <functional>
#include <mutex>
#include <vector>

#include "gc/block_pool.h"
#include "gc/layout_table.h"
#include "gc/old_space.h"
#include "gc/remembered_set.h"
#include "gc/rooted.h"
#include "gc/shape_registry.h"
#include "gc/workers.h"

namespace shoal::gc {

struct HeapState {
  HeapState(const HeapOptions& options, RootLink* const& first_rooted);

  void visit_root_callbacks(Visitor& visitor) const {
    for (const auto& callback : root_callbacks) callback(visitor);
  }
  void visit_exact_roots(Visitor& visitor) const {
    visit_root_callbacks(visitor);
    for (RootLink* link = rooted; link; link = link->next_root()) {
      for (uint64_t& word : link->words()) visitor.visit_word(word);
    }
  }
  void run_weak_callbacks(WeakVisitor& visitor) const {
    for (const auto& callback : weak_callbacks) callback(visitor);
  }
  void finalize(Cell* cell) const {
    if (const auto hook = layouts.of(cell).finalize) hook(cell);
  }
  // The program's own included.
  uint32_t thread_count() const { return workers.count() + 1; }

  const HeapOptions options;
  std::mutex pinning;
  Workers workers;
  BlockPool pool;
  LayoutTable layouts;
  OldSpace old_space{pool, thread_count()};
  RememberedSet remembered{pool};
  ShapeRegistry shapes;
  // Fresh blocks, survivors' blocks, and the first block of each young large cell.
  std::vector<BlockIndex> young_blocks;
  size_t last_scavenge_work = 0;

  // The cells that have a finalize or a prune hook.
  std::vector<Cell*> young_listed;
  std::vector<Cell*> old_listed;

  // The cells that the native stack points into, during a collection.
  std::vector<Cell*> stack_roots;
  RootLink* const& rooted;
  std::vector<std::function<void(Visitor&)>> root_callbacks;
  std::vector<std::function<void(WeakVisitor&)>> weak_callbacks;
};

}  // namespace shoal::gc
