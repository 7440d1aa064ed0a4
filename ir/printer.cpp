#include "ir/printer.h"

#include <fmt/format.h>

#include <set>

#include "ir/schedule.h"
#include "ir/text_format.h"

namespace shoal::ir {
namespace {

std::string quoted(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return result + '"';
}

std::string float_text(uint64_t bits) {
  if (bits == boxing::kDoubleHole) return "nan.hole";
  const std::string text = fmt::format("{}", std::bit_cast<double>(bits));
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

std::string tagged_text(uint64_t bits) {
  if (bits >= boxing::kInt32Tag) return fmt::format("#{}", static_cast<int32_t>(bits));
  if (bits >= boxing::kDoubleOffset) return "#" + float_text(bits - boxing::kDoubleOffset);
  return fmt::format("#{}", std::ranges::find(kOddballNames, bits, &NamedBits::bits)->name);
}

std::string constant_text(const Node* node) {
  switch (node->rep()) {
    case Rep::Bool:
      return node->integer() ? "true" : "false";
    case Rep::Int32:
      return fmt::format("{}", node->integer());
    case Rep::Int64:
      return node->payload() <= UINT16_MAX ? fmt::format("{}L", node->payload())
                                           : fmt::format("{:#x}L", node->payload());
    case Rep::Float64:
      return float_text(node->payload());
    default:
      return tagged_text(node->payload());
  }
}

std::string type_text(const Node* node) {
  const Type& type = node->type;
  if (node->rep() == Rep::Tagged) return to_string(type.set) + (type.shape ? fmt::format(" shape {}", type.shape) : "");
  const bool has_range =
      node->rep() != Rep::Bool && type.range != (node->rep() == Rep::Int32 ? Range::int32() : Range{});
  return fmt::format("raw {}{}", name_of(node->rep()),
                     has_range ? fmt::format(" {} to {}", type.range.min, type.range.max) : "");
}

class Printer {
 public:
  explicit Printer(const Graph& graph) : graph_(graph), schedule_(graph), numbers_(graph) {}

  std::string print() {
    // Values are numbered in the order shown, so that the text does not depend on the graph's history.
    uint32_t next = 0;
    for (const Block* block : schedule_.blocks()) {
      for (const auto* nodes : {&block->phis, &block->nodes}) {
        for (const Node* node : *nodes) numbers_[node] = node->rep() == Rep::None ? 0 : next++;
      }
    }
    std::string body;
    for (const Block* block : schedule_.blocks()) body += block_text(*block);
    std::string text = fmt::format("ir {}\ngraph {}\n", kTextVersion, quoted(graph_.inlinings[0].name));
    if (!stable_shapes_.empty()) text += fmt::format("stable {}\n", fmt::join(stable_shapes_, " "));
    return text + cells_ + body;
  }

 private:
  std::string block_text(const Block& block) {
    std::string text = fmt::format("b{}:", block.index);
    if (block.head->joins_paths())
      text += fmt::format(" {} {}", block.head->info().name, block_list(block.predecessors, false));
    text += '\n';
    for (const Node* node : block.phis) text += node_text(node) + '\n';
    for (const Node* node : block.nodes) text += node_text(node) + '\n';
    text += block.tail ? node_text(block.tail) : "  Goto";
    if (!block.successors.empty()) text += " -> " + block_list(block.successors, true);
    return text + '\n';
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
    const auto [entry, is_new] = reference_names_.try_emplace(node->payload());
    if (!is_new) return entry->second;
    const std::string& name = graph_.reference_of(node).name;
    const int count = ++name_counts_[name];
    entry->second = quoted(count == 1 ? name : fmt::format("{} ({})", name, count));
    if (node->rep() == Rep::Tagged) cells_ += fmt::format("cell {} : {}\n", entry->second, type_text(node));
    return entry->second;
  }

  std::string operand(const Node* node) {
    if (node->is_constant()) return constant_text(node);
    if (node->is(Op::Reference)) return (node->rep() == Rep::Tagged ? "#" : "&") + reference_name(node);
    return fmt::format("{}{}", node->rep() == Rep::State ? 's' : 'v', numbers_[node]);
  }

  void note_shape(ShapeId shape) {
    if (graph_.is_stable(shape)) stable_shapes_.insert(shape);
  }

  std::string access_text(Access access) const {
    if (access == kShapeAccess) return "shape";
    std::string text = fmt::format("{} +{}", quoted(graph_.name_of(access.alias)), access.offset);
    if (access.type != MemoryType::Tagged)
      text += fmt::format(" {}", kMemoryTypeNames[static_cast<size_t>(access.type)]);
    for (const NamedBits& flag : kAccessFlagNames) {
      if (access.flags & flag.bits) text += fmt::format(" {}", flag.name);
    }
    return text;
  }

  std::string payload_text(const Node* node) {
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
        return fmt::format("{:.3f}", node->probability());
      case PayloadKind::Types:
        return to_string(node->types());
      case PayloadKind::Shapes:
        for (const ShapeId shape : graph_.shapes_of(node)) note_shape(shape);
        return fmt::format("{}", fmt::join(graph_.shapes_of(node), " "));
      case PayloadKind::Access:
        if (node->is(Op::Store) && node->access() == kShapeAccess && node->input(1)->is_constant())
          note_shape(node->input(1)->integer());
        return access_text(node->access());
      case PayloadKind::Leaf:
        return quoted(graph_.name_of(node->leaf().writes)) + (node->leaf().is_cold ? " cold" : "") +
               (node->leaf().may_collect ? " collects" : "");
      case PayloadKind::Layout: {
        const Layout& layout = graph_.layout_of(node);
        if (node->input(0)->is_constant()) note_shape(node->input(0)->integer());
        return fmt::format("kind {} words {}{}", layout.kind, layout.words,
                           node->is(Op::Virtual) ? fmt::format(" identity {}", layout.identity) : "");
      }
      case PayloadKind::Frame: {
        const Frame& frame = graph_.frame_of(node);
        return fmt::format("{} {} {}", quoted(graph_.inlinings[frame.origin.inlining].name),
                           frame.is_in_call ? "in" : "at", frame.origin.offset);
      }
    }
    SHOAL_UNREACHABLE();
  }

  std::string input_label(const Node* node, uint32_t index) const {
    if (node->info().payload == PayloadKind::Layout)
      return fmt::format("[{}]=", access_text(graph_.layout_of(node).fields[index]));
    if (!node->is(Op::FrameState)) return "";
    const std::vector<uint32_t>& registers = graph_.frame_of(node).registers;
    if (index == registers.size()) return "caller=";
    return registers[index] == Frame::kAccumulator ? "acc=" : fmt::format("r{}=", registers[index]);
  }

  std::string node_text(const Node* node) {
    std::string text = "  ";
    if (node->rep() != Rep::None) text += operand(node) + " = ";
    text += node->info().name;
    if (const std::string payload = payload_text(node); !payload.empty()) text += '[' + payload + ']';
    for (uint32_t i = 0; i < node->input_count(); ++i)
      text += (i ? ", " : " ") + input_label(node, i) + operand(node->input(i));
    if (node->reason != ExitReason::None) text += fmt::format(" else {}", name_of(node->reason));
    if (node->is_guard() && node->reason != ExitReason::Thrown && node->hoisting != Hoisting::Allowed) {
      text += node->hoisting == Hoisting::Done ? " hoisted" : " stays";
    }
    if (node->rep() != Rep::None && !node->describes_state()) text += " : " + type_text(node);
    return text;
  }

  const Graph& graph_;
  const Schedule schedule_;
  NodeMap<uint32_t> numbers_;
  std::set<ShapeId> stable_shapes_;
  std::map<uint64_t, std::string> reference_names_;
  std::map<std::string, int> name_counts_;
  std::string cells_;
};

}  // namespace

std::string print(const Graph& graph) { return Printer(graph).print(); }

}  // namespace shoal::ir
