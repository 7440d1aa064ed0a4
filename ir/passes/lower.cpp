// Expands every operation on JavaScript values into integer arithmetic, loads, stores and plain guards, so that each is
// lowered once for all back ends.
//
//   v1 = GuardType[int32] v0, s0          v3 = Bitcast v0
//   v2 = UnboxInt32 v1            =>      Guard Not(Below v3, 0xfffe000000000000), s0
//                                         v2 = Truncate v3
//
// Cells that are made one after another share one test of the nursery's limit.
//
// Narrowing nodes go too. Types that they proved stay on their users, so no rewrite may trust types after this.
#include "base/boxing.h"
#include "ir/effects.h"
#include "ir/passes/passes.h"
#include "ir/schedule.h"
#include "ir/value_tests.h"

namespace shoal::ir {
namespace {

constexpr Access kHeader{0, AliasClass::None, MemoryType::Int64};
constexpr Access kGcFlags{5, AliasClass::Engine, MemoryType::Uint8};
constexpr Access kAllocationTop{0, AliasClass::Engine, MemoryType::Int64};
constexpr Access kAllocationLimit{8, AliasClass::Engine, MemoryType::Int64};
constexpr Access kStressCountdown{0, AliasClass::Engine, MemoryType::Int32};
constexpr int32_t kNeedsBarrier = 1;
constexpr double kMostFoldedWords = 1024;

// Done in a vector register, since moving a double to a general one and back takes longer than most arithmetic.
constexpr uint16_t kEncodeDouble = boxing::kDoubleOffset >> 48;
constexpr uint16_t kDecodeDouble = -kEncodeDouble;

// The deoptimizer boxes what it finds, so a state need not keep boxes alive.
void unbox_states(const Graph& graph) {
  for (Node* state : graph.live_nodes()) {
    if (state->is(Op::LoopEntry)) state->remove();
    if (!state->describes_state()) continue;
    for (uint32_t i = 0; i < state->input_count(); ++i) {
      Node* value = state->input(i)->underlying();
      const bool is_box =
          value->is(Op::BoxInt32) || value->is(Op::BoxBool) || value->is(Op::BoxDouble) || value->is(Op::BoxNumber);
      state->set_input(i, is_box ? value->input(0)->underlying() : value);
    }
  }
}

// The doubles that may be a NaN with bits of a program's choosing, since arithmetic passes such bits on.
NodeMap<bool> find_untrusted_doubles(const Graph& graph, const std::vector<Node*>& nodes) {
  NodeMap<bool> is_untrusted(graph);
  for (bool changed = true; changed;) {
    changed = false;
    for (const Node* node : nodes) {
      if (node->rep() != Rep::Float64 || is_untrusted[node] || node->is(Op::CanonicalNaN)) continue;
      is_untrusted[node] =
          node->is(Op::Load)
              ? (node->access().flags & Access::kUntrusted) != 0
              : std::ranges::any_of(node->inputs(), [&](const Node* input) { return is_untrusted[input]; });
      changed |= is_untrusted[node];
    }
  }
  return is_untrusted;
}

class Lowering {
 public:
  explicit Lowering(Graph& graph)
      : graph_(graph),
        a_(graph),
        schedule_(graph),
        is_untrusted_(find_untrusted_doubles(graph, schedule_.live_nodes())) {}

  void run() {
    keep_owners_alive();
    // Replacing waits until the end, so that each expansion still sees its inputs' narrowed types.
    std::vector<std::pair<Node*, Node*>> replacements;
    for (const Block* block : schedule_.blocks()) {
      fresh_.clear();
      fold_allocations(*block);
      rewrite_block(a_, *block, [&](Node* node) {
        if (may_collect(node) && !is_folded(node)) fresh_.clear();
        if (graph_.engine.stress_countdown && node->is_guard() && node->reason != ExitReason::Thrown)
          add_stress_guard(node);
        if (Node* lowered = lower(node)) replacements.emplace_back(node, lowered);
      });
    }
    for (const auto& [node, lowered] : replacements) node->replace_with(lowered);
  }

 private:
  // An indexed access may leave only a pointer that is outside its cell, or into memory that the cell merely owns.
  // So the cell must be used once more, after the last collection that can come before the access. In a loop that
  // cannot collect, the loop's entry will do, and the loop stays free to be vectorized.
  void keep_owners_alive() {
    if (std::ranges::none_of(schedule_.live_nodes(), may_collect)) return;
    const auto loop_may_collect = [](const Loop& loop) {
      return std::ranges::any_of(loop.blocks,
                                 [](const Block* block) { return std::ranges::any_of(block->nodes, may_collect); });
    };
    std::map<const Loop*, bool> collects;
    for (const Loop& loop : schedule_.loops()) collects[&loop] = loop_may_collect(loop);
    for (Block* block : schedule_.blocks()) {
      std::vector<Node*> nodes;
      for (Node* node : block->nodes) {
        nodes.push_back(node);
        if (node->info().payload != PayloadKind::Access) continue;
        Node* owner = node->base()->is(Op::Interior) ? node->base()->input(1)
                      : node->byte_offset()          ? nullptr
                                                     : node->base();
        if (!owner || owner->rep() != Rep::Tagged || !Schedule::is_scheduled(owner = owner->underlying())) continue;
        std::vector<Node*>* place = &nodes;
        for (const Loop* loop = block->loop; loop && !collects[loop]; loop = loop->parent) {
          place = loop->contains(schedule_.block_of(owner)) ? nullptr : &loop->preheader()->nodes;
          if (!place) break;
        }
        if (place) place->push_back(graph_.make(Op::KeepAlive, Rep::None, Inputs{owner}));
      }
      block->nodes = std::move(nodes);
    }
  }

  // No collection or exit may come between them, since the heap must never see the room that is not filled yet.
  void fold_allocations(const Block& block) {
    const Node* first = nullptr;
    for (const Node* node : block.nodes) {
      if (!node->is(Op::New)) {
        if (may_collect(node) || node->is_guard()) first = nullptr;
        continue;
      }
      const Layout& layout = graph_.layout_of(node);
      if (first && graph_.layout_of(first).is_pretenured == layout.is_pretenured &&
          reserved_words_[first] + layout.words <= std::min(graph_.pass.parameter("folded-words"), kMostFoldedWords) &&
          graph_.pass.may_rewrite(node, "fold")) {
        graph_.pass.done(node->origin, "folded the allocation into the one before");
        reserved_words_[first] += layout.words;
      } else {
        reserved_words_[first = node] = layout.words;
      }
    }
  }

  bool is_folded(const Node* node) const { return node->is(Op::New) && !reserved_words_.contains(node); }

  Node* bits(Node* value) { return a_.bitcast(value, Rep::Int64); }
  Node* as_value(Node* bits) { return a_.bitcast(bits, Rep::Tagged); }
  Node* runtime() { return a_.address(graph_.engine.runtime, "runtime"); }

  // Returns what stands for the node, or null if it stays.
  Node* lower(Node* node) {
    Node* input = node->input_count() > 0 ? node->input(0) : nullptr;
    switch (node->op()) {
      case Op::Narrow:
      case Op::Interior:
        return input;
      case Op::GuardThat:
        return guarded(node, node->input(1));
      case Op::GuardShape:
        return guarded(node, has_shape(node));
      case Op::GuardBounds:
        return guarded(node, a_.add(Op::Below, {input, node->input(1)}));
      case Op::GuardReturned:
        return guarded(node, a_.negation(a_.add(Op::Equal, {bits(input), a_.int64(boxing::kThrown)})));
      case Op::GuardType:
        guard_types(a_, input, node->types(), ExitPlan::of(node));
        return input;
      case Op::Is:
        return test_types(a_, input, node->types());
      case Op::HasShape:
        return has_shape(node);

      case Op::BoxInt32:
        return box_int32(input);
      case Op::BoxBool:
        return as_value(a_.add(Op::Or, {a_.add(Op::ZeroExtend, Rep::Int64, {input}), a_.int64(boxing::kFalse)}));
      case Op::BoxDouble:
        return box_double(input);
      case Op::BoxNumber: {
        if (input->is(Op::IntToFloat) && input->input(0)->rep() == Rep::Int64) {
          Node* low = a_.add(Op::Truncate, {input->input(0)});
          return a_.select(a_.add(Op::Equal, {a_.add(Op::SignExtend, {low}), input->input(0)}), box_int32(low),
                           box_double(input));
        }
        Node* integer = a_.add(Op::FloatToInt, Rep::Int32, {input});
        return a_.select(a_.is_exactly(input, integer), box_int32(integer), box_double(input));
      }
      case Op::UnboxInt32:
        return a_.add(Op::Truncate, {bits(input)});
      case Op::UnboxBool:
        return a_.add(Op::Equal, {bits(input), a_.int64(boxing::kTrue)});
      case Op::UnboxNumber:
        return unbox_number(input);
      case Op::WrapToInt32:
        return wrap_to_int32(input);
      case Op::CanonicalNaN:
        return canonical(input);

      case Op::LoadImmutable: {
        const std::vector<Node*> inputs(node->inputs().begin(), node->inputs().end());
        return a_.add_list(Op::Load, node->rep(), inputs, node->payload(), node->type);
      }
      case Op::New:
        fresh_.push_back(node);
        return allocate_with_fields(node);
      case Op::NewZeroed:
        return allocate(header_for(a_.int32(0), node->payload(), input), input, false);
      case Op::Store:
        return store_with_barrier(node);
      default:
        return nullptr;
    }
  }

  Node* guarded(const Node* guard, Node* condition) {
    a_.guard(condition, ExitPlan::of(guard));
    return guard->input(0);
  }

  void add_stress_guard(const Node* guard) {
    Node* countdown = a_.address(graph_.engine.stress_countdown, "stress countdown");
    Node* left = a_.add(Op::Sub, {a_.load(countdown, kStressCountdown), a_.int32(1)});
    a_.store(countdown, kStressCountdown, left);
    a_.guard(a_.add(Op::Less, {a_.int32(0), left}), {guard->state(), ExitReason::Stress});
  }

  Node* has_shape(const Node* test) {
    Node* shape = a_.load(test->input(0), kShapeAccess);
    Node* result = a_.boolean(false);
    for (const ShapeId id : graph_.shapes_of(test))
      result = a_.add(Op::Or, {a_.add(Op::Equal, {shape, a_.int32(static_cast<int32_t>(id))}), result});
    return result;
  }

  Node* box_int32(Node* integer) {
    return as_value(a_.add(Op::Or, {a_.add(Op::ZeroExtend, Rep::Int64, {integer}), a_.int64(boxing::kInt32Tag)}));
  }

  Node* box_double(Node* number) { return as_value(a_.add(Op::AddToTop, {canonical(number)}, kEncodeDouble)); }

  Node* canonical(Node* number) {
    if (!is_untrusted_[number]) return number;
    return a_.select(a_.add(Op::FloatEqual, {number, number}), number,
                     a_.constant(Rep::Float64, boxing::kCanonicalNaN));
  }

  Node* unbox_number(Node* value) {
    Node* number = a_.add(Op::AddToTop, {a_.bitcast(value, Rep::Float64)}, kDecodeDouble);
    if (value->type.is(types::kDouble)) return number;
    Label done;
    a_.jump_if(test_types(a_, value, types::kInt32), done,
               {a_.add(Op::IntToFloat, {a_.add(Op::Truncate, {bits(value)})})}, 0.3);
    return a_.join(done, number);
  }

  Node* wrap_to_int32(Node* number) {
    Label done;
    Node* fits = a_.add(Op::FloatLess, {a_.add(Op::FloatAbs, {number}), a_.float64(0x1p63)});
    a_.jump_if(fits, done, {a_.add(Op::Truncate, {a_.add(Op::FloatToInt, Rep::Int64, {number})})}, kLikely);
    Node* target = a_.address(graph_.engine.wrap_to_int32, "wrap_to_int32");
    return a_.join(done,
                   a_.add(Op::CallLeaf, Rep::Int32, {target, number}, Leaf{.is_cold = true, .may_collect = false}));
  }

  Node* widen(Node* value) { return a_.add(Op::ZeroExtend, Rep::Int64, {value}); }

  Node* header_for(Node* shape, uint64_t kind, Node* words) {
    return a_.add(Op::Or, {a_.add(Op::Or, {widen(shape), a_.int64(kind << 32)}),
                           a_.add(Op::ShiftLeft, {widen(words), a_.int64(48)})});
  }

  Node* buffer_for(bool is_pretenured) {
    return is_pretenured ? a_.address(graph_.engine.pretenured_buffer, "pretenured buffer")
                         : a_.address(graph_.engine.allocation_buffer, "allocation buffer");
  }

  Node* allocate(Node* header, Node* words, bool is_pretenured) {
    Node* size = a_.add(Op::Mul, {widen(words), a_.int64(8)});
    Node* buffer = buffer_for(is_pretenured);
    Node* top = a_.load(buffer, kAllocationTop);
    Node* end = a_.add(Op::Add, {top, size});

    Label full;
    Label done;
    a_.jump_if(a_.add(Op::Below, {a_.load(buffer, kAllocationLimit), end}), full, {}, kUnlikely);
    a_.store(buffer, kAllocationTop, end);
    a_.store(top, kHeader, header);
    a_.jump(done, {as_value(top)});
    a_.bind(full);
    Node* target = is_pretenured ? a_.address(graph_.engine.allocate_pretenured, "allocate_pretenured")
                                 : a_.address(graph_.engine.allocate, "allocate");
    return a_.join(done, a_.add(Op::CallLeaf, Rep::Tagged, {target, runtime(), header, size}, Leaf{.is_cold = true}));
  }

  Node* allocate_with_fields(const Node* cell) {
    const Layout& layout = graph_.layout_of(cell);
    Node* header = header_for(cell->input(0), layout.kind, a_.int32(layout.words));
    const bool is_pretenured = layout.is_pretenured && graph_.engine.pretenured_buffer;
    // A folded cell's address must not be computed from the first one's, or a back end might keep only that, and the
    // collector would not see both.
    Node* result = is_folded(cell) ? as_value(a_.load(buffer_for(is_pretenured), kAllocationTop))
                                   : allocate(header, a_.int32(reserved_words_[cell]), is_pretenured);
    if (is_folded(cell) || reserved_words_[cell] > layout.words) {
      a_.store(buffer_for(is_pretenured), kAllocationTop,
               a_.add(Op::Add, {bits(result), a_.int64(layout.words * sizeof(uint64_t))}));
    }
    if (is_folded(cell)) a_.store(result, kHeader, header);

    // The heap hands out zeros.
    for (uint32_t i = 1; i < layout.fields.size(); ++i) {
      if (!cell->input(i)->is_constant(0)) a_.store(result, layout.fields[i], cell->input(i));
    }
    return result;
  }

  Node* store_with_barrier(const Node* store) {
    Node* cell = store->base();
    Node* value = store->input(1);
    // A cell that this code made can only have become old while the code ran, and running code keeps its shapes marked.
    const bool is_reference = store->access() == kShapeAccess
                                  ? !cell->underlying()->is(Op::New)
                                  : value->rep() == Rep::Tagged && value->type.may_be(types::kCell);
    if (cell->rep() != Rep::Tagged || !is_reference || std::ranges::count(fresh_, cell->underlying())) return nullptr;

    Node* slot = a_.add(Op::Add, {bits(cell), a_.int64(store->access().offset)});
    if (Node* index = store->index()) {
      a_.store(cell, index, store->access(), value);
      slot = a_.add(Op::Add, {slot, a_.add(Op::Mul, {a_.add(Op::SignExtend, {index}), a_.int64(8)})});
    } else {
      a_.store(cell, store->access(), value);
    }
    Label done;
    Node* flag = a_.add(Op::And, {a_.load(cell, kGcFlags), a_.int32(kNeedsBarrier)});
    a_.jump_if(a_.add(Op::Equal, {flag, a_.int32(0)}), done, {}, 0.99);
    // A large array keeps its flag, so spare it the call where that is easy.
    if (store->index()) a_.jump_unless(test_types(a_, value, types::kCell | types::kHole), done);
    a_.add(Op::CallLeaf, Rep::Tagged, {a_.address(graph_.engine.record_write, "record_write"), runtime(), cell, slot},
           Leaf{.is_cold = true, .may_collect = false});
    a_.join(done);
    return value;
  }

  Graph& graph_;
  Assembler a_;
  const Schedule schedule_;
  NodeMap<bool> is_untrusted_;
  // The cells that no collection can have seen yet, and that need no barrier.
  std::vector<const Node*> fresh_;
  // For each New that is not folded into another: its own words, and those of the ones that are folded into it.
  std::map<const Node*, int32_t> reserved_words_;
};

}  // namespace

void lower(Graph& graph) {
  unbox_states(graph);
  Lowering(graph).run();
  graph.is_lowered = true;
}

}  // namespace shoal::ir
