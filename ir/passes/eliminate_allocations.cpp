// Partial escape analysis (Stadler, Würthinger and Mössenböck, 2014). Each New starts out virtual: its fields are just
// values that the pass carries along. It is made for real, with the fields it has by then, only on the paths where
// something needs its address. Frame states describe a virtual cell, for the deoptimizer to make.
//
//   v1 = New +0=7                         Guard v3, FrameState(Virtual +0=8, +16=v0)
//   Store[".x"] v1, v0                    Return v0
//   Store["shape"] v1, 8          =>
//   Guard v3, FrameState(v1)
//   Return Load[".x"] v1
//
// A phi of virtual cells that nothing else uses any more is itself a virtual cell, with a phi for each field.
//
// On entering a loop the pass assumes that virtual cells neither change nor escape in it. The back edge shows where
// that was wrong, and the pass starts over knowing it. The graph is only edited after a round with no surprises.
#include <map>
#include <memory>
#include <set>

#include "ir/cell_uses.h"
#include "ir/passes/passes.h"
#include "ir/printer.h"
#include "ir/schedule.h"

namespace shoal::ir {
namespace {

struct Field {
  Access access;
  Node* value;
};

// What has become of one New on one path.
struct Cell {
  Node* real = nullptr;
  std::map<int32_t, Field> fields;  // By offset, while it is virtual.
};

struct ById {
  bool operator()(const Node* a, const Node* b) const { return a->id() < b->id(); }
};

using Cells = std::map<Node*, std::shared_ptr<const Cell>, ById>;

// What earlier rounds found out about each loop and each New from before it.
struct LoopLessons {
  std::set<const Node*> real_phis;
  std::set<std::pair<const Block*, const Node*>> escapes;
  std::map<std::pair<const Block*, const Node*>, std::map<int32_t, Access>> changes;
};

// The cells and the nodes of one block, as far as it has been walked.
struct Path {
  Cells cells;
  std::vector<Node*> nodes;
};

class Round {
 public:
  Round(Graph& graph, const Schedule& schedule, const std::set<const Node*>& candidates, const CellUses& uses,
        LoopLessons& lessons)
      : graph_(graph),
        a_(graph),
        schedule_(schedule),
        candidates_(candidates),
        uses_(uses),
        lessons_(lessons),
        paths_(schedule.blocks().size()),
        stand_ins_(graph),
        models_(graph) {}

  // False if it learnt something new about a loop.
  bool analyse() {
    for (const Block* block : schedule_.blocks()) {
      Path& path = paths_[block->index];
      user_ = block->head;
      if (block->head->is(Op::Merge)) {
        merge(*block);
      } else if (!block->predecessors.empty()) {
        path.cells = paths_[block->predecessors[0]->index].cells;
        if (block->is_loop_header()) enter_loop(*block);
      }
      const Block* header = !block->tail && block->successors[0]->is_loop_header() ? block->successors[0] : nullptr;
      for (Node* node : block->nodes) {
        if (header && node == header->loop->entry()) prepare_loop(*header, path);
        visit(node, path);
      }
      if (block->tail) use_inputs(block->tail, path);
      if (header) block->index_in_successor == 0 ? prepare_loop(*header, path) : close_loop(*header, path);
    }
    return !was_surprised_;
  }

  void edit_graph() {
    for (Block* block : schedule_.blocks()) {
      block->nodes = std::move(paths_[block->index].nodes);
      rewrite_block(a_, *block, [](Node*) {});
    }
    for (const Edit& edit : edits_) edit.user->set_input(edit.index, edit.value);
    for (Node* node : schedule_.live_nodes()) {
      if (stand_ins_[node]) node->replace_with(stand_ins_[node]);
      if (graph_.pass.wants_remarks && candidates_.contains(node)) remark_on(node);
    }
  }

 private:
  struct Edit {
    Node* user;
    uint32_t index;
    Node* value;
  };

  void remark_on(const Node* allocation) {
    const Type& type = allocation->type;
    const std::string_view what = type.is(types::kCallable) ? "closure"
                                  : type.is(types::kObject) ? "object"
                                                            : "context or store";
    const auto escape = escapes_.find(allocation);
    if (escape == escapes_.end()) return graph_.pass.done(allocation->origin, "the {} is never allocated", what);
    const Node* user = escape->second;
    graph_.pass.missed(allocation->origin, "the {} escapes: {}", what,
                       user->joins_paths()    ? "it meets other values where paths join"
                       : user->is(Op::Return) ? "it is returned"
                       : user->is(Op::ArgumentList) || user->info().effect >= Effect::Leaf
                           ? "it is passed to a call"
                           : ir::describe(graph_, user) + " needs it");
  }

  Node* resolve(Node* node) { return stand_ins_[node] ? stand_ins_[node] : node; }

  // Null unless the node is a cell that is still virtual on the path.
  static const Cell* as_virtual(Node* node, const Path& path) {
    if (!node->is(Op::New) && !node->is(Op::Phi)) return nullptr;
    const auto found = path.cells.find(node);
    return found == path.cells.end() || found->second->real ? nullptr : found->second.get();
  }

  Layout empty_layout(const Node* cell) {
    const Layout& layout = graph_.layout_of(models_[cell]);
    return {.kind = layout.kind, .words = layout.words, .is_pretenured = layout.is_pretenured};
  }

  Node* field_of(const Cell& cell, Access access) {
    const auto found = cell.fields.find(access.offset);
    return found == cell.fields.end() ? a_.constant(rep_of(access.type), 0) : found->second.value;
  }

  static void set_field(Node* allocation, Access access, Node* value, Path& path) {
    auto changed = std::make_shared<Cell>(*path.cells[allocation]);
    changed->fields[access.offset] = {access, value};
    path.cells[allocation] = std::move(changed);
  }

  Node* make(Op op, Rep rep, std::span<Node* const> inputs, Payload payload, const Node* like) {
    Node* node = graph_.make(op, rep, inputs, payload);
    node->origin = like->origin;
    return node;
  }

  Node* make_phi(const Block& block, std::span<Node* const> inputs) {
    Node* phi = make(Op::Phi, inputs[0]->rep(), inputs, {}, block.head);
    phi->set_control(block.head);
    return phi;
  }

  static bool reaches(Node* from, const Node* to, const Path& path, std::set<const Node*>& seen) {
    const Cell* cell = as_virtual(from, path);
    if (from == to || !cell || !seen.insert(from).second) return from == to;
    return std::ranges::any_of(cell->fields,
                               [&](const auto& field) { return reaches(field.second.value, to, path, seen); });
  }

  // The value as a real one, allocating at the end of the path what is still virtual.
  Node* materialize(Node* value, Path& path) {
    if (!models_[value] || !path.cells.contains(value)) return value;
    const std::shared_ptr<const Cell> cell = path.cells[value];
    if (cell->real) return cell->real;

    // A cycle is closed by a store, so it must be broken at a field that can take one.
    Layout layout = empty_layout(value);
    std::vector<Node*> inputs;
    std::vector<Field> later;
    for (const auto& [offset, field] : cell->fields) {
      std::set<const Node*> seen;
      if (!(field.access.flags & Access::kImmutable) && reaches(field.value, value, path, seen)) {
        later.push_back(field);
      } else {
        layout.fields.push_back(field.access);
        inputs.push_back(materialize(field.value, path));
      }
    }
    if (Node* made_by_cycle = path.cells[value]->real) return made_by_cycle;

    Node* real = make(Op::New, Rep::Tagged, inputs, graph_.add_layout(std::move(layout)), models_[value]);
    real->type = models_[value]->type;
    path.nodes.push_back(real);
    path.cells[value] = std::make_shared<Cell>(Cell{real, {}});
    ++materializations_;
    if (graph_.pass.wants_remarks) escapes_.try_emplace(value, user_);
    for (const Field& field : later) {
      Node* stored = materialize(field.value, path);
      path.nodes.push_back(make(Op::Store, Rep::None, Inputs{real, stored}, field.access, value));
    }
    return real;
  }

  Node* describe(Node* node, const Path& path, std::set<const Node*>& described) {
    node = resolve(node);
    std::vector<Node*> inputs;
    if (node->describes_state()) {
      for (Node* input : node->inputs()) inputs.push_back(describe(input, path, described));
      return std::ranges::equal(inputs, node->inputs()) ? node
                                                        : a_.add_list(node->op(), node->rep(), inputs, node->payload());
    }
    if (!models_[node]) return node;
    const Cell& cell = *path.cells.at(node);
    if (cell.real) return cell.real;
    const auto identity = static_cast<uint32_t>(node->id());
    if (!described.insert(node).second) return a_.add(Op::VirtualAgain, {}, identity);
    Layout layout = empty_layout(node);
    layout.identity = identity;
    for (const auto& [offset, field] : cell.fields) {
      layout.fields.push_back(field.access);
      inputs.push_back(describe(field.value, path, described));
    }
    return a_.add_list(Op::Virtual, Rep::Tagged, inputs, graph_.add_layout(std::move(layout)));
  }

  void use_inputs(Node* user, Path& path) {
    user_ = user;
    for (uint32_t i = 0; i < user->input_count(); ++i) {
      Node* input = user->input(i);
      std::set<const Node*> described;
      Node* value = input->rep() == Rep::State ? describe(input, path, described) : materialize(resolve(input), path);
      if (value != input) edits_.push_back({user, i, value});
    }
  }

  void visit(Node* node, Path& path) {
    if (node->describes_state()) return;
    if (node->is(Op::New) && candidates_.contains(node)) {
      auto cell = std::make_shared<Cell>();
      const std::vector<Access>& fields = graph_.layout_of(node).fields;
      for (uint32_t i = 0; i < fields.size(); ++i)
        cell->fields[fields[i].offset] = {fields[i], resolve(node->input(i))};
      path.cells[node] = std::move(cell);
      models_[node] = node;
      return;
    }
    // It stays in the chain for now, since others may hang from it.
    stand_ins_[node] = try_virtually(node, path);
    if (!stand_ins_[node]) use_inputs(node, path);
    path.nodes.push_back(node);
  }

  // What the node gives if it can do without the address of the virtual cell that it works on. Otherwise null.
  Node* try_virtually(const Node* node, Path& path) {
    if (node->input_count() == 0) return nullptr;
    Node* subject = resolve(node->input(0));
    const Cell* cell = as_virtual(subject, path);
    if (node->is(Op::Equal) && (cell || as_virtual(resolve(node->input(1)), path)))
      return a_.boolean(subject == resolve(node->input(1)));
    if (!cell) return nullptr;

    if (node->info().payload == PayloadKind::Access) {
      const std::optional<int64_t> offset = node->byte_offset();
      if (!offset || *offset < 0 || *offset >= int64_t{8} * empty_layout(subject).words) return nullptr;
      if (*offset == kKindOffset) return node->is(Op::Store) ? nullptr : a_.int32(empty_layout(subject).kind);
      Access access = node->access();
      access.offset = static_cast<int32_t>(*offset);
      if (!node->is(Op::Store)) {
        Node* value = field_of(*cell, access);
        return value->rep() == node->rep() ? value : nullptr;
      }
      if (field_of(*cell, access)->rep() != rep_of(access.type)) return nullptr;
      set_field(subject, access, resolve(node->input(1)), path);
      return subject;
    }

    std::optional<bool> passes;
    if (node->is(Op::Narrow)) passes = true;
    if (node->info().payload == PayloadKind::Types) passes = models_[subject]->type.is(node->types());
    if (const Node* shape = field_of(*cell, kShapeAccess);
        node->info().payload == PayloadKind::Shapes && shape->is_constant()) {
      passes = std::ranges::count(graph_.shapes_of(node), shape->integer()) != 0;
    }
    if (node->is(Op::GuardThat) && node->input(1)->is_constant(1)) passes = true;
    if (!passes) return nullptr;
    return !node->narrows() ? a_.boolean(*passes) : *passes ? subject : nullptr;
  }

  // The values that the paths bring to one phi, as real ones.
  std::vector<Node*> materialize_each(std::vector<Node*> values, const Block& block) {
    for (size_t i = 0; i < values.size(); ++i) values[i] = materialize(values[i], paths_[block.predecessors[i]->index]);
    return values;
  }

  static bool are_all_same(const std::vector<Node*>& values) {
    return std::ranges::count(values, values[0]) == std::ssize(values);
  }

  // Whether a phi may take over the cell that comes to it on one path, along with its identity.
  bool may_take_over(const Block& block, const Node* phi, uint32_t index) {
    Node* value = resolve(phi->input(index));
    const auto brings_it = [&](const Node* other) { return resolve(other->input(index)) == value; };
    return as_virtual(value, paths_[block.predecessors[index]->index]) && !renamed_.contains(value) &&
           std::ranges::count_if(block.phis, brings_it) == 1 &&
           (value == phi ? !uses_.is_stored(value) : uses_.is_dead_at(value, block));
  }

  bool are_alike(const Node* a, const Cell& of_a, const Node* b, const Cell& of_b) {
    const auto is_same_access = [](const auto& x, const auto& y) { return x.second.access == y.second.access; };
    const Node* shape = field_of(of_a, kShapeAccess);
    return empty_layout(a) == empty_layout(b) && std::ranges::equal(of_a.fields, of_b.fields, is_same_access) &&
           shape->is_constant() && field_of(of_b, kShapeAccess)->is_constant(shape->integer());
  }

  using CellOnEachPath = std::vector<std::shared_ptr<const Cell>>;

  // Empty unless the phi can be a virtual cell.
  CellOnEachPath cells_for(const Block& block, const Node* phi) {
    CellOnEachPath cells;
    for (uint32_t i = 0; i < phi->input_count(); ++i) {
      if (!may_take_over(block, phi, i)) return {};
      cells.push_back(paths_[block.predecessors[i]->index].cells[resolve(phi->input(i))]);
      if (!are_alike(resolve(phi->input(0)), *cells[0], resolve(phi->input(i)), *cells[i])) return {};
    }
    return cells;
  }

  void merge(const Block& block) {
    std::vector<std::pair<Node*, CellOnEachPath>> virtual_phis;
    for (Node* phi : block.phis) {
      std::vector<Node*> values;
      for (Node* input : phi->inputs()) values.push_back(resolve(input));
      if (are_all_same(values)) {
        renamed_.insert(stand_ins_[phi] = values[0]);
      } else if (CellOnEachPath cells = cells_for(block, phi); !cells.empty()) {
        const Node* model = models_[values[0]];
        models_[phi] = model;
        virtual_phis.emplace_back(phi, std::move(cells));
      } else {
        values = materialize_each(values, block);
        for (uint32_t i = 0; i < values.size(); ++i) edits_.push_back({phi, i, values[i]});
      }
    }
    // Making one cell real can make others real that were already merged as virtual.
    Cells& merged = paths_[block.index].cells;
    for (size_t before = SIZE_MAX; before != materializations_;) {
      before = materializations_;
      merged = paths_[block.dominator->index].cells;
      for (auto& [allocation, cell] : merged) cell = merge_cell(allocation, block);
      for (const auto& [phi, cells] : virtual_phis) merged[phi] = merge_fields(cells, block);
    }
  }

  std::shared_ptr<const Cell> merge_cell(Node* allocation, const Block& block) {
    CellOnEachPath cells;
    for (const Block* predecessor : block.predecessors)
      cells.push_back(paths_[predecessor->index].cells.at(allocation));
    if (std::ranges::count(cells, cells[0]) == std::ssize(cells)) return cells[0];

    if (std::ranges::none_of(cells, [](const auto& cell) { return cell->real != nullptr; }))
      return merge_fields(cells, block);
    return std::make_shared<Cell>(
        Cell{make_phi(block, materialize_each(std::vector(cells.size(), allocation), block)), {}});
  }

  std::shared_ptr<const Cell> merge_fields(const CellOnEachPath& cells, const Block& block) {
    auto merged = std::make_shared<Cell>();
    for (const auto& cell : cells) merged->fields.insert(cell->fields.begin(), cell->fields.end());
    for (auto& [offset, field] : merged->fields) {
      std::vector<Node*> values;
      for (const auto& cell : cells) values.push_back(field_of(*cell, field.access));
      field.value = are_all_same(values) ? values[0] : make_phi(block, materialize_each(values, block));
    }
    return merged;
  }

  // Makes real whatever a phi of the loop is going to hold, and whatever escapes in it.
  void prepare_loop(const Block& header, Path& path) {
    user_ = header.head;
    for (Node* phi : header.phis) {
      Node* initial = resolve(phi->input(0));
      const bool is_virtual = !lessons_.real_phis.contains(phi) && may_take_over(header, phi, 0);
      const Node* model = is_virtual ? models_[initial] : nullptr;
      models_[phi] = model;
      if (!is_virtual) {
        edits_.push_back({phi, 0, materialize(initial, path)});
        continue;
      }
      const std::shared_ptr<const Cell> cell = path.cells[initial];
      for (const auto& [offset, field] : cell->fields) materialize(field.value, path);
    }
    for (Node* allocation : std::views::keys(path.cells)) {
      if (lessons_.escapes.contains({&header, allocation})) materialize(allocation, path);
      for (const auto& [offset, access] : lessons_.changes[{&header, allocation}]) {
        if (const Cell* cell = as_virtual(allocation, path)) materialize(field_of(*cell, access), path);
      }
    }
  }

  void enter_loop(const Block& header) {
    Path& path = paths_[header.index];
    for (Node* allocation : std::views::keys(path.cells)) {
      if (!as_virtual(allocation, path)) continue;
      for (const auto& [offset, access] : lessons_.changes[{&header, allocation}]) {
        Node* initial = materialize(field_of(*path.cells[allocation], access), path);
        set_field(allocation, access, make_phi(header, Inputs{initial, initial}), path);
      }
    }
    at_headers_[&header] = path.cells;
    for (Node* phi : header.phis) {
      if (!models_[phi]) continue;
      auto cell = std::make_shared<Cell>(*path.cells[resolve(phi->input(0))]);
      for (auto& [offset, field] : cell->fields) {
        Node* initial = materialize(field.value, path);
        if (field.access != kShapeAccess) field.value = make_phi(header, Inputs{initial, initial});
      }
      path.cells[phi] = phis_at_headers_[phi] = std::move(cell);
    }
  }

  void close_virtual_phi(const Block& header, Node* phi, Path& path) {
    Node* next = resolve(phi->input(1));
    const Cell& at_header = *phis_at_headers_[phi];
    if (!may_take_over(header, phi, 1) || !are_alike(phi, at_header, next, *path.cells[next])) {
      was_surprised_ |= lessons_.real_phis.insert(phi).second;
      return;
    }
    const std::shared_ptr<const Cell> cell = path.cells[next];
    for (const auto& [offset, field] : at_header.fields) {
      if (field.access != kShapeAccess) field.value->set_input(1, materialize(field_of(*cell, field.access), path));
    }
  }

  void close_loop(const Block& header, Path& path) {
    user_ = header.head;
    for (Node* phi : header.phis) {
      models_[phi] ? close_virtual_phi(header, phi, path)
                   : edits_.push_back({phi, 1, materialize(resolve(phi->input(1)), path)});
    }
    for (const auto& [allocation, at_header] : at_headers_[&header]) {
      for (const auto& [offset, field] : at_header->fields) {
        const Cell* cell = as_virtual(allocation, path);
        if (cell && field.value->is(Op::Phi) && field.value->control() == header.head) {
          field.value->set_input(1, materialize(field_of(*cell, field.access), path));
        }
      }
    }
    for (const auto& [allocation, at_header] : at_headers_[&header]) {
      if (at_header->real) continue;
      if (path.cells[allocation]->real) was_surprised_ |= lessons_.escapes.insert({&header, allocation}).second;
      for (const auto& [offset, field] : path.cells[allocation]->fields) {
        if (field.value == field_of(*at_header, field.access)) continue;
        was_surprised_ |= lessons_.changes[{&header, allocation}].try_emplace(offset, field.access).second;
      }
    }
  }

  Graph& graph_;
  Assembler a_;
  const Schedule& schedule_;
  const std::set<const Node*>& candidates_;
  const CellUses& uses_;
  LoopLessons& lessons_;
  std::vector<Path> paths_;
  std::map<const Block*, Cells> at_headers_;
  Cells phis_at_headers_;
  // For the nodes that will be replaced.
  NodeMap<Node*> stand_ins_;
  // For a New, and for a phi that stands for a virtual cell: a New of its kind and size.
  NodeMap<const Node*> models_;
  // The cells that a phi has turned out to be just another name for.
  std::set<const Node*> renamed_;
  std::vector<Edit> edits_;
  // For remarks: the node being visited, and the one that first made each cell real.
  const Node* user_ = nullptr;
  std::map<const Node*, const Node*> escapes_;
  size_t materializations_ = 0;
  bool was_surprised_ = false;
};

}  // namespace

void eliminate_allocations(Graph& graph) {
  const Schedule schedule(graph);
  std::set<const Node*> candidates;
  for (const Node* node : schedule.live_nodes()) {
    if (node->is(Op::New) && graph.pass.may_rewrite(node, "virtualize")) candidates.insert(node);
  }
  if (candidates.empty()) return;
  const CellUses uses(graph, schedule);
  LoopLessons lessons;
  for (int count = 0; count < graph.pass.parameter("rounds"); ++count) {
    Round round(graph, schedule, candidates, uses, lessons);
    if (round.analyse()) return round.edit_graph();
  }
}

}  // namespace shoal::ir
