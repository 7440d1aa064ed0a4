#include "ir/count_operations.h"

#include "ir/schedule.h"

namespace shoal::ir {
namespace {

// Empty for the engine's own bookkeeping, such as the test for an exception after each call.
std::string_view counter_for(const Node* node) {
  if (node->is_guard()) return node->reason == ExitReason::Thrown || node->reason == ExitReason::Hot ? "" : "guards";
  const Effect effect = node->info().effect;
  if (effect == Effect::Allocate) return "allocations";
  if (effect == Effect::Any || node->is(Op::CallPure) || (effect == Effect::Leaf && !node->leaf().is_cold))
    return "calls";
  if (node->info().payload != PayloadKind::Access || node->access().alias == AliasClass::Engine) return "";
  return effect == Effect::Write ? "stores" : "loads";
}

}  // namespace

void count_operations(Graph& graph, OperationCounts& counts) {
  Assembler a(graph);
  Node* base = a.address(reinterpret_cast<uint64_t>(&counts), "counts");
  const Schedule schedule(graph);
  for (const Block* block : schedule.blocks()) {
    rewrite_block(a, *block, [&](const Node* node) {
      const auto* name = std::ranges::find(kCountedOperations, counter_for(node));
      if (name == std::end(kCountedOperations)) return;
      const Access counter{static_cast<int32_t>((name - kCountedOperations) * sizeof(uint64_t)), AliasClass::Engine,
                           MemoryType::Int64};
      a.store(base, counter, a.add(Op::Add, {a.load(base, counter), a.int64(1)}));
    });
  }
}

}  // namespace shoal::ir
