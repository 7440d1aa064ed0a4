// A program that keeps rewiring a random graph while the collector's threads work on it, under each switch. Every cell
// holds its own number, and then pairs of a reference and the number that it should lead to.
#include <random>

#include "unittests/gc/heap_fixture.h"

namespace shoal::gc {
namespace {

struct Mode {
  const char* name;
  HeapOptions options;
  uint32_t steps = __has_feature(thread_sanitizer) ? 50'000 : 150'000;
};

class RandomProgramTest : public HeapTest, public testing::WithParamInterface<Mode> {
 protected:
  static constexpr size_t kRoots = 3000;

  RandomProgramTest() : HeapTest(GetParam().options) {
    heap.set_observer([this](const CollectionReport& report) {
      majors += report.kind == CollectionKind::Major ? 1 : 0;
      most_threads = std::max(most_threads, report.threads);
    });
  }

  size_t pick(size_t count) { return random() % count; }
  static uint64_t number_of(Cell* cell) { return word(cell, cell->raw_kind == Holder ? 3 : 1); }
  size_t pair_count(Cell* cell) { return cell->raw_kind == Values ? heap.size_of(cell) / kWordSize / 2 - 1 : 0; }

  Cell* make_any(uint32_t number) {
    const size_t bytes = (2 + 2 * (pick(200) == 0 ? 1 + pick(1500) : 1 + pick(3))) * kWordSize;
    const size_t choice = pick(40);
    Cell* cell = choice == 0   ? heap.allocate_fixed(Values, 0, bytes)
                 : choice == 1 ? make(3, Holder)
                 : choice == 2 && bytes < 1024
                     ? heap.allocate_pretenured_slow(Cell::header(0, Values, bytes / kWordSize), bytes)
                 : choice < 6 ? heap.allocate(Bytes, 0, bytes)
                              : heap.allocate(Values, shape_id(), bytes);
    word(cell, cell->raw_kind == Holder ? 3 : 1) = boxed(number);
    if (pick(2000) == 0) heap.make_immovable(cell);
    if (pick(10) == 0) heap.identity_hash(cell);
    return cell;
  }

  // A shape is dropped from the list long before its last cell dies.
  uint32_t shape_id() {
    if (!shape || pick(500) == 0) current_id = heap.register_shape(shape = heap.allocate_fixed(Bytes, 0, 16));
    return current_id;
  }

  // Checks every reference on the way.
  Cell* wander() {
    Cell* cell = field(root, 1 + pick(kRoots));
    while (cell && pick(4) != 0) {
      if (cell->shape_id && !heap.shape(cell->shape_id)) ADD_FAILURE() << "dead shape";
      if (cell->raw_kind == Holder && field(cell, 2)) return field(cell, 1 + pick(2));
      if (pair_count(cell) == 0) break;
      const size_t index = 2 + 2 * pick(pair_count(cell));
      if (!field(cell, index)) break;
      if (number_of(field(cell, index)) != word(cell, index + 1)) ADD_FAILURE() << "wrong cell";
      cell = field(cell, index);
    }
    return cell;
  }

  void link(Cell* owner, Cell* target) {
    if (!owner || !target) return;
    if (owner->raw_kind == Holder) return store(owner, 1 + pick(2), target);
    if (pair_count(owner) == 0) return;
    const size_t index = 2 + 2 * pick(pair_count(owner));
    store(owner, index, target);
    store_shared(word(owner, index + 1), number_of(target));
  }

  // An entry's value is a cell that holds its key's number.
  void use_table() {
    const size_t index = 1 + 2 * pick(kEntries);
    if (boxing::points_to_cell(word(table, index))) {
      if (word(field(table, index + 1), 1) != number_of(field(table, index))) ADD_FAILURE() << "wrong entry";
      if (pick(4) == 0) link(wander(), field(table, index));
    } else if (Cell* key = wander()) {
      Cell* value = make(1);
      word(value, 1) = number_of(key);
      store(table, index, key);
      store(table, index + 1, value);
    }
  }

  static constexpr size_t kEntries = 400;
  std::mt19937 random{static_cast<uint32_t>(testing::UnitTest::GetInstance()->random_seed())};
  Rooted<Cell*> table{heap};
  Rooted<Cell*> shape{heap};
  uint32_t current_id = 0;
  uint32_t majors = 0;
  uint32_t most_threads = 0;
};

TEST_P(RandomProgramTest, GraphStaysIntact) {
  const Mode& mode = GetParam();
  root = make(kRoots);
  table = make(2 * kEntries, Table);
  for (uint32_t number = 0; number < mode.steps && !HasFailure(); ++number) {
    Cell* cell = make_any(number);
    link(cell, wander());
    link(wander(), pick(2) ? cell : wander());
    if (pick(4) == 0) store(root, 1 + pick(kRoots), cell);
    if (pick(8) == 0) use_table();
    if (number % (mode.steps / 12) == 0) heap.start_marking();
  }
  heap.finish_marking();
  EXPECT_GE(majors, 3U);
  if (mode.options.switches.threads == 0 || !mode.options.switches.parallel_scavenge) {
    EXPECT_EQ(most_threads, 1U);
  }
}

constexpr size_t kNursery = 1 << 20;

Mode with(const char* name, Switches switches) {
  switches.threads = switches.threads.value_or(2);
  return {name, {.max_semi_space_bytes = kNursery, .switches = switches}};
}

const Mode kModes[] = {
    with("Default", {}),
    with("NoThreads", {.threads = 0}),
    with("FiveThreads", {.threads = 5}),
    with("NoParallelScavenge", {.parallel_scavenge = false}),
    with("NoConcurrentMarking", {.concurrent_marking = false}),
    with("NoIncrementalMarking", {.incremental_marking = false}),
    with("NoBlackAllocation", {.black_allocation = false}),
    with("NoConcurrentSweeping", {.concurrent_sweeping = false}),
    {"Verified", {.max_semi_space_bytes = kNursery, .verify = true, .switches = {.threads = 2}}},
    {"Stressed", {.stress_interval = 700, .switches = {.threads = 2}}},
    {"StressedAndWhite", {.stress_interval = 700, .switches = {.threads = 2, .black_allocation = false}}},
    {"StressedAndVerified", {.stress_interval = 97, .verify = true, .switches = {.threads = 2}}, 12'000},
};

INSTANTIATE_TEST_SUITE_P(Switches, RandomProgramTest, testing::ValuesIn(kModes),
                         [](const testing::TestParamInfo<Mode>& mode) { return mode.param.name; });

}  // namespace
}  // namespace shoal::gc
