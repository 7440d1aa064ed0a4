#include "ir/printer.h"

#include <fmt/format.h>

#include <set>

#include "ir/schedule.h"
#include "ir/text_format.h"

namespace shoal::ir {
namespace {

// In an order that follows from the blocks, and not from the graph's history, so that text reads back as it was.
std::vector<Node*> nodes_in_standard_order(const Graph& graph) {
  const ControlFlow flow(graph);
  std::vector<Node*> roots(graph.end()->inputs().begin(), graph.end()->inputs().end());
  std::ranges::sort(roots, std::greater(),
                    [&](const Node* root) { return std::pair(flow.block_of(root)->index, root->placement()); });
  return graph.nodes_reached_from(std::move(roots));
}

// Tells things of one name apart: "f", "f (2)".
class UniqueNames {
 public:
  std::string add(const std::string& name) {
    std::string unique = name;
    while (!taken_.insert(unique).second) unique = fmt::format("{} ({})", name, ++repeats_[name] + 1);
    return print_string(unique);
  }

 private:
  std::set<std::string> taken_;
  std::map<std::string, int> repeats_;
};

std::string frame_text(const Frame& frame, std::string_view function) {
  return fmt::format("{} {} {}", function, frame.is_in_call ? "in" : "at", frame.origin.offset);
}

std::string access_text(const Graph& graph, Access access) {
  if (access == kShapeAccess) return "shape";
  std::string text = fmt::format("{} {:+}", print_string(graph.name_of(access.alias)), access.offset);
  if (access.type != MemoryType::Tagged) text += fmt::format(" {}", kMemoryTypeNames[static_cast<size_t>(access.type)]);
  for (const NamedBits& flag : kAccessFlagNames) {
    if (access.flags & flag.bits) text += fmt::format(" {}", flag.name);
  }
  return text;
}

class Printer {
 public:
  Printer(const Graph& graph, Origins origins)
      : graph_(graph),
        shows_origins_(origins == Origins::Shown),
        schedule_(graph, nodes_in_standard_order(graph)),
        numbers_(graph) {
    UniqueNames names;
    for (const Inlining& inlining : graph.inlinings) functions_.push_back(names.add(inlining.name));
  }

  std::string print() {
    // Values are numbered in the order shown, so that the text does not depend on the graph's history.
    uint32_t next = 0;
    for (const Block* block : schedule_.blocks()) {
      for (const auto* nodes : {&block->phis, &block->nodes}) {
        for (const Node* node : *nodes) numbers_[node] = node->rep() == Rep::None ? 0 : next++;
      }
    }
    std::string text = header_text();
    std::string body;
    for (const Block* block : schedule_.blocks()) body += block_text(*block);
    if (!stable_shapes_.empty()) text += fmt::format("stable {}\n", fmt::join(stable_shapes_, " "));
    return text + cells_ + body;
  }

 private:
  std::string header_text() {
    const auto file_of = [&](size_t i) {
      return shows_origins_ ? " in " + print_string(graph_.inlinings[i].file) : "";
    };
    std::string text = fmt::format("ir {}\ngraph {}{}", kTextVersion, functions_[0], file_of(0));
    if (graph_.convention) text += fmt::format(" {}", kConventionNames[static_cast<size_t>(*graph_.convention)]);
    text += fmt::format("{}{}\n", graph_.is_cautious ? " cautious" : "", graph_.is_lowered ? " lowered" : "");
    for (size_t i = 1; shows_origins_ && i < functions_.size(); ++i)
      text += fmt::format("inlined {}{}{}\n", functions_[i], file_of(i), origin_text(graph_.inlinings[i].call));
    return text;
  }

  std::string origin_text(Origin origin) const {
    const auto found = graph_.positions.find(origin);
    const SourcePosition position = found == graph_.positions.end() ? SourcePosition() : found->second;
    return fmt::format(" @ {} {} {}:{}", functions_[origin.inlining], origin.offset, position.line, position.column);
  }

  // An origin holds until the next.
  std::string line_end(const Node* node) {
    return shows_origins_ && std::exchange(origin_, node->origin) != node->origin ? origin_text(node->origin) + '\n'
                                                                                  : "\n";
  }

  std::string block_text(const Block& block) {
    std::string text = fmt::format("b{}:", block.index);
    if (block.head->joins_paths())
      text += fmt::format(" {} {}", block.head->info().name, block_list(block.predecessors, false));
    text += line_end(block.head);
    for (const auto* nodes : {&block.phis, &block.nodes}) {
      for (const Node* node : *nodes) text += node_text(node) + line_end(node);
    }
    text += block.tail ? node_text(block.tail) : "  Goto";
    if (!block.successors.empty()) text += " -> " + block_list(block.successors, true);
    return text + (block.tail ? line_end(block.tail) : "\n");
  }

  static std::string block_list(const std::vector<Block*>& blocks, bool shows_cases) {
    std::vector<std::string> names;
    for (const Block* block : blocks) {
      const bool is_case = shows_cases && block->head->is(Op::Case);
      names.push_back(fmt::format("{}b{}", is_case ? fmt::format("{}=", block->head->integer()) : "", block->index));
    }
    return fmt::format("{}", fmt::join(names, ", "));
  }

  // Addresses differ from run to run, so a reference goes by its name, made unique.
  const std::string& reference_name(const Node* node) {
    const auto [entry, is_new] = references_.try_emplace({node->payload(), node->rep()});
    if (!is_new) return entry->second;
    entry->second = reference_names_.add(graph_.reference_of(node).name);
    if (node->rep() == Rep::Tagged) cells_ += fmt::format("cell {} : {}\n", entry->second, print_type(node));
    return entry->second;
  }

  std::string operand(const Node* node) {
    if (node->is_constant()) return print_constant(node);
    if (node->is(Op::Reference)) return (node->rep() == Rep::Tagged ? "#" : "&") + reference_name(node);
    return fmt::format("{}{}", node->rep() == Rep::State ? 's' : 'v', numbers_[node]);
  }

  void note_shapes(const Node* node) {
    const PayloadKind kind = node->info().payload;
    std::vector<ShapeId> shapes = kind == PayloadKind::Shapes ? graph_.shapes_of(node) : std::vector<ShapeId>();
    const Node* written = kind == PayloadKind::Layout                             ? node->input(0)
                          : node->is(Op::Store) && node->access() == kShapeAccess ? node->input(1)
                                                                                  : nullptr;
    if (written && written->is_constant()) shapes.push_back(written->integer());
    for (const ShapeId shape : shapes) {
      if (graph_.is_stable(shape)) stable_shapes_.insert(shape);
    }
  }

  std::string input_label(const Node* node, uint32_t index) const {
    if (node->info().payload == PayloadKind::Layout)
      return fmt::format("[{}]=", access_text(graph_, graph_.layout_of(node).fields[index]));
    if (!node->is(Op::FrameState)) return "";
    const std::vector<uint32_t>& registers = graph_.frame_of(node).registers;
    if (index == registers.size()) return "caller=";
    return registers[index] == Frame::kAccumulator ? "acc=" : fmt::format("r{}=", registers[index]);
  }

  std::string node_text(const Node* node) {
    note_shapes(node);
    std::string text = "  ";
    if (node->rep() != Rep::None) text += operand(node) + " = ";
    text += node->info().name;
    const Frame* frame = node->is(Op::FrameState) ? &graph_.frame_of(node) : nullptr;
    const std::string payload =
        frame ? frame_text(*frame, functions_[frame->origin.inlining]) : print_payload(graph_, node);
    if (!payload.empty()) text += '[' + payload + ']';
    for (uint32_t i = 0; i < node->input_count(); ++i)
      text += (i ? ", " : " ") + input_label(node, i) + operand(node->input(i));
    if (node->reason != ExitReason::None) text += fmt::format(" else {}", name_of(node->reason));
    if (node->is_guard() && node->reason != ExitReason::Thrown && node->hoisting != Hoisting::Allowed) {
      text += node->hoisting == Hoisting::Done ? " hoisted" : " stays";
    }
    if (node->rep() != Rep::None && !node->describes_state()) text += " : " + print_type(node);
    return text;
  }

  const Graph& graph_;
  const bool shows_origins_;
  const Schedule schedule_;
  NodeMap<uint32_t> numbers_;
  std::set<ShapeId> stable_shapes_;
  std::vector<std::string> functions_;  // For each inlining.
  std::optional<Origin> origin_;
  std::map<std::pair<uint64_t, Rep>, std::string> references_;
  UniqueNames reference_names_;
  std::string cells_;
};

}  // namespace

std::string print_constant(const Node* node) { return print_literal({node->rep(), node->payload()}); }

std::string print_type(const Node* node) {
  const Type& type = node->type;
  if (node->rep() == Rep::Tagged) return to_string(type.set) + (type.shape ? fmt::format(" shape {}", type.shape) : "");
  const bool has_range =
      node->rep() != Rep::Bool && type.range != (node->rep() == Rep::Int32 ? Range::int32() : Range{});
  return fmt::format("raw {}{}", name_of(node->rep()),
                     has_range ? fmt::format(" {} to {}", type.range.min, type.range.max) : "");
}

std::string print_payload(const Graph& graph, const Node* node) {
  switch (node->info().payload) {
    case PayloadKind::None:
    case PayloadKind::Constant:
    case PayloadKind::Reference:
      return "";
    case PayloadKind::Wrapping:
      return node->never_wraps() ? "exact" : "";
    case PayloadKind::Integer:
      return fmt::format("{}", node->integer());
    case PayloadKind::Probability:
      return fmt::format("{}", node->probability());
    case PayloadKind::Types:
      return to_string(node->types());
    case PayloadKind::Shapes:
      return fmt::format("{}", fmt::join(graph.shapes_of(node), " "));
    case PayloadKind::Access:
      return access_text(graph, node->access());
    case PayloadKind::Leaf:
      return print_string(graph.name_of(node->leaf().writes)) + (node->leaf().is_cold ? " cold" : "") +
             (node->leaf().may_collect ? " collects" : "") + (node->leaf().is_repeatable ? " repeatable" : "");
    case PayloadKind::Layout: {
      const Layout& layout = graph.layout_of(node);
      return fmt::format("kind {} words {}{}{}", layout.kind, layout.words, layout.is_pretenured ? " pretenured" : "",
                         node->is(Op::Virtual) ? fmt::format(" identity {}", layout.identity) : "");
    }
    case PayloadKind::Frame:
      return frame_text(graph.frame_of(node), print_string(graph.inlinings[graph.frame_of(node).origin.inlining].name));
  }
  SHOAL_UNREACHABLE();
}

std::vector<std::string> print_fields(const Graph& graph, const Node* node) {
  std::vector<std::string> fields;
  if (node->info().payload != PayloadKind::Layout) return fields;
  for (const Access access : graph.layout_of(node).fields) fields.push_back(access_text(graph, access));
  return fields;
}

std::string print(const Graph& graph, Origins origins) { return Printer(graph, origins).print(); }

std::string describe(const Graph& graph, const Node* node) {
  if (node->is_guard()) return fmt::format("the {} guard", name_of(node->reason));
  if (node->info().payload != PayloadKind::Access) return std::string(node->info().name);
  return fmt::format("the {} {}", node->is(Op::Store) ? "store to" : "load of", graph.name_of(node->access().alias));
}

}  // namespace shoal::ir
