// An Assembler with all else that a small pass needs: a walk that mends the chain and counts rewrites, patterns, and
// the usual analyses. Passes in JavaScript get the same, under the same names.
#pragma once

#include <memory>

#include "ir/loop_analysis.h"
#include "ir/pattern.h"
#include "ir/schedule.h"

namespace shoal::ir {

class Editor : public Assembler {
 public:
  explicit Editor(Graph& graph) : Assembler(graph) {}

  // Shows `visit` each node that is computed, after its inputs, and lets it add nodes in front of that one. It returns
  // null to leave the node alone, the node itself if it has changed its inputs, `removed()`, or what stands for it.
  void rewrite(const std::function<Node*(Node*)>& visit);
  // For a node with no result.
  Node* removed() { return boolean(true); }

  Match match(Node* node, std::string_view pattern);

  // Adds an operation that is spelt as in IR text, where _0, _1 and so on stand for the operands. Null if it is wrong.
  // A lone constant, such as `0.5` or `#null`, will do too.
  Node* emit(std::string_view text, std::span<Node* const> operands);
  Node* emit(std::string_view text, Inputs operands) {
    return emit(text, std::span(operands.begin(), operands.size()));
  }
  // Adds a branch, and gives the value of the side that runs.
  Node* choose(Node* condition, const std::function<Node*()>& then, const std::function<Node*()>& otherwise);
  // Lets `add` put nodes in front of the loop, and gives it the state for guards there. Null if the loop has no entry.
  Node* before_loop(const Loop& loop, const std::function<Node*(Node* state)>& add);

  // About the node that is being visited.
  template <typename... Arguments>
  void done(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
    graph().pass.done(origin, text, std::forward<Arguments>(arguments)...);
  }
  template <typename... Arguments>
  void missed(fmt::format_string<Arguments...> text, Arguments&&... arguments) {
    graph().pass.missed(origin, text, std::forward<Arguments>(arguments)...);
  }

  // These describe the graph as it was when the current `rewrite` began. They last until it ends.
  const Schedule& flow() { return analyses().schedule; }
  const std::vector<Node*>& uses(const Node* node);
  // Null for a constant, and for a node that is newer.
  Block* block_of(const Node* node) { return is_analysed(node) ? flow().block_of(node) : nullptr; }
  // Whether `a` has been computed whenever `b` is.
  bool dominates(const Node* a, const Node* b);
  bool is_invariant(const Node* node, const Loop& loop);
  // Whether anything in the loop may write what the load or the shape test reads.
  bool may_change(const Node* node, const Loop& loop);

 private:
  struct Analyses {
    explicit Analyses(const Graph& graph) : schedule(graph), id_bound(graph.id_bound()), uses(graph) {}

    Schedule schedule;
    uint32_t id_bound;
    NodeMap<std::vector<Node*>> uses;
    std::map<const Loop*, Invariants> invariants;
    std::map<const Loop*, Writes> writes;
    std::map<const Node*, const Loop*> added_before;
  };

  Analyses& analyses();
  bool is_analysed(const Node* node) { return static_cast<uint32_t>(node->id()) < analyses().id_bound; }
  void visit_one(Node* node, const std::function<Node*(Node*)>& visit);
  Node* fail(std::string_view why);

  std::unique_ptr<Analyses> analyses_;
  std::map<std::string, Pattern, std::less<>> patterns_;
};

}  // namespace shoal::ir
