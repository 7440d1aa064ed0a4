#include "ir/listing.h"

#include "ir/printer.h"
#include "ir/schedule.h"

namespace shoal::ir {
namespace {

using Kind = listing::Node::Kind;

uint32_t id_of(const Node* node) { return node ? static_cast<uint32_t>(node->id()) : listing::kNone; }
uint32_t header_of(const Loop* loop) { return loop ? id_of(loop->header->head) : listing::kNone; }

// Of all that a listing shows, which is far quicker than making the text.
uint64_t hash_of(const Node* node) {
  uint64_t hash = 0;
  const auto add = [&](auto part) { hash = (std::rotl(hash, 23) + static_cast<uint64_t>(part)) * 0x9e3779b97f4a7c15; };
  const Type& type = node->type;
  std::apply([&](auto... parts) { (add(parts), ...); },
             std::tuple(node->op(), node->payload(), node->reason, id_of(node->control()), type.set.bits, type.shape,
                        type.range.min, type.range.max));
  for (const Node* input : node->inputs()) add(id_of(input));
  return hash;
}

Kind kind_of(const Node* node) {
  if (!Schedule::is_scheduled(node)) return Kind::Constant;
  if (node->describes_state()) return Kind::State;
  if (node->is_guard()) return Kind::Guard;
  if (node->placement() == Placement::Floating) return Kind::Value;
  if (node->placement() == Placement::Pinned) return Kind::Pinned;
  return node->placement() == Placement::Chained ? Kind::Effect : Kind::Control;
}

listing::Node list_node(const Graph& graph, const Node* node) {
  listing::Node listed{.id = id_of(node),
                       .kind = kind_of(node),
                       .op = node->info().name,
                       .payload = node->is_constant()       ? print_constant(node)
                                  : node->is(Op::Reference) ? graph.reference_of(node).name
                                                            : print_payload(graph, node),
                       .type = node->rep() == Rep::None || node->describes_state() ? "" : print_type(node),
                       .exit_reason = node->reason == ExitReason::None ? "" : name_of(node->reason),
                       .control = id_of(node->control()),
                       .origin = {node->origin.inlining, node->origin.offset}};
  for (const Node* input : node->inputs()) listed.inputs.push_back(id_of(input));
  return listed;
}

listing::Block list_block(const Block& block) {
  listing::Block listed{.nodes = {id_of(block.head)},
                        .loop = header_of(block.loop),
                        .outer_loop = header_of(block.is_loop_header() ? block.loop->parent : nullptr),
                        .frequency = block.frequency};
  for (const Node* node : block.phis) listed.nodes.push_back(id_of(node));
  for (const Node* node : block.nodes) listed.nodes.push_back(id_of(node));
  if (block.tail) listed.nodes.push_back(id_of(block.tail));
  for (const Block* successor : block.successors) listed.successors.push_back(id_of(successor->head));
  return listed;
}

// Null if nothing took its place. A node with no result is only ever taken out of the chain.
const Node* successor_of(Node* node) {
  return node->is_replaced() && node->rep() != Rep::None ? node->current() : nullptr;
}

}  // namespace

listing::Step Lister::list(const Graph& graph, std::string_view pass) {
  listing::Step step{.pass = std::string(pass)};
  const size_t number = ++steps_;
  seen_.resize(graph.id_bound());
  std::vector<Node*> live = graph.live_nodes();
  std::erase(live, graph.end());
  for (const Node* node : live) {
    const Seen now{hash_of(node), number};
    const Seen before = std::exchange(seen_[id_of(node)], now);
    if (before.hash != now.hash || before.step != number - 1 || number == 1)
      step.nodes.push_back(list_node(graph, node));
  }
  for (Node* node : std::exchange(live_, std::move(live))) {
    if (seen_[id_of(node)].step != number) step.removed.push_back({id_of(node), id_of(successor_of(node))});
  }
  if (step.nodes.empty() && step.removed.empty()) return step;
  const Schedule schedule(graph);
  for (const Block* block : schedule.blocks()) step.blocks.push_back(list_block(*block));
  return step;
}

}  // namespace shoal::ir
