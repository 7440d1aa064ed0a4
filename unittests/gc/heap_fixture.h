// A heap with a few kinds of cell, for the collector's tests.
#pragma once

#include <gtest/gtest.h>

#include "gc/heap.h"
#include "gc/rooted.h"
#include "gc/shared_words.h"

namespace shoal::gc {

// A Holder has a strong and then a weak reference, which only its hooks know of.
enum Kind : uint8_t { Values, Bytes, Counted, Table, Holder };

inline uint64_t& word(Cell* cell, size_t index) { return reinterpret_cast<uint64_t*>(cell)[index]; }
inline Cell*& field(Cell* cell, size_t index) { return reinterpret_cast<Cell**>(cell)[index]; }
inline uint64_t boxed(uint32_t number) { return boxing::kInt32Tag | number; }

// Runs `function` in frames of its own and wipes them, so that none of its pointers stays on the stack.
template <typename Function>
void isolated(Function function) {
  // The wiping starts a few words down, so the function does too.
  [&]() __attribute__((noinline, no_sanitize_address)) {
    char gap[256] = {};
    [&]() __attribute__((noinline)) { function(); }();
    keep_alive(gap);
  }();
  []() __attribute__((noinline, no_sanitize_address)) {
    char junk[16384] = {};
    keep_alive(junk);
  }();
}

class HeapTest : public testing::Test {
 protected:
  explicit HeapTest(const HeapOptions& options = {.verify = true}) : heap(options) {
    // A child that is only forked would lack the collector's threads.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    heap.set_layout(Bytes, {.raw_begin = 1, .raw_end = CellLayout::kToEnd});
    heap.set_layout(Counted, {.raw_begin = 1, .raw_end = 2, .finalize = [](Cell* cell) {
                                ++*reinterpret_cast<int*>(word(cell, 1));
                              }});
    heap.set_layout(Table, {.holds_ephemerons = true});
    heap.set_layout(Holder, {.raw_begin = 1,
                             .raw_end = 3,
                             .trace =
                                 [](Cell* cell, Visitor& visitor) {
                                   visitor.visit(field(cell, 1));
                                   visitor.visit_weak(field(cell, 2));
                                 },
                             .prune =
                                 [](Cell* cell, WeakVisitor& visitor) {
                                   if (!visitor.update(field(cell, 2))) field(cell, 2) = nullptr;
                                 }});
  }

  Cell* make(size_t fields, Kind kind = Values) { return heap.allocate(kind, 0, (fields + 1) * kWordSize); }
  Cell* numbered(uint32_t number) {
    Cell* cell = make(2);
    word(cell, 1) = boxed(number);
    return cell;
  }
  Cell* counted() {
    Cell* cell = make(2, Counted);
    word(cell, 1) = reinterpret_cast<uint64_t>(&finalized);
    return cell;
  }
  // The engine's stores are plain moves, which this says in a way that ThreadSanitizer understands.
  void store(Cell* owner, size_t index, Cell* value) {
    store_shared(field(owner, index), value);
    heap.write_barrier(owner, &field(owner, index));
  }
  void scavenge() {
    isolated([&] { heap.collect(CollectionKind::Scavenge); });
  }
  void major() {
    isolated([&] { heap.collect(CollectionKind::Major); });
  }
  void start_marking() {
    isolated([&] { heap.start_marking(); });
  }
  void finish_marking() {
    isolated([&] { heap.finish_marking(); });
  }

  int finalized = 0;
  Heap heap;
  Rooted<Cell*> root{heap};
};

}  // namespace shoal::gc
