// A field or variable that a loop both reads and writes is carried from one iteration to the next in a phi. The stores
// stay, but nothing waits for them. `eliminate-loads` then finds the value that the back edge takes.
//
//   loop:                               v3 = Load[".sum"] v0
//     v1 = Load[".sum"] v0              loop:
//     v2 = Add v1, 1            =>        v1 = Phi v3, v4
//     Store[".sum"] v0, v2                v2 = Add v1, 1
//                                         Store[".sum"] v0, v2
//                                         v4 = Load[".sum"] v0
#include "ir/loop_analysis.h"
#include "ir/passes/passes.h"
#include "ir/printer.h"

namespace shoal::ir {
namespace {

// Each takes a register for the whole loop.
constexpr size_t kMostCarried = 6;

bool is_same_place(const Node* a, const Node* b) {
  return a->base()->underlying() == b->base()->underlying() && !a->index() && !b->index() && a->access() == b->access();
}

void carry_through(Graph& graph, const Loop& loop) {
  std::vector<const Node*> stores;
  for (const Block* block : loop.blocks) {
    for (const Node* node : block->nodes) {
      if (block->loop != &loop || node->info().effect == Effect::Any) return;
      if (node->is(Op::Store) && node->access().alias > AliasClass::Engine) stores.push_back(node);
    }
  }
  Assembler a(graph);
  Invariants invariants(graph, loop);
  // What has been written since the iteration began, on any path.
  Writes earlier(graph);
  std::vector<const Node*> earlier_stores;
  std::vector<std::pair<const Node*, Node*>> carried;
  for (const Block* block : loop.blocks) {
    for (Node* node : block->nodes) {
      node->is(Op::Store) ? earlier_stores.push_back(node) : earlier.add(node);
      if (!node->is(Op::Load) || !invariants.contains_inputs_of(node) || earlier.may_change(reads_of(graph, node)))
        continue;
      const auto stores_here = [&](const Node* store) { return is_same_place(store, node); };
      const auto may_store_here = [&](const Node* store) {
        return may_alias(store->access().alias, node->access().alias) &&
               (store->index() || store->access().offset == node->access().offset);
      };
      if (std::ranges::none_of(stores, stores_here) || std::ranges::any_of(earlier_stores, may_store_here)) continue;
      if (const auto same = std::ranges::find_if(carried, [&](const auto& each) { return stores_here(each.first); });
          same != carried.end()) {
        if (graph.pass.may_rewrite(node, "carry")) node->replace_with(same->second);
      } else if (carried.size() < kMostCarried && is_worth_hoisting_from(graph, loop, *block) &&
                 graph.pass.may_rewrite(node, "carry")) {
        if (graph.pass.wants_remarks) graph.pass.done(node->origin, "carried {} round the loop", describe(graph, node));
        const auto load_at = [&](Node* link) {
          Node* copy = graph.clone(node);
          copy->set_control(link);
          return copy;
        };
        a.origin = node->origin;
        Node* phi = a.loop_phi(loop.header->head, load_at(loop.entry()->control()), node->type);
        phi->set_input(1, load_at(loop.header->head->input(1)));
        invariants.exclude(phi);
        carried.emplace_back(node, phi);
        node->replace_with(phi);
      }
    }
  }
}

}  // namespace

void carry_loads(Graph& graph) {
  const ControlFlow flow(graph);
  for (const Loop& loop : flow.loops()) {
    if (loop.entry()) carry_through(graph, loop);
  }
}

}  // namespace shoal::ir
