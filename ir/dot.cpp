#include "ir/dot.h"

#include <fmt/format.h>

#include <unordered_map>

namespace shoal::ir {
namespace {

using listing::Node;
using Kind = Node::Kind;

constexpr std::string_view kControlEdge = "penwidth=2.2 weight=8";
constexpr std::string_view kEffectEdge = R"(color="#c2570c" style=dashed penwidth=1.6 weight=8)";
constexpr std::string_view kPinEdge = R"(color="#c2570c" style=dashed arrowhead=odot)";
constexpr std::string_view kValueEdge = R"(color="#2563c9")";
constexpr std::string_view kStateEdge = R"(color="#8a8f98" style=dotted)";

// By Kind.
constexpr std::string_view kNodeStyles[] = {R"(fillcolor="#e4e7ec" penwidth=1.8)",
                                            R"(fillcolor="#fde7b0" shape=octagon)",
                                            R"(fillcolor="#fbd9c3")",
                                            R"(fillcolor="#d9f0e3" style="filled,rounded")",
                                            R"(fillcolor="#dce9fb" style="filled,rounded")",
                                            "",
                                            R"(style=dotted fontcolor="#6b7280")"};

// Graphviz also expands HTML's entities in a quoted string.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (c == '"' || c == '\\') result += '\\';
    result += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    if (c == '&') result += "amp;";
  }
  return result;
}

class DotPrinter {
 public:
  explicit DotPrinter(std::span<const listing::Step> steps) {
    for (const listing::Step& step : steps) {
      for (const Node& node : step.nodes) nodes_[node.id] = &node;
      if (!step.blocks.empty()) blocks_ = step.blocks;
    }
  }

  std::string print(std::string_view title) {
    std::string text = fmt::format(
        "digraph {{\n  graph [label=\"{}\" labelloc=t fontname=Helvetica ranksep=0.3]\n"
        "  node [shape=box style=filled fontname=Helvetica fontsize=11]\n  edge [arrowsize=0.7]\n",
        escaped(title));
    for (const listing::Block& block : blocks_) {
      text += fmt::format("  subgraph cluster_{} {{\n    graph [label=\"b{}{}\" labeljust=l color=\"#b8bdc7\"]\n",
                          block.nodes[0], &block - blocks_.data(), block.loop == listing::kNone ? "" : ", in a loop");
      for (const uint32_t id : block.nodes) text += node_text(*nodes_.at(id));
      text += "  }\n";
    }
    return text + edges_ + "}\n";
  }

 private:
  // Constants are written into the labels of their users.
  std::string node_text(const Node& node) {
    std::vector<std::string> operands;
    const bool joins_paths = node.op == "Merge" || node.op == "Loop";
    for (const uint32_t& id : node.inputs) {
      const Node& input = *nodes_.at(id);
      operands.push_back(input.kind == Kind::Constant ? input.payload : fmt::format("n{}", id));
      if (input.kind == Kind::Constant) continue;
      const bool is_back_edge =
          &id != node.inputs.data() && nodes_.at(node.op == "Phi" ? node.control : node.id)->op == "Loop";
      add_edge(id, node,
               joins_paths                 ? kControlEdge
               : input.kind == Kind::State ? kStateEdge
                                           : kValueEdge,
               is_back_edge);
    }
    if (node.control != listing::kNone) {
      const bool is_control = node.kind == Kind::Control && nodes_.at(node.control)->kind == Kind::Control;
      add_edge(node.control, node,
               is_control                  ? kControlEdge
               : node.kind == Kind::Pinned ? kPinEdge
                                           : kEffectEdge,
               false);
    }
    const std::string line =
        fmt::format("n{} {}{} {}{}{}", node.id, node.op, node.payload.empty() ? "" : '[' + node.payload + ']',
                    fmt::join(operands, ", "), node.exit_reason.empty() ? "" : " else ", node.exit_reason);
    return fmt::format("    n{} [label=\"{}{}{}\" {}]\n", node.id, escaped(line), node.type.empty() ? "" : "\\n",
                       escaped(node.type), kNodeStyles[static_cast<size_t>(node.kind)]);
  }

  void add_edge(uint32_t from, const Node& to, std::string_view style, bool is_back_edge) {
    edges_ += fmt::format("  n{} -> n{} [{}{}]\n", from, to.id, style, is_back_edge ? " constraint=false" : "");
  }

  std::unordered_map<uint32_t, const Node*> nodes_;
  std::span<const listing::Block> blocks_;
  std::string edges_;
};

}  // namespace

std::string print_dot(std::string_view title, std::span<const listing::Step> steps) {
  return DotPrinter(steps).print(title);
}

}  // namespace shoal::ir
