// Follows what memory is known to hold from block to block. A load skips past every write that cannot alias it, and
// takes the value of an earlier load or store. Shapes are memory too, so their guards go the same way.
//
//   v1 = GuardShape[7] v0               v1 = GuardShape[7] v0
//   Store[".x"] v1, v2                  Store[".x"] v1, v2
//   Store[".y"] v3, v4          =>      Store[".y"] v3, v4
//   v5 = GuardShape[7] v0               Return v2
//   v6 = Load[".x"] v5
//   Return v6
#include "base/boxing.h"
#include "ir/aliasing.h"
#include "ir/loop_analysis.h"
#include "ir/passes/passes.h"
#include "ir/printer.h"

namespace shoal::ir {
namespace {

struct KnownValue {
  Reads reads() const {
    // A call may yet initialize what is still the hole.
    const bool is_hole = value->rep() == Rep::Tagged && value->is_constant(boxing::kHole);
    return {location.access.alias, (location.access.flags & Access::kSetOnce) != 0 && !is_hole};
  }

  Location location;
  Node* value;
};

struct KnownShapes {
  const Node* object;
  std::vector<ShapeId> shapes;  // Sorted.
  Node* guard;                  // Null if they were learnt some other way.
};

struct Knowledge {
  std::vector<KnownValue> values;
  std::vector<KnownShapes> shapes;
};

bool intersect(const std::vector<ShapeId>& a, const std::vector<ShapeId>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

class LoadEliminator {
 public:
  explicit LoadEliminator(Graph& graph) : graph_(graph), a_(graph), flow_(graph), after_(flow_.blocks().size()) {}

  void run() {
    for (const Block* block : flow_.blocks()) {
      enter(*block);
      for (Node* node : block->nodes) {
        a_.set_control(node->control());
        a_.origin = node->origin;
        visit(node);
      }
      after_[block->index] = std::move(known_);
    }
  }

 private:
  void replace(Node* node, Node* value) {
    if (!graph_.pass.may_rewrite(node, "remove")) return;
    if (graph_.pass.wants_remarks) graph_.pass.done(node->origin, "removed {}", describe(graph_, node));
    node->replace_with(value);
  }

  void enter(const Block& block) {
    known_ = block.predecessors.empty() ? Knowledge() : after_[block.predecessors[0]->index];
    if (block.is_loop_header()) {
      forget(writes_of(graph_, flow_, *block.loop));
    } else if (block.head->is(Op::Merge)) {
      merge(block);
    } else if (block.head->is(Op::IfTrue)) {
      // Only a test that is made right at the branch still holds after it.
      const Node* test = block.head->control()->input(0);
      if (test->is(Op::HasShape) && test->control() == block.head->control()->control()) {
        learn(test->input(0), graph_.shapes_of(test), nullptr);
      }
    }
  }

  void merge(const Block& block) {
    a_.set_control(block.head);
    std::vector<KnownValue> common;
    for (const KnownValue& known : known_.values) {
      std::vector<Node*> values;
      for (const Block* predecessor : block.predecessors) {
        const KnownValue* other = find(after_[predecessor->index], known.location);
        if (!other) break;
        values.push_back(other->value);
      }
      if (values.size() == block.predecessors.size())
        common.push_back({known.location, a_.add_list(Op::Phi, Rep::Given, values)});
    }
    known_.values = std::move(common);

    for (const Block* predecessor : block.predecessors) {
      for (KnownShapes& known : known_.shapes) {
        const KnownShapes* other = find(after_[predecessor->index], known.object);
        if (!other || other->shapes != known.shapes) known.object = nullptr;
        if (other && other->guard != known.guard) known.guard = nullptr;
      }
    }
    std::erase_if(known_.shapes, [](const KnownShapes& known) { return !known.object; });
  }

  static const KnownValue* find(const Knowledge& knowledge, const Location& location) {
    const auto found = std::ranges::find(knowledge.values, location, &KnownValue::location);
    return found == knowledge.values.end() ? nullptr : &*found;
  }

  static const KnownShapes* find(const Knowledge& knowledge, const Node* object) {
    const auto found = std::ranges::find(knowledge.shapes, object, &KnownShapes::object);
    return found == knowledge.shapes.end() ? nullptr : &*found;
  }

  void learn(const Location& location, Node* value) {
    if (known_.values.size() == max_facts_) known_.values.erase(known_.values.begin());
    known_.values.push_back({location, value});
  }

  void learn(Node* object, std::vector<ShapeId> shapes, Node* guard) {
    std::erase_if(known_.shapes, [&](const KnownShapes& known) { return known.object == object->underlying(); });
    if (known_.shapes.size() == max_facts_) known_.shapes.erase(known_.shapes.begin());
    known_.shapes.push_back({object->underlying(), std::move(shapes), guard});
  }

  void forget(const Writes& writes) {
    std::erase_if(known_.values, [&](const KnownValue& known) { return writes.may_change(known.reads()); });
    if (!writes.may_change({AliasClass::Shape})) return;
    std::erase_if(known_.shapes, [&](const KnownShapes& known) { return !graph_.are_stable(known.shapes); });
  }

  void visit(Node* node) {
    if (node->is(Op::Load)) return visit_load(node);
    if (node->is(Op::Store)) return node->access() == kShapeAccess ? visit_transition(node) : visit_store(node);
    if (node->is(Op::New)) return visit_new(node);
    if (node->info().payload == PayloadKind::Shapes) return visit_shape_test(node);
    if (node->info().effect >= Effect::Leaf) {
      Writes writes(graph_);
      writes.add(node);
      forget(writes);
    }
  }

  void visit_load(Node* load) {
    if (load->access().alias == AliasClass::Engine) return;
    const Location location = Location::of(load);
    const KnownValue* known = find(known_, location);
    if (!known) return learn(location, load);
    const Type& type = known->value->type;
    if ((type & load->type) == type) return replace(load, known->value);
    // Migrating an object re-encodes its int32s as doubles, even in fields that are otherwise set once.
    if (load->rep() != Rep::Tagged || !load->type.is(types::kDouble))
      replace(load, a_.narrow(known->value, load->type));
  }

  void visit_store(const Node* store) {
    const Location location = Location::of(store);
    std::erase_if(known_.values, [&](const KnownValue& known) { return may_overlap(known.location, location); });
    // A narrow store rounds or truncates, so a load would not get the same value back.
    const MemoryType type = store->access().type;
    if (type >= MemoryType::Int32 && type != MemoryType::Float32) learn(location, store->input(1));
  }

  // Only an object that had the old shape can be the one that changes.
  void visit_transition(const Node* store) {
    const Node* object = store->base()->underlying();
    const KnownShapes* before = find(known_, object);
    const std::optional<std::vector<ShapeId>> old_shapes = before ? std::optional(before->shapes) : std::nullopt;
    std::erase_if(known_.shapes, [&](const KnownShapes& known) {
      if (!may_be_same_cell(known.object, object) || graph_.are_stable(known.shapes)) return false;
      return !old_shapes || intersect(known.shapes, *old_shapes);
    });
    if (store->input(1)->is_constant())
      learn(store->base(), {static_cast<ShapeId>(store->input(1)->integer())}, nullptr);
  }

  void visit_new(Node* cell) {
    const std::vector<Access>& fields = graph_.layout_of(cell).fields;
    if (cell->input(0)->is_constant() && cell->type.is(types::kObject)) {
      learn(cell, {static_cast<ShapeId>(cell->input(0)->integer())}, nullptr);
    }
    for (uint32_t i = 1; i < fields.size(); ++i) {
      if (!(fields[i].flags & Access::kImmutable)) learn({cell, nullptr, fields[i].offset, fields[i]}, cell->input(i));
    }
  }

  void visit_shape_test(Node* test) {
    const std::vector<ShapeId>& wanted = graph_.shapes_of(test);
    const KnownShapes* known = find(known_, test->input(0)->underlying());
    const bool passes = known && std::ranges::includes(wanted, known->shapes);
    if (test->is(Op::HasShape)) {
      if (passes || (known && !intersect(wanted, known->shapes))) replace(test, a_.boolean(passes));
    } else if (!passes) {
      learn(test->input(0), wanted, test);
    } else if (known->guard && (known->guard->type & test->type) == known->guard->type) {
      replace(test, known->guard);
    } else {
      replace(test, a_.narrow(test->input(0), test->type));
    }
  }

  Graph& graph_;
  Assembler a_;
  const ControlFlow flow_;
  std::vector<Knowledge> after_;
  Knowledge known_;
  // Bounds the work for each node.
  const size_t max_facts_ = static_cast<size_t>(std::clamp(graph_.pass.parameter("facts"), 1.0, 1e9));
};

}  // namespace

void eliminate_loads(Graph& graph) { LoadEliminator(graph).run(); }

}  // namespace shoal::ir
