#include "ir/vector_plan.h"

#include "base/result.h"

namespace shoal::ir {
namespace {

constexpr double kLeastIterations = 12;
constexpr double kRareShare = 0.02;
constexpr size_t kMostNodes = 400;
// Lanes of an IntegerSum of doubles are exact while each term is no larger.
constexpr Range kSmallTerms{-(int64_t{1} << 40), int64_t{1} << 40};

using Verdict = tl::expected<void, std::string_view>;

Verdict refuse(std::string_view reason) { return tl::make_unexpected(reason); }

// What a reduction that uses this operation does with its lanes. Op::Phi if there can be none.
Op combining(Op op) {
  switch (unchecked(op)) {
    case Op::Add:
    case Op::Sub:
      return Op::Add;
    case Op::FloatAdd:
    case Op::FloatSub:
      return Op::FloatAdd;
    case Op::And:
    case Op::Or:
    case Op::Xor:
    case Op::Min:
    case Op::Max:
    case Op::FloatMin:
    case Op::FloatMax:
      return op;
    default:
      return Op::Phi;
  }
}

class Planner {
 public:
  Planner(const Schedule& schedule, const Loop& loop) : schedule_(schedule), loop_(loop), plan_{.loop = &loop} {}

  // With no reason if the loop is better left to LLVM.
  tl::expected<VectorPlan, std::string_view> run() {
    if (std::ranges::any_of(loop_.blocks, [&](const Block* block) { return block->loop != &loop_; }))
      return tl::make_unexpected("");
    if (loop_.iterations < kLeastIterations) return tl::make_unexpected("it runs too few times");
    for (const Node* phi : loop_.header->phis) plan_.strides[phi] = find_counter(phi);
    for (const Block* block : loop_.blocks) TRY(add_block(*block));
    if (!plan_.runs(loop_.latch()) || plan_.counters.empty()) return tl::make_unexpected("it has no counter");
    for (const Node* phi : loop_.header->phis) {
      if (!std::ranges::count(plan_.counters, phi) && !find_reduction(phi))
        return tl::make_unexpected("each iteration needs a result of the one before");
    }
    if (nodes_ > kMostNodes) return tl::make_unexpected("it is too long");
    const bool is_ordered = std::ranges::count(plan_.reductions, Reduction::Kind::OrderedSum, &Reduction::kind) != 0;
    if (is_ordered && !divides_ && nodes_ < 12) return tl::make_unexpected("its time goes to adding doubles in order");
    const bool has_float_extreme = std::ranges::any_of(
        plan_.reductions, [](const Reduction& reduction) { return reduction.phi->rep() == Rep::Float64; });
    if (ways_out_ < 2 && !has_float_extreme) return tl::make_unexpected("");
    return std::move(plan_);
  }

 private:
  bool is_invariant(const Node* node) const {
    return !Schedule::is_scheduled(node) || !loop_.contains(schedule_.block_of(node));
  }

  Stride find_counter(const Node* phi) {
    const Node* next = phi->input(1);
    if (combining(next->op()) != Op::Add || next->input(0) != phi || !is_invariant(next->input(1))) return {};
    plan_.counters.push_back(phi);
    if (!next->input(1)->is_constant()) return {};
    return unchecked(next->op()) == Op::Add ? next->input(1)->integer() : -next->input(1)->integer();
  }

  // Whether all lanes agree on taking each edge into the block.
  bool has_uniform_edges(const Block& block) const {
    return std::ranges::all_of(block.predecessors, [&](const Block* from) {
      if (!plan_.runs(from)) return true;
      const bool splits = from->tail && plan_.stride_of(from->tail->input(0)) != 0 &&
                          std::ranges::all_of(from->successors, [&](const Block* next) { return may_run(*next); });
      return uniform_blocks_.contains(from) && !splits;
    });
  }

  bool is_rare(const Block& block) const { return block.frequency < kRareShare * loop_.header->frequency; }
  bool may_run(const Block& block) const {
    const auto is_call = [](const Node* node) { return node->info().effect >= Effect::Leaf; };
    return loop_.contains(&block) && !(is_rare(block) && std::ranges::any_of(block.nodes, is_call));
  }

  Verdict add_block(const Block& block) {
    const bool is_header = &block == loop_.header;
    if (!is_header && std::ranges::none_of(block.predecessors, [&](const Block* from) { return plan_.runs(from); }))
      return {};
    if (!may_run(block)) {
      ++ways_out_;
      return {};
    }
    if (block.tail && !block.tail->is(Op::Branch)) return refuse("it has a switch");
    const bool is_uniform_merge = !is_header && has_uniform_edges(block);
    if (block.dominates(loop_.latch())) plan_.in_every_lane.insert(&block);
    if (is_uniform_merge || plan_.in_every_lane.contains(&block)) uniform_blocks_.insert(&block);
    if (!is_header) {
      for (const Node* phi : block.phis) plan_.strides[phi] = stride_of_phi(block, phi, is_uniform_merge);
    }
    for (const Node* node : block.nodes) {
      if (!node->describes_state() && !node->is(Op::KeepAlive)) TRY(add_node(node));
    }
    ways_out_ += std::ranges::count_if(block.successors, [&](const Block* next) { return !loop_.contains(next); });
    plan_.blocks.push_back(&block);
    return {};
  }

  Stride stride_of_phi(const Block& block, const Node* phi, bool is_uniform_merge) const {
    std::vector<Stride> strides;
    for (uint32_t i = 0; i < phi->input_count(); ++i) {
      if (plan_.runs(block.predecessors[i])) strides.push_back(plan_.stride_of(phi->input(i)));
    }
    const bool agree = std::ranges::count(strides, strides[0]) == std::ssize(strides);
    return strides.size() == 1 || (is_uniform_merge && agree) ? strides[0] : std::nullopt;
  }

  Verdict add_node(const Node* node) {
    if (node->info().effect >= Effect::Leaf || node->is(Op::CallPure) || node->is(Op::ArgumentList))
      return refuse("it makes a call");
    if (node->is(Op::Load) || node->is(Op::Store)) {
      const Stride step = node->index() ? plan_.stride_of(node->index()) : 0;
      if (plan_.stride_of(node->base()) != 0 || !step || std::abs(*step) > 1)
        return refuse("it does not visit neighbouring elements");
      if (node->is(Op::Store) && step == 0) return refuse("each iteration stores to the same place");
    }
    if (node->info().effect == Effect::Trap && node->rep() != Rep::Int32) return refuse("it divides 64-bit integers");
    const Stride stride = plan_.strides[node] = stride_of(node);
    if (stride != 0 && node->rep() > Rep::Int32) plan_.widest_bytes = 8;
    divides_ |= node->is(Op::FloatDiv) || node->is(Op::FloatSqrt);
    ways_out_ += node->is_guard();
    ++nodes_;
    return {};
  }

  Stride stride_of(const Node* node) const {
    const auto is_uniform = [&](const Node* input) {
      return input->rep() == Rep::State || plan_.stride_of(input) == 0;
    };
    if (std::ranges::all_of(node->inputs(), is_uniform)) return 0;
    if (combining(node->op()) != Op::Add) return {};
    const Stride left = plan_.stride_of(node->input(0));
    const Stride right = plan_.stride_of(node->input(1));
    if (!left || !right) return {};
    return unchecked(node->op()) == Op::Add ? *left + *right : *left - *right;
  }

  // If a branch does nothing but choose the less or the greater of two values, the phi for that.
  static const Node* extreme_chosen_by(const Block& block, const Node* kept, Op& op) {
    const Node* test = block.tail->input(0);
    const auto is_empty = [](const Block* arm) { return arm->nodes.empty() && !arm->tail; };
    if ((!test->is(Op::Less) && !test->is(Op::FloatLess)) || !std::ranges::all_of(block.successors, is_empty))
      return nullptr;
    const Block* merge = block.successors[0]->successors[0];
    if (merge != block.successors[1]->successors[0] || merge->predecessors.size() != 2 || merge->phis.size() != 1)
      return nullptr;
    const Node* phi = merge->phis[0];
    const Node* if_less = phi->input(block.successors[0]->index_in_successor);
    const bool is_minimum = test->input(1) == kept;
    // A NaN fails the test, and must then be what is passed over.
    if (if_less != test->input(is_minimum ? 0 : 1) || phi->input(block.successors[1]->index_in_successor) != kept)
      return nullptr;
    op = test->is(Op::Less) ? (is_minimum ? Op::Min : Op::Max) : (is_minimum ? Op::FloatMin : Op::FloatMax);
    return phi;
  }

  // Follows what depends on the phi. It must all be one kind of operation, and joins of that.
  bool find_reduction(const Node* phi) {
    // With the most operations on any path from the phi.
    std::unordered_map<const Node*, uint32_t> chain = {{phi, 0}};
    const auto is_in_chain = [&](const Node* node) { return chain.contains(node); };
    std::unordered_set<const Node*> choices;
    Reduction reduction{phi, Reduction::Kind::Associative, Op::Phi};
    const auto uses = [&](Op op) { return op != Op::Phi && std::exchange(reduction.op, op) == Op::Phi; };
    bool has_large_terms = false;

    for (const Block* block : plan_.blocks) {
      for (const Node* join : block == loop_.header ? std::span<Node* const>() : block->phis) {
        if (std::ranges::none_of(join->inputs(), is_in_chain)) continue;
        for (uint32_t i = 0; i < join->input_count(); ++i) {
          if (!plan_.runs(block->predecessors[i]) || choices.contains(join)) continue;
          if (!is_in_chain(join->input(i))) return false;
          chain[join] = std::max(chain[join], chain[join->input(i)]);
        }
        chain.try_emplace(join, 1);
      }
      for (const Node* node : block->nodes) {
        const auto count = std::ranges::count_if(node->inputs(), is_in_chain);
        if (count == 0 || node->describes_state()) continue;
        if (count > 1) return false;
        const uint32_t side = is_in_chain(node->input(0)) ? 0 : 1;
        if (block->tail && node == block->tail->input(0)) {
          Op op = Op::Phi;
          const Node* choice = extreme_chosen_by(*block, node->input(side), op);
          if (!choice || !uses(op) || !is_only_tested_at(node, block->tail)) return false;
          choices.insert(choice);
          reduction.kind = Reduction::Kind::Extreme;
          continue;
        }
        const Op op = combining(node->op());
        const bool subtracts = unchecked(node->op()) == Op::Sub || node->is(Op::FloatSub);
        if (op == Op::Phi || (subtracts && side == 1) || !choices.empty() || (reduction.op != op && !uses(op)))
          return false;
        chain[node] = chain[node->input(side)] + 1;
        if (node->is_guard() || op == Op::FloatAdd) reduction.kind = Reduction::Kind::IntegerSum;
        has_large_terms |= op == Op::FloatAdd && !node->input(1 - side)->type.range.is(kSmallTerms);
        wraps_ |= op == Op::Add && !node->is_guard();
      }
      if (block->tail && is_in_chain(block->tail->input(0))) return false;
    }
    if (has_large_terms) reduction.kind = Reduction::Kind::OrderedSum;
    if (!is_in_chain(phi->input(1)) || reduction.op == Op::Phi || (has_large_terms && chain[phi->input(1)] > 1))
      return false;
    // A check on a sum that also wraps depends on the order.
    if (std::exchange(wraps_, false) && reduction.kind == Reduction::Kind::IntegerSum) return false;
    plan_.reductions.push_back(reduction);
    return true;
  }

  bool is_only_tested_at(const Node* test, const Node* branch) const {
    const auto is_other_user = [&](const Node* node) {
      return node && node != branch && !node->describes_state() && std::ranges::count(node->inputs(), test) != 0;
    };
    return std::ranges::none_of(plan_.blocks, [&](const Block* block) {
      return std::ranges::any_of(block->phis, is_other_user) || std::ranges::any_of(block->nodes, is_other_user) ||
             is_other_user(block->tail);
    });
  }

  const Schedule& schedule_;
  const Loop& loop_;
  VectorPlan plan_;
  // Those that all lanes run, or none.
  std::unordered_set<const Block*> uniform_blocks_;
  size_t nodes_ = 0;
  size_t ways_out_ = 0;
  bool divides_ = false;
  bool wraps_ = false;
};

}  // namespace

std::vector<VectorPlan> plan_vector_loops(Graph& graph, const Schedule& schedule) {
  std::vector<VectorPlan> plans;
  if (!graph.wants_vectors) return plans;
  graph.pass.name = "vectorize";
  for (const Loop& loop : schedule.loops()) {
    const Node* top = loop.header->head;
    auto plan = Planner(schedule, loop).run();
    if (plan && graph.pass.may_rewrite(top, "vectorize")) {
      graph.pass.done(top->origin, "vectorized the loop");
      plans.push_back(std::move(*plan));
    } else if (!plan && !plan.error().empty()) {
      graph.pass.missed(top->origin, "did not vectorize the loop: {}", plan.error());
    }
  }
  return plans;
}

}  // namespace shoal::ir
