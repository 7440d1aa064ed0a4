// The collector alone: short-lived cells, trees that die young, and trees that churn through a large live heap.
#include <benchmark/benchmark.h>

#include <algorithm>

#include "gc/heap.h"

namespace shoal::gc {
namespace {

struct Node : Cell {
  Node* left;
  Node* right;
  uint64_t depth;
};

Node* make_tree(Heap& heap, int depth) {
  Node* left = depth ? make_tree(heap, depth - 1) : nullptr;
  Node* right = depth ? make_tree(heap, depth - 1) : nullptr;
  auto* node = static_cast<Node*>(heap.allocate(0, 0, sizeof(Node)));
  node->left = left;
  node->right = right;
  node->depth = boxing::kInt32Tag | depth;
  return node;
}

int64_t tree_size(int depth) { return (int64_t{2} << depth) - 1; }

void allocate_garbage(benchmark::State& state) {
  Heap heap;
  const size_t bytes = state.range(0);
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(heap.allocate(0, 0, bytes));
  state.SetBytesProcessed(state.iterations() * state.range(0));
}
BENCHMARK(allocate_garbage)->Arg(32)->Arg(1024)->Arg(100'000);

void allocate_trees(benchmark::State& state) {
  Heap heap;
  const int depth = state.range(0);
  for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(make_tree(heap, depth));
  state.SetItemsProcessed(state.iterations() * tree_size(depth));
}
BENCHMARK(allocate_trees)->Arg(5)->Arg(16)->Arg(21);

void churn_live_heap(benchmark::State& state) {
  constexpr int kDepth = 5;
  constexpr int kTreesPerStep = 5;
  constexpr uint32_t kLiveTrees = 1 << 16;
  Heap heap;
  Cell* table = heap.allocate(0, 0, (kLiveTrees + 1) * kWordSize);
  const auto replace = [&](uint32_t index) {
    Node* tree = make_tree(heap, kDepth);
    Node** slot = reinterpret_cast<Node**>(table + 1) + index;
    *slot = tree;
    heap.write_barrier(table, static_cast<void*>(slot));
  };
  for (uint32_t index = 0; index < kLiveTrees; ++index) replace(index);

  double longest[2] = {};
  heap.set_observer([&](const CollectionReport& report) {
    double& pause = longest[static_cast<int>(report.kind)];
    pause = std::max(pause, report.pause_ms);
  });
  uint32_t seed = 1;
  for ([[maybe_unused]] auto iteration : state) {
    seed = seed * 1103515245 + 12345;
    replace(seed >> 16);
    for (int i = 1; i < kTreesPerStep; ++i) benchmark::DoNotOptimize(make_tree(heap, kDepth));
  }
  state.SetItemsProcessed(state.iterations() * kTreesPerStep * tree_size(kDepth));
  state.counters["scavenge_ms"] = longest[0];
  state.counters["major_ms"] = longest[1];
}
BENCHMARK(churn_live_heap)->Iterations(400'000);

}  // namespace
}  // namespace shoal::gc
