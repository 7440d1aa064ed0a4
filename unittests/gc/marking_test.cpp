// Marking while the program runs, compaction, and pretenuring. With no threads, each test chooses when the marker
// moves.
#include "unittests/gc/heap_fixture.h"

namespace shoal::gc {
namespace {

class MarkingTest : public HeapTest {
 protected:
  explicit MarkingTest(const HeapOptions& options = {.verify = true, .switches = {.threads = 0}}) : HeapTest(options) {
    heap.set_observer([this](const CollectionReport& report) { last = report; });
  }

  // Leaves `root` black, and gives it the only reference to a cell that the marker has not seen.
  template <typename Function>
  void hide_from_marker(size_t fields, Function make_target) {
    root = make(fields);
    isolated([&] {
      Cell* holder = make(2, Holder);
      store(root, 1, holder);
      store(holder, 2, make_target());
    });
    scavenge();
    scavenge();
    scavenge();
    scavenge();
    start_marking();
    heap.advance_marking(SIZE_MAX);
  }
  Cell* hidden() { return field(field(root, 1), 2); }

  CollectionReport last{};
};

TEST_F(MarkingTest, CellStoredInABlackOneSurvives) {
  for (const size_t fields : {4, 1000, 100000}) {
    hide_from_marker(fields, [&] { return counted(); });
    isolated([&] { store(root, fields, hidden()); });
    finalized = 0;
    finish_marking();
    isolated([&] { EXPECT_NE(hidden(), nullptr); });
    root = nullptr;
    major();
    EXPECT_GE(finalized, 1);
  }
}

TEST_F(MarkingTest, CellThatNobodyStoredDies) {
  hide_from_marker(4, [&] { return counted(); });
  finish_marking();
  EXPECT_EQ(finalized, 1);
  EXPECT_EQ(hidden(), nullptr);
}

TEST_F(MarkingTest, CellHeldOnlyByAYoungOneSurvives) {
  hide_from_marker(4, [&] { return counted(); });
  Rooted<Cell*> young(heap);
  isolated([&] {
    const NoCollectionScope scope(heap);
    young = make(1);
    field(young, 1) = hidden();
  });
  finish_marking();
  EXPECT_EQ(finalized, 0);
}

TEST_F(MarkingTest, ShapeStoredInABlackCellSurvives) {
  for (const size_t fields : {4, 1000}) {
    uint32_t id = 0;
    hide_from_marker(fields, [&] { return heap.shape(id = heap.register_shape(heap.allocate_fixed(Values, 0, 16))); });
    root->shape_id = id;
    heap.write_barrier(root, root);
    finish_marking();
    EXPECT_NE(heap.shape(id), nullptr);
  }
}

TEST_F(MarkingTest, MarkingBarrierServesAFixedCell) {
  hide_from_marker(4, [&] { return heap.allocate_fixed(Values, 0, 16); });
  isolated([&] { heap.marking_barrier(field(root, 2) = hidden()); });
  finish_marking();
  EXPECT_NE(hidden(), nullptr);
}

TEST_F(MarkingTest, VerifierCatchesAStoreThatTheMarkerMisses) {
  hide_from_marker(4, [&] { return counted(); });
  field(root, 2) = hidden();
  EXPECT_DEATH(scavenge(), "missing barrier while marking");
}

TEST_F(MarkingTest, CellsPromotedWhileMarkingAreBornBlack) {
  start_marking();
  isolated([&] { root = counted(); });
  scavenge();
  scavenge();
  root = nullptr;
  finish_marking();
  EXPECT_EQ(finalized, 0);
  major();
  EXPECT_EQ(finalized, 1);
}

TEST_F(MarkingTest, ProgramMarksInStepsAsItAllocates) {
  uint32_t most_steps = 0;
  heap.set_observer([&](const CollectionReport& report) { most_steps = std::max(most_steps, report.marking.steps); });
  root = make(40);
  for (uint32_t i = 0; most_steps == 0 && i < 20000; ++i) {
    Cell* link = make(5000, i % 4 ? Bytes : Values);
    if (i % 4 == 0) store(link, 1, field(root, 1));
    if (i % 4 == 0) store(root, 1, link);
  }
  EXPECT_GT(most_steps, 10U);
}

TEST_F(MarkingTest, EachKindOfCellHasItsSpace) {
  constexpr size_t kSize = 1 << 20;
  root = make(4);
  isolated([&] {
    store(root, 1, make(2 * kSize / kWordSize, Bytes));
    for (size_t bytes = 0; bytes < kSize; bytes += 1024) {
      Cell* link = make(3);
      store(link, 1, field(root, 2));
      store(root, 2, link);
      store(link, 2, make(127, Bytes));
      store(link, 3, heap.allocate_fixed(Bytes, 0, 256));
    }
  });
  major();
  const HeapSizes sizes = heap.sizes();
  EXPECT_EQ(sizes.young_bytes, 0U);
  EXPECT_NEAR(sizes.old_bytes, kSize / 32.0, kSize / 64.0);
  EXPECT_NEAR(sizes.data_bytes, kSize, kSize / 64.0);
  EXPECT_EQ(sizes.fixed_bytes, kSize / 4);
  EXPECT_EQ(sizes.large_bytes, 2 * kSize + kWordSize);
}

TEST_F(MarkingTest, SiteThatKeepsSurvivingIsFoundOut) {
  RootedVector<Cell*> shapes(heap);
  const auto new_shape = [&] { return heap.register_shape(shapes.emplace_back(heap.allocate_fixed(Values, 0, 16))); };
  const uint32_t lasting = new_shape();
  const uint32_t fleeting = new_shape();
  for (int i = 0; i < 100'000; ++i) {
    heap.allocate(Values, fleeting, 64);
    Cell* cell = heap.allocate(Values, lasting, 32);
    field(cell, 1) = root;
    root = cell;
  }
  EXPECT_TRUE(heap.keeps_surviving(lasting));
  EXPECT_FALSE(heap.keeps_surviving(fleeting));
}

class PretenuringTest : public MarkingTest {
 protected:
  PretenuringTest() : MarkingTest({.max_semi_space_bytes = 1 << 20, .switches = {.threads = 0}}) {}

  // How many of the last cells from the pretenured lane were old where they were born.
  size_t count_unmoved(bool survive) {
    RootedVector<Cell*> samples(heap);
    std::vector<uint64_t> hidden_addresses;
    for (uint32_t number = 0; number < 100'000; ++number) {
      make(30);
      Cell* cell = heap.allocate_pretenured_slow(Cell::header(0, Values, 8), 8 * kWordSize);
      field(cell, 1) = root;
      if (survive) root = cell;
      if (number < 90'000 || number % 100) continue;
      samples.push_back(cell);
      hidden_addresses.push_back(~reinterpret_cast<uint64_t>(cell));
    }
    scavenge();
    size_t unmoved = 0;
    for (size_t i = 0; i < samples.size(); ++i)
      unmoved += reinterpret_cast<uint64_t>(samples[i]) == ~hidden_addresses[i] && !heap.is_young(samples[i]) ? 1 : 0;
    return unmoved;
  }
};

TEST_F(PretenuringTest, LaneBecomesOldInPlaceOnlyWhileItsCellsSurvive) {
  EXPECT_GT(count_unmoved(true), 50U);
  EXPECT_LT(count_unmoved(false), 5U);
}

class SparseHeapTest : public MarkingTest {
 protected:
  static constexpr uint32_t kKept = 12'000;
  static constexpr uint32_t kSpacing = 16;

  explicit SparseHeapTest(const Switches& switches = {}) : MarkingTest({.switches = switches}) {}

  // A list of 100 MB, of which one cell in sixteen stays.
  void fragment() {
    isolated([&] {
      for (uint32_t number = 0; number < kKept * kSpacing; ++number) {
        Cell* cell = make(63);
        word(cell, 1) = boxed(number);
        field(cell, 2) = root;
        root = cell;
      }
    });
    major();
    isolated([&] {
      for (Cell* cell = root; cell; cell = field(cell, 2)) {
        Cell* next = cell;
        for (uint32_t i = 0; i < kSpacing; ++i) next = field(next, 2);
        store(cell, 2, next);
        word(cell, 3) = boxed(heap.identity_hash(cell));
      }
    });
    major();
  }

  void expect_intact() {
    uint32_t count = 0;
    for (Cell* cell = root; cell; cell = field(cell, 2), ++count) {
      ASSERT_EQ(word(cell, 1), boxed((kKept - count) * kSpacing - 1));
      ASSERT_EQ(word(cell, 3), boxed(heap.identity_hash(cell)));
    }
    EXPECT_EQ(count, kKept);
  }
};

TEST_F(SparseHeapTest, CompactionGivesMemoryBack) {
  fragment();
  const size_t committed = heap.sizes().committed_bytes;
  major();
  EXPECT_GT(last.compacted_bytes, kKept * 512 / 10 * 9);
  EXPECT_LT(heap.sizes().committed_bytes, committed - (24 << 20));
  expect_intact();
}

TEST_F(SparseHeapTest, CompactionKeepsToItsBudget) {
  fragment();
  start_marking();
  finish_marking();
  EXPECT_GT(last.compacted_bytes, 0U);
  EXPECT_LT(last.compacted_bytes, kKept * 512 / 4);
  expect_intact();
}

class UncompactedHeapTest : public SparseHeapTest {
 protected:
  UncompactedHeapTest() : SparseHeapTest({.compaction = false}) {}
};

TEST_F(UncompactedHeapTest, NothingMoves) {
  fragment();
  major();
  EXPECT_EQ(last.compacted_bytes, 0U);
  expect_intact();
}

}  // namespace
}  // namespace shoal::gc
