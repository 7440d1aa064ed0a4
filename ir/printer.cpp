#include "ir/printer.h"

#include <fmt/format.h>

#include "base/boxing.h"
#include "ir/schedule.h"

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
  const std::string text = fmt::format("{}", std::bit_cast<double>(bits));
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

std::string tagged_text(uint64_t bits) {
  if (bits >= boxing::kInt32Tag) return fmt::format("#{}", static_cast<int32_t>(bits));
  if (bits >= boxing::kDoubleOffset) return "#" + float_text(bits - boxing::kDoubleOffset);
  switch (bits) {
    case boxing::kHole:
      return "#hole";
    case boxing::kNull:
      return "#null";
    case boxing::kUndefined:
      return "#undefined";
    case boxing::kTrue:
      return "#true";
    case boxing::kFalse:
      return "#false";
    default:
      return "#thrown";
  }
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
    text_ = fmt::format("graph {}\n", quoted(graph_.inlinings[0].name));
    for (const Block* block : schedule_.blocks()) print_block(*block);
    return text_;
  }

 private:
  void print_block(const Block& block) {
    text_ += fmt::format("b{}:", block.index);
    if (block.head->joins_paths())
      text_ += fmt::format(" {} {}", block.head->info().name, block_list(block.predecessors));
    text_ += '\n';
    for (const Node* node : block.phis) text_ += node_text(node) + '\n';
    for (const Node* node : block.nodes) text_ += node_text(node) + '\n';
    text_ += block.tail ? node_text(block.tail) : "  Goto";
    if (!block.successors.empty()) text_ += " -> " + block_list(block.successors);
    text_ += '\n';
  }

  static std::string block_list(const std::vector<Block*>& blocks) {
    std::vector<std::string> names;
    for (const Block* block : blocks) {
      const std::string value =
          block->head->is(Op::Case) && blocks.size() > 1 && block->predecessors[0]->successors == blocks
              ? fmt::format("{}:", block->head->integer())
              : "";
      names.push_back(fmt::format("{}b{}", value, block->index));
    }
    return fmt::format("{}", fmt::join(names, ", "));
  }

  std::string operand(const Node* node) const {
    if (node->is_constant()) return constant_text(node);
    if (node->is(Op::Reference))
      return (node->rep() == Rep::Tagged ? "#" : "&") + quoted(graph_.reference_of(node).name);
    return fmt::format("{}{}", node->rep() == Rep::State ? 's' : 'v', numbers_[node]);
  }

  std::string access_text(Access access) const {
    constexpr std::string_view kNames[] = {"int8",  "uint8",   "int16",   "uint16", "int32",
                                           "int64", "float32", "float64", "tagged"};
    return fmt::format("{} +{} {}{}{}{}", quoted(graph_.name_of(access.alias)), access.offset,
                       kNames[static_cast<size_t>(access.type)], access.flags & Access::kSetOnce ? " once" : "",
                       access.flags & Access::kUntrusted ? " untrusted" : "",
                       access.flags & Access::kImmutable ? " immutable" : "");
  }

  std::string payload_text(const Node* node) const {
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
        return fmt::format("{}", fmt::join(graph_.shapes_of(node), " "));
      case PayloadKind::Access:
        return access_text(node->access());
      case PayloadKind::Leaf:
        return quoted(graph_.name_of(node->leaf().writes)) + (node->leaf().is_cold ? " cold" : "");
      case PayloadKind::Layout: {
        const Layout& layout = graph_.layout_of(node);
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
      return fmt::format("+{}=", graph_.layout_of(node).fields[index].offset);
    if (!node->is(Op::FrameState)) return "";
    const std::vector<uint32_t>& registers = graph_.frame_of(node).registers;
    if (index == registers.size()) return "caller=";
    return registers[index] == Frame::kAccumulator ? "acc=" : fmt::format("r{}=", registers[index]);
  }

  static std::string type_text(const Node* node) {
    const Type& type = node->type;
    if (node->rep() == Rep::Tagged)
      return to_string(type.set) + (type.shape ? fmt::format(" shape {}", type.shape) : "");
    const bool has_range =
        node->rep() != Rep::Bool && type.range != (node->rep() == Rep::Int32 ? Range::int32() : Range{});
    return fmt::format("raw {}{}", name_of(node->rep()),
                       has_range ? fmt::format(" {}..{}", type.range.min, type.range.max) : "");
  }

  std::string node_text(const Node* node) const {
    std::string text = "  ";
    if (node->rep() != Rep::None) text += operand(node) + " = ";
    text += node->info().name;
    if (const std::string payload = payload_text(node); !payload.empty()) text += '[' + payload + ']';
    for (uint32_t i = 0; i < node->input_count(); ++i)
      text += (i ? ", " : " ") + input_label(node, i) + operand(node->input(i));
    if (node->reason != ExitReason::None) text += fmt::format(" else {}", name_of(node->reason));
    if (node->hoisting == Hoisting::Done) text += " hoisted";
    if (node->rep() != Rep::None && !node->describes_state()) text += " : " + type_text(node);
    return text;
  }

  const Graph& graph_;
  const Schedule schedule_;
  NodeMap<uint32_t> numbers_;
  std::string text_;
};

}  // namespace

std::string print(const Graph& graph) { return Printer(graph).print(); }

}  // namespace shoal::ir
