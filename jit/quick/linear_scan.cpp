#include "jit/quick/linear_scan.h"

#include <array>
#include <queue>

namespace shoal::jit::quick {
namespace {

using ir::Block;
using ir::Node;
using ir::Op;

// rax, r11, xmm14 and xmm15 are left for instructions to use as they like.
constexpr int kGeneral[] = {1, 2, 6, 7, 8, 9, 10, 3, 12, 13, 14, 15};
constexpr int kVector[] = {16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29};
constexpr int kArgumentRegisters[] = {7, 6, 2, 1, 8, 9};

// An instruction reads at its position and has written by the next, so a result may share a register with an input.
struct Span {
  uint32_t begin;
  uint32_t end;
};

struct Lifetime {
  uint32_t begin() const { return spans.front().begin; }
  uint32_t end() const { return spans.back().end; }

  bool overlaps(const Lifetime& other) const {
    for (auto a = spans.begin(), b = other.spans.begin(); a != spans.end() && b != other.spans.end();) {
      if (a->begin < b->end && b->begin < a->end) return true;
      ++(a->end <= b->end ? a : b);
    }
    return false;
  }

  const Node* value = nullptr;
  std::vector<Span> spans;
  double weight = 0;  // What living on the stack would cost.
  const Node* hint = nullptr;
  std::vector<const Node*> calls;  // Those that it lives across.
};

struct Use {
  const Block* block;
  uint32_t end;
};

bool destroys(const Node* call, int reg) {
  if (reg >= kFirstVector) return true;
  return !(call->is(Op::CallLeaf) && call->leaf().is_cold) && (kCalleeSaved >> reg & 1) == 0;
}

}  // namespace

int register_of_parameter(const ir::Graph& graph, const Node* parameter) {
  const auto earlier = std::span(graph.parameters).first(parameter->payload());
  const auto doubles = static_cast<int>(std::ranges::count(earlier, ir::Rep::Float64));
  return parameter->rep() == ir::Rep::Float64 ? kFirstVector + doubles : kArgumentRegisters[earlier.size() - doubles];
}

class LinearScan {
 public:
  LinearScan(const ir::Graph& graph, const ir::Schedule& schedule, const Selection& selection, Allocation& result)
      : graph_(graph),
        schedule_(schedule),
        selection_(selection),
        result_(result),
        indices_(graph),
        bounds_(schedule.blocks().size()) {}

  void run() {
    number_and_collect_uses();
    std::vector<size_t> visited(bounds_.size(), SIZE_MAX);
    for (size_t i = 0; i < lifetimes_.size(); ++i) build_spans(i, visited);
    std::vector<Lifetime*> order;
    for (Lifetime& lifetime : lifetimes_) order.push_back(&lifetime);
    std::ranges::sort(order, {},
                      [](const Lifetime* lifetime) { return std::pair(lifetime->begin(), lifetime->value->id()); });
    for (Lifetime* lifetime : order) allocate(*lifetime);
    assign_slots(order);
  }

 private:
  void define(const Node* value, const Block& block, uint32_t position) {
    indices_[value] = lifetimes_.size();
    lifetimes_.push_back({.value = value, .spans = {{position, position + 1}}, .weight = block.frequency});
    uses_.emplace_back();
  }

  void add_use(const Node* value, const Block& block, uint32_t end, bool is_for_exit) {
    uses_[indices_[value]].push_back({&block, end});
    if (!is_for_exit) lifetimes_[indices_[value]].weight += block.frequency;
  }

  void number_and_collect_uses() {
    uint32_t position = 0;
    for (const Block* block : schedule_.blocks()) {
      bounds_[block->index].begin = position;
      for (const Node* phi : block->phis) define(phi, *block, position);
      const auto visit = [&](const Node* node) {
        position += 2;
        // An exit reads its values after the instruction has written.
        selection_.for_each_use(node, [&](const Node* value, bool is_for_exit) {
          add_use(value, *block, position + (is_for_exit ? 2 : 1), is_for_exit);
        });
        if (is_call(node)) calls_.emplace_back(position, node);
        if (node->rep() == ir::Rep::None) return;
        define(node, *block, node->is(Op::Parameter) ? 0 : position + 1);
        if (node->input_count() > 0) lifetimes_.back().hint = Selection::holder_of(node->input(0));
      };
      for (const Node* node : block->nodes) {
        if (selection_.is_emitted(node)) visit(node);
      }
      if (block->tail) visit(block->tail);
      bounds_[block->index].end = position += 2;
    }
    for (const Block* block : schedule_.blocks()) {
      for (const Node* phi : block->phis) {
        for (uint32_t i = phi->input_count(); i-- > 0;) {
          const Node* value = Selection::holder_of(phi->input(i));
          if (!ir::Schedule::is_scheduled(value)) continue;
          const Block& from = *block->predecessors[i];
          add_use(value, from, bounds_[from.index].end, false);
          from.index < block->index ? lifetimes_[indices_[phi]].hint = value : lifetimes_[indices_[value]].hint = phi;
        }
      }
    }
  }

  // Walks back from each use to the definition.
  void build_spans(size_t index, std::vector<size_t>& visited) {
    Lifetime& lifetime = lifetimes_[index];
    const Block* home = lifetime.value->is(Op::Parameter) ? schedule_.blocks()[0] : schedule_.block_of(lifetime.value);
    const uint32_t defined = lifetime.begin();
    std::vector<Span>& spans = lifetime.spans;
    for (std::vector<Use>& work = uses_[index]; !work.empty();) {
      const Use use = work.back();
      work.pop_back();
      spans.push_back({use.block == home ? defined : bounds_[use.block->index].begin, use.end});
      if (use.block == home || std::exchange(visited[use.block->index], index) == index) continue;
      for (const Block* predecessor : use.block->predecessors)
        work.push_back({predecessor, bounds_[predecessor->index].end});
    }
    std::ranges::sort(spans, {}, &Span::begin);
    size_t last = 0;
    for (const Span& span : spans) {
      if (span.begin > spans[last].end) spans[++last] = span;
      spans[last].end = std::max(spans[last].end, span.end);
    }
    spans.resize(last + 1);

    for (const Span& span : spans) {
      auto call = std::ranges::lower_bound(calls_, span.begin, {}, &std::pair<uint32_t, const Node*>::first);
      for (; call != calls_.end() && call->first + 1 < span.end; ++call) lifetime.calls.push_back(call->second);
    }
  }

  double cost_of_saving(const Lifetime& lifetime, int reg) const {
    double cost = 0;
    for (const Node* call : lifetime.calls) cost += destroys(call, reg) ? 2 * schedule_.block_of(call)->frequency : 0;
    return cost;
  }

  void allocate(Lifetime& lifetime) {
    const bool is_vector = lifetime.value->rep() == ir::Rep::Float64;
    const std::span<const int> candidates = is_vector ? std::span<const int>(kVector) : kGeneral;
    const int hinted = lifetime.value->is(Op::Parameter) ? register_of_parameter(graph_, lifetime.value)
                       : lifetime.hint                   ? result_.homes_[lifetime.hint].reg
                                                         : kNoRegister;
    const double saving[] = {cost_of_saving(lifetime, candidates.front()), cost_of_saving(lifetime, candidates.back())};
    // Costs are in accesses to memory. A move, or a first use of a register that the prologue must save, is a little.
    constexpr double kMove = 1e-3;
    int best = kNoRegister;
    double least = lifetime.weight + 4 * kMove;
    for (const int reg : candidates) {
      const bool is_callee_saved = (kCalleeSaved >> reg & 1) != 0;
      double cost = saving[is_callee_saved] + (reg == hinted ? 0 : kMove) +
                    (is_callee_saved && !(result_.used_registers_ >> reg & 1) ? 2 * kMove : 0);
      if (cost >= least) continue;
      std::erase_if(occupants_[reg], [&](const Lifetime* other) { return other->end() <= lifetime.begin(); });
      for (const Lifetime* other : occupants_[reg]) cost += other->overlaps(lifetime) ? other->weight + 4 * kMove : 0;
      if (cost < least) {
        least = cost;
        best = reg;
      }
    }
    if (best == kNoRegister) return;
    std::erase_if(occupants_[best], [&](const Lifetime* other) {
      const bool is_evicted = other->overlaps(lifetime);
      if (is_evicted) result_.homes_[other->value].reg = kNoRegister;
      return is_evicted;
    });
    occupants_[best].push_back(&lifetime);
    result_.homes_[lifetime.value].reg = best;
    result_.used_registers_ |= 1U << best;
  }

  void assign_slots(const std::vector<Lifetime*>& order) {
    using FreeFrom = std::pair<uint32_t, int>;
    std::priority_queue<FreeFrom, std::vector<FreeFrom>, std::greater<>> slots;
    for (const Lifetime* lifetime : order) {
      Home& home = result_.homes_[lifetime->value];
      bool needs_slot = home.reg == kNoRegister;
      for (const Node* call : lifetime->calls) {
        if (home.reg == kNoRegister || !destroys(call, home.reg)) continue;
        result_.saved_[call].push_back(lifetime->value);
        needs_slot = true;
      }
      if (!needs_slot) continue;
      const bool reuses = !slots.empty() && slots.top().first <= lifetime->begin();
      home.slot = reuses ? slots.top().second : static_cast<int>(result_.slot_count_++);
      if (reuses) slots.pop();
      slots.emplace(lifetime->end(), home.slot);
    }
  }

  const ir::Graph& graph_;
  const ir::Schedule& schedule_;
  const Selection& selection_;
  Allocation& result_;
  ir::NodeMap<uint32_t> indices_;
  std::vector<Span> bounds_;  // Of each block.
  std::vector<Lifetime> lifetimes_;
  std::vector<std::vector<Use>> uses_;
  std::vector<std::pair<uint32_t, const Node*>> calls_;
  std::array<std::vector<const Lifetime*>, 32> occupants_;
};

Allocation::Allocation(const ir::Graph& graph, const ir::Schedule& schedule, const Selection& selection)
    : homes_(graph), saved_(graph) {
  LinearScan(graph, schedule, selection, *this).run();
}

}  // namespace shoal::jit::quick
