// Walks the dominator tree with what the branches and guards above have proved: conditions, types and ranges. A guard
// or a branch that this decides goes away. Its users get a Narrow instead, which keeps them below the proof.
//
//   Branch Less i, n                      Branch Less i, n
//   true:                         =>      true:
//     v1 = GuardBounds i, n                 v1 = Narrow i
//     v2 = CheckedAdd i, 1                  v2 = Add[exact] v1, 1
#include <map>
#include <tuple>

#include "ir/control_flow.h"
#include "ir/passes/passes.h"
#include "ir/typer.h"

namespace shoal::ir {
namespace {

// An operation on underlying values.
using Key = std::tuple<Op, const Node*, const Node*>;

Key key_of(Op op, Node* left, Node* right) { return {op, left->underlying(), right->underlying()}; }

Key key_of(Node* condition) {
  if (condition->is(Op::Less) || condition->is(Op::Equal))
    return key_of(condition->op(), condition->input(0), condition->input(1));
  return {Op::Branch, condition, nullptr};
}

class GuardEliminator {
 public:
  explicit GuardEliminator(Graph& graph) : pass_(graph.pass), a_(graph), flow_(graph) {}

  void run() {
    struct Visit {
      const Block* block;
      size_t facts;  // Those that hold on entry.
    };
    for (std::vector<Visit> work = {{flow_.blocks()[0], 0}}; !work.empty();) {
      const Visit next = work.back();
      work.pop_back();
      for (; undo_.size() > next.facts; undo_.pop_back()) facts_[undo_.back().first] = undo_.back().second;
      visit(*next.block);
      for (const Block* child : next.block->dominated) work.push_back({child, undo_.size()});
    }
  }

 private:
  Node* fact(const Key& key) const {
    const auto found = facts_.find(key);
    return found == facts_.end() ? nullptr : found->second;
  }

  void learn(const Key& key, Node* node) { undo_.emplace_back(key, std::exchange(facts_[key], node)); }

  static bool subsumes(const Node* a, const Node* b) { return (a->type & b->type) == a->type; }

  // The same value, with the narrowest type that is known for it.
  Node* best(Node* value) const {
    Node* narrowed = fact({Op::Narrow, value->underlying(), nullptr});
    return narrowed && subsumes(narrowed, value) && narrowed->type != value->type ? narrowed : value;
  }

  void learn_narrowed(Node* narrowed) {
    const Key key{Op::Narrow, narrowed->underlying(), nullptr};
    if (!fact(key) || (subsumes(narrowed, fact(key)) && narrowed->type != fact(key)->type)) learn(key, narrowed);
  }

  void learn_type(Node* value, Type type) {
    value = best(value);
    if (!value->is_constant() && (value->type & type) != value->type) learn_narrowed(a_.narrow(value, type));
  }

  // That left + gap <= right.
  void learn_order(Node* left, Node* right, int64_t gap) {
    if (left->rep() != Rep::Int32) return;
    const Range low = best(left)->type.range;
    const Range high = best(right)->type.range;
    learn_type(left, Range{INT64_MIN, high.max - gap});
    learn_type(right, Range{low.min + gap, INT64_MAX});
  }

  void learn_condition(Node* condition, bool holds) {
    if (condition->is(Op::Not)) return learn_condition(condition->input(0), !holds);
    learn(key_of(condition), a_.boolean(holds));
    if (condition->is(Op::Is))
      learn_type(condition->input(0), holds ? condition->types() : types::kAny - condition->types());
    if (condition->is(Op::Less))
      learn_order(condition->input(holds ? 0 : 1), condition->input(holds ? 1 : 0), holds ? 1 : 0);
  }

  // A constant if the facts decide the condition, else the condition.
  Node* decide(Node* condition) {
    if (condition->is(Op::Not)) return a_.negation(decide(condition->input(0)));
    if (Node* known = fact(key_of(condition))) return known;
    Node* retried = condition;
    if (condition->is(Op::Is)) retried = a_.is(best(condition->input(0)), condition->types());
    if (condition->is(Op::Less) || condition->is(Op::Equal) || condition->is(Op::Below)) {
      retried = a_.add(condition->op(), {best(condition->input(0)), best(condition->input(1))});
    }
    return retried->is_constant() ? retried : condition;
  }

  void visit(const Block& block) {
    a_.set_control(block.head);
    if (block.head->is(Op::IfTrue) || block.head->is(Op::IfFalse))
      learn_condition(block.head->control()->input(0), block.head->is(Op::IfTrue));
    for (Node* node : block.nodes) {
      a_.set_control(node->control());
      a_.origin = node->origin;
      if (Node* replacement = try_to_eliminate(node); replacement && pass_.may_rewrite(node, "remove")) {
        pass_.done(node->origin, "removed the {} guard, which cannot fail here", name_of(node->reason));
        node->replace_with(replacement);
        node = replacement;
      } else if (node->is_guard()) {
        a_.set_control(node);
        learn_from(node);
      }
      if (node->narrows()) learn_narrowed(node);
    }
    if (block.tail && block.tail->is(Op::Branch)) {
      Node* decided = decide(block.tail->input(0));
      if (decided->is_constant() && pass_.may_rewrite(block.tail, "decide")) block.tail->set_input(0, decided);
    }
  }

  Node* try_to_eliminate(Node* node) {
    if (!node->is_guard()) return nullptr;
    Node* value = node->input(0);
    switch (node->op()) {
      case Op::Guard:
        return decide(value)->is_constant(1) ? a_.boolean(true) : nullptr;
      case Op::GuardThat:
        return fact(key_of(node->op(), value, node->input(1)));
      case Op::GuardType:
      case Op::GuardShape:
        // `simplify` folds it if the type is now narrow enough, and otherwise there is less to test.
        if (best(value) != value && pass_.may_rewrite(node, "narrow the input of")) node->set_input(0, best(value));
        node->type = node->type & infer_type(a_.graph(), node);
        return nullptr;
      case Op::GuardBounds: {
        if (Node* earlier = fact(key_of(node->op(), value, node->input(1)))) return earlier;
        const bool is_within =
            best(value)->type.range.min >= 0 && decide(a_.add(Op::Less, {value, node->input(1)}))->is_constant(1);
        return is_within ? a_.narrow(best(value), node->type) : nullptr;
      }
      default:
        break;
    }
    if (!is_checked_arithmetic(node->op())) return nullptr;
    if (Node* earlier = fact(key_of(node->op(), value, node->input(1)))) return earlier;
    Node* left = best(value);
    Node* right = best(node->input(1));
    if (!exact_range(node->op(), left->type.range, right->type.range).is(Range::int32())) return nullptr;
    return a_.add(unchecked(node->op()), {left, right}, kNeverWraps);
  }

  void learn_from(Node* guard) {
    if (guard->is(Op::Guard)) return learn_condition(guard->input(0), true);
    if (guard->input_count() == 3) learn(key_of(guard->op(), guard->input(0), guard->input(1)), guard);
    if (guard->is(Op::GuardBounds)) {
      learn_narrowed(guard);
      learn_condition(a_.add(Op::Less, {guard->input(0), guard->input(1)}), true);
    }
  }

  RunningPass& pass_;
  Assembler a_;
  const ControlFlow flow_;
  std::map<Key, Node*> facts_;
  std::vector<std::pair<Key, Node*>> undo_;
};

}  // namespace

void eliminate_guards(Graph& graph) { GuardEliminator(graph).run(); }

}  // namespace shoal::ir
