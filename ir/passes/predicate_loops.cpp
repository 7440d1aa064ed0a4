// A counter that steps one way stays between its first value and the loop's limit. So does any sum, difference or
// product of it with invariants stay between its values at those two ends. Checking the ends in front of the loop
// replaces a check in each iteration, and leaves a loop that can be vectorized.
//
//   loop:                                     Guard n <= 0 || (0 <= k && k + n - 1 < length)
//     i = Phi 0, i + 1                        loop:
//     Branch Less i, n                =>        i = Phi 0, i + 1
//     v1 = CheckedAdd k, i                      Branch Less i, n
//     v2 = GuardBounds v1, length               v2 = Add[exact] k, i
//
// The guard can fail for a loop that would have stopped early. Then the builder forbids moving that check again.
#include "ir/loop_analysis.h"
#include "ir/passes/passes.h"

namespace shoal::ir {
namespace {

// A value in the first and in the last iteration, as 64-bit integers, which an operation on int32s cannot overflow.
struct Ends {
  Node* first = nullptr;
  Node* last = nullptr;
};

// The constant that a phi of the loop's header changes by without wrapping, or 0.
int64_t step_of(const Node* phi) {
  const Node* next = phi->input(1)->underlying();
  const Op op = unchecked(next->op());
  if ((op != Op::Add && op != Op::Sub) || !(next->is_guard() || next->never_wraps())) return 0;
  if (next->input(0)->underlying() != phi || !next->input(1)->is_constant()) return 0;
  return op == Op::Add ? next->input(1)->integer() : -next->input(1)->integer();
}

class LoopPredicator {
 public:
  LoopPredicator(Graph& graph, const Loop& loop) : a_(graph), loop_(loop), invariants_(graph, loop), ends_(graph) {}

  void run() {
    if (!loop_.entry()) return;
    for (Block* block : loop_.blocks) {
      if (!body_) {
        if (block->loop == &loop_ && block->dominates(loop_.latch())) find_counter(*block);
      } else if (body_->dominates(block) && is_worth_hoisting_from(a_.graph(), loop_, *block)) {
        for (Node*& node : block->nodes) predicate(node);
      }
    }
    if (!body_) a_.graph().pass.missed(loop_.entry()->origin, "found no counter that steps towards a fixed limit");
  }

 private:
  Node* widen(Node* value) { return a_.add(Op::SignExtend, {value}); }

  void find_counter(const Block& block) {
    if (!block.tail || !block.tail->is(Op::Branch) || !block.tail->input(0)->is(Op::Less)) return;
    const bool stays_if_less = loop_.contains(block.successors[0]);
    if (stays_if_less == loop_.contains(block.successors[1])) return;
    for (const uint32_t side : {0U, 1U}) {
      const Node* counter = block.tail->input(0)->input(side)->underlying();
      Node* limit = block.tail->input(0)->input(1 - side);
      if (!counter->is(Op::Phi) || counter->control() != loop_.header->head || counter->rep() != Rep::Int32) continue;
      const bool limit_is_above = (side == 0) == stays_if_less;
      if (!invariants_.contains(limit) || step_of(counter) == 0 || (step_of(counter) > 0) != limit_is_above) continue;

      const int64_t gap = !stays_if_less ? 0 : limit_is_above ? -1 : 1;
      const Ends ends{widen(counter->input(0)), a_.add(Op::Add, {widen(limit), a_.int64(gap)})};
      ends_[counter] = ends;
      is_empty_ =
          limit_is_above ? a_.add(Op::Less, {ends.last, ends.first}) : a_.add(Op::Less, {ends.first, ends.last});
      body_ = block.successors[stays_if_less ? 0 : 1];
    }
  }

  // Of a value that moves one way with the counter; otherwise null.
  Ends ends_of(Node* value) {
    value = value->underlying();
    const bool is_exact = value->info().payload == PayloadKind::Wrapping && value->never_wraps();
    if (!ends_[value].first && is_exact && !invariants_.contains(value)) {
      const Ends ends = ends_of_arithmetic(value);
      ends_[value] = ends;
    }
    return ends_[value];
  }

  Ends ends_of_arithmetic(const Node* node) {
    for (const uint32_t side : {0U, 1U}) {
      if (!invariants_.contains(node->input(1 - side))) continue;
      const Ends ends = ends_of(node->input(side));
      if (!ends.first) break;
      Node* other = widen(node->input(1 - side));
      const auto apply = [&](Node* end) {
        return a_.add(unchecked(node->op()), {side ? other : end, side ? end : other});
      };
      return {apply(ends.first), apply(ends.last)};
    }
    return {};
  }

  // Updates the block's entry, for the enclosing loops to see.
  void predicate(Node*& guard) {
    if (!guard->is_guard()) return;
    RunningPass& pass = a_.graph().pass;
    const bool checks_bounds = guard->is(Op::GuardBounds) && invariants_.contains(guard->input(1));
    const Ends ends = checks_bounds                        ? ends_of(guard->input(0))
                      : is_checked_arithmetic(guard->op()) ? ends_of_arithmetic(guard)
                                                           : Ends{};
    if (!ends.first || guard->hoisting == Hoisting::Forbidden) {
      if (guard->is(Op::GuardBounds) && !guard->is_replaced()) {
        pass.missed(guard->origin, "left the bounds guard in the loop: {}",
                    ends.first      ? "it must not run early"
                    : checks_bounds ? "the index does not follow the counter"
                                    : "the length may change");
      }
      return;
    }
    if (!pass.may_rewrite(guard, "predicate")) return;
    pass.done(guard->origin, "moved the {} guard in front of the loop", name_of(guard->reason));

    a_.origin = guard->origin;
    const auto passes = [&](Node* end) {
      if (checks_bounds) return a_.add(Op::Below, {end, widen(guard->input(1))});
      return a_.add(Op::Equal, {end, widen(a_.add(Op::Truncate, {end}))});
    };
    Node* entry = loop_.entry();
    a_.set_control(entry->control());
    a_.guard(a_.add(Op::Or, {is_empty_, a_.add(Op::And, {passes(ends.first), passes(ends.last)})}),
             {entry->state(), guard->reason, Hoisting::Done});
    entry->set_control(a_.control());

    a_.set_control(guard->control());
    Node* value = checks_bounds ? guard->input(0)
                                : a_.add(unchecked(guard->op()), {guard->input(0), guard->input(1)}, kNeverWraps);
    Node* pinned = a_.narrow(value, guard->type);
    invariants_.exclude(pinned);
    guard->replace_with(pinned);
    guard = pinned;
  }

  Assembler a_;
  const Loop& loop_;
  Invariants invariants_;
  NodeMap<Ends> ends_;
  const Block* body_ = nullptr;  // Where the counter is known to be within its limit.
  Node* is_empty_ = nullptr;
};

}  // namespace

void predicate_loops(Graph& graph) {
  const ControlFlow flow(graph);
  for (const Loop& loop : std::views::reverse(flow.loops())) LoopPredicator(graph, loop).run();
}

}  // namespace shoal::ir
