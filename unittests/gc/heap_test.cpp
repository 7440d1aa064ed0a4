// Allocation, scavenging, and major collections that take one pause.
#include <set>

#include "unittests/gc/heap_fixture.h"

namespace shoal::gc {
namespace {

TEST_F(HeapTest, ReusedMemoryReadsAsZero) {
  for (int i = 0; i < 300; ++i) {
    const size_t fields = i % 2 ? 1000 : 5000;
    Cell* cell = make(fields, Bytes);
    ASSERT_EQ(heap.size_of(cell), (fields + 1) * kWordSize);
    for (size_t j = 1; j <= fields; ++j) ASSERT_EQ(std::exchange(word(cell, j), 0x1234), 0U);
  }
}

TEST_F(HeapTest, PromotesOnSecondSurvival) {
  isolated([&] { root = numbered(7); });
  scavenge();
  isolated([&] { EXPECT_TRUE(heap.is_young(root)); });
  scavenge();
  EXPECT_FALSE(heap.is_young(root));
  EXPECT_EQ(word(root, 1), boxed(7));
}

TEST_F(HeapTest, InteriorPointerPinsItsCell) {
  uint64_t* volatile interior = nullptr;
  isolated([&] {
    root = numbered(9);
    store(root, 2, numbered(10));
    interior = &word(root, 1);
  });
  for (int i = 0; i < 6; ++i) scavenge();
  EXPECT_FALSE(heap.is_young(root));
  major();
  EXPECT_EQ(interior, &word(root, 1));
  EXPECT_EQ(word(field(root, 2), 1), boxed(10));
}

TEST_F(HeapTest, StalePointerDoesNotReviveADeadCell) {
  Cell* volatile neighbour = numbered(1);
  volatile uint64_t hidden = 0;
  isolated([&] { hidden = ~reinterpret_cast<uint64_t>(counted()); });
  scavenge();
  ASSERT_EQ(finalized, 1);
  volatile uint64_t stale = ~hidden;
  field(reinterpret_cast<Cell*>(stale), 2) = reinterpret_cast<Cell*>(stale + 8);
  scavenge();
  major();
  EXPECT_EQ(word(neighbour, 1), boxed(1));
}

TEST_F(HeapTest, BarrierKeepsYoungCellsOfOldOwners) {
  for (const size_t fields : {4, 1000, 100000}) {
    root = make(fields);
    major();
    isolated([&] { store(root, fields, numbered(fields)); });
    EXPECT_EQ(root->needs_barrier(), fields > 4);
    for (int i = 0; i < 3; ++i) scavenge();
    EXPECT_TRUE(root->needs_barrier());
    EXPECT_EQ(word(field(root, fields), 1), boxed(fields));
  }
}

TEST_F(HeapTest, VerifierCatchesAMissingBarrier) {
  root = make(1);
  major();
  field(root, 1) = numbered(1);
  EXPECT_DEATH(scavenge(), "missing write barrier");
}

TEST_F(HeapTest, ImmovableCellIsTenuredInPlaceAndCanDie) {
  volatile uint64_t hidden = 0;
  isolated([&] {
    root = counted();
    heap.make_immovable(root);
    hidden = ~reinterpret_cast<uint64_t>(root.get());
  });
  scavenge();
  isolated([&] {
    EXPECT_EQ(reinterpret_cast<uint64_t>(root.get()), ~hidden);
    EXPECT_FALSE(heap.is_young(root));
  });
  root = nullptr;
  major();
  EXPECT_EQ(finalized, 1);
}

TEST_F(HeapTest, RootCallbackCanPin) {
  auto pinned = std::make_unique<Cell*>();
  heap.add_roots([&](Visitor& visitor) { visitor.visit_pinned(*pinned); });
  isolated([&] { root = *pinned = numbered(3); });
  scavenge();
  major();
  EXPECT_EQ(root.get(), *pinned);
}

TEST_F(HeapTest, IdentityHashSurvivesMoves) {
  RootedVector<Cell*> cells(heap);
  std::vector<uint32_t> hashes;
  for (uint32_t i = 0; i < 1000; ++i) {
    cells.push_back(numbered(i));
    hashes.push_back(heap.identity_hash(cells.back()));
    if (i % 300 == 0) scavenge();
  }
  major();
  for (uint32_t i = 0; i < 1000; ++i) {
    ASSERT_EQ(heap.identity_hash(cells[i]), hashes[i]);
    ASSERT_EQ(word(cells[i], 1), boxed(i));
  }
  EXPECT_GT(std::set(hashes.begin(), hashes.end()).size(), 990U);
}

TEST_F(HeapTest, ShapeLivesAsLongAsItsCellsAndItsIdIsReused) {
  uint32_t id = 0;
  isolated([&] {
    id = heap.register_shape(heap.allocate_fixed(Values, 0, 16));
    root = heap.allocate(Values, id, 16);
  });
  major();
  isolated([&] { EXPECT_NE(heap.shape(id), nullptr); });
  root = nullptr;
  major();
  EXPECT_EQ(heap.shape(id), nullptr);
  EXPECT_EQ(heap.register_shape(heap.allocate_fixed(Values, 0, 16)), id);
}

TEST_F(HeapTest, WeakReferencesFollowOrDie) {
  std::vector<Cell*> weak;
  heap.add_weak_callback([&](WeakVisitor& visitor) {
    for (Cell*& cell : weak) cell = visitor.update(cell) ? cell : nullptr;
  });
  isolated([&] {
    root = make(2, Holder);
    store(root, 1, numbered(1));
    store(root, 2, numbered(2));
    weak = {field(root, 1), numbered(3)};
  });
  scavenge();
  EXPECT_EQ(weak[1], nullptr);
  major();
  EXPECT_EQ(weak[0], field(root, 1));
  EXPECT_EQ(word(weak[0], 1), boxed(1));
  EXPECT_EQ(field(root, 2), nullptr);
}

TEST_F(HeapTest, EphemeronChainLivesByItsFirstKey) {
  constexpr size_t kLength = 20000;
  RootedVector<Cell*> first_key(heap);
  isolated([&] {
    root = make(2 * kLength, Table);
    Cell* value = counted();
    for (size_t i = 0; i < kLength; ++i) {
      store(root, 2 * i + 2, value);
      value = numbered(i);
      store(root, 2 * i + 1, value);
    }
    first_key.push_back(value);
  });
  major();
  EXPECT_EQ(finalized, 0);
  first_key.clear();
  major();
  EXPECT_EQ(finalized, 1);
  EXPECT_EQ(word(root, 1), boxing::kNull);
}

TEST_F(HeapTest, ExternalMemoryBringsOnACollectionUnlessForbidden) {
  int collections = 0;
  heap.set_observer([&](const CollectionReport&) { ++collections; });
  {
    const NoCollectionScope scope(heap);
    for (int i = 0; i < 1000; ++i) make(1000);
  }
  EXPECT_EQ(collections, 0);
  scavenge();
  make(1);
  heap.report_external(100 << 20);
  make(1);
  EXPECT_EQ(collections, 2);
}

class SmallHeapTest : public HeapTest {
 protected:
  SmallHeapTest() : HeapTest({.max_old_space_bytes = 8 << 20}) {}
};

TEST_F(SmallHeapTest, RunningOutOfMemoryNamesTheOption) {
  const auto grow = [&] {
    for (int i = 0; i < 10'000'000; ++i) {
      Cell* cell = make(3);
      store(cell, 1, root);
      root = cell;
    }
  };
  EXPECT_EXIT(grow(), testing::ExitedWithCode(1), "out of memory.*--max-old-space-size");
}

class SmallNurseryTest : public HeapTest {
 protected:
  SmallNurseryTest() : HeapTest({.max_semi_space_bytes = 256 << 10, .verify = true}) {}
};

TEST_F(SmallNurseryTest, NurseryThatKeepsSurvivingIsPromotedInPlace) {
  constexpr uint32_t kLength = 200'000;
  RootedVector<Cell*> samples(heap);
  std::vector<uint64_t> hidden_addresses;
  isolated([&] {
    root = numbered(0);
    Cell* last = root;
    for (uint32_t number = 1; number < kLength; ++number) {
      Cell* cell = numbered(number);
      store(std::exchange(last, cell), 2, cell);
      if (number % 1000) continue;
      counted();
      samples.push_back(cell);
      hidden_addresses.push_back(~reinterpret_cast<uint64_t>(cell));
    }
  });
  major();
  EXPECT_EQ(finalized, static_cast<int>(samples.size()));
  size_t unmoved = 0;
  for (size_t i = 0; i < samples.size(); ++i)
    unmoved += reinterpret_cast<uint64_t>(samples[i]) == ~hidden_addresses[i] ? 1 : 0;
  EXPECT_GT(unmoved, samples.size() / 2);
  uint32_t number = 0;
  for (Cell* cell = root; cell; cell = field(cell, 2)) ASSERT_EQ(word(cell, 1), boxed(number++));
  EXPECT_EQ(number, kLength);
}

}  // namespace
}  // namespace shoal::gc
