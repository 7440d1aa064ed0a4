// Removes a store that a later one in its block overwrites before anything can have seen it.
//
//   Store[".x"] v0, v1                  Store[".y"] v0, v2
//   Store[".y"] v0, v2          =>      Store[".x"] v0, v3
//   Store[".x"] v0, v3
#include "ir/control_flow.h"
#include "ir/effects.h"
#include "ir/passes/passes.h"
#include "ir/printer.h"

namespace shoal::ir {

void eliminate_stores(Graph& graph) {
  constexpr size_t kMostStores = 32;
  const ControlFlow flow(graph);
  for (const Block* block : flow.blocks()) {
    std::vector<const Node*> later;
    for (Node* node : std::views::reverse(block->nodes)) {
      const auto overwrites = [&](const Node* store) {
        const auto index_of = [](const Node* access) {
          return access->index() ? access->index()->underlying() : nullptr;
        };
        return store->base()->underlying() == node->base()->underlying() && index_of(store) == index_of(node) &&
               store->access() == node->access();
      };
      // The interpreter, a callee and the collector may read anything.
      if (node->info().effect >= Effect::Exit) {
        later.clear();
      } else if (!node->is(Op::Store)) {
        const AliasClass read = reads_of(graph, node).alias;
        std::erase_if(later, [&](const Node* store) { return may_alias(store->access().alias, read); });
      } else if (std::ranges::any_of(later, overwrites) && graph.pass.may_rewrite(node, "remove")) {
        if (graph.pass.wants_remarks)
          graph.pass.done(node->origin, "removed {}, which is overwritten", describe(graph, node));
        node->remove();
      } else if (later.size() < kMostStores) {
        later.push_back(node);
      }
    }
  }
}

}  // namespace shoal::ir
