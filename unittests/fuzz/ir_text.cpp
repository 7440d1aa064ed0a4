// Any text as IR. A graph that parses and verifies must print as text that does too, and that prints the same.
#include "ir/parser.h"
#include "ir/printer.h"
#include "ir/verifier.h"
#include "unittests/fuzz/target.h"

namespace shoal {
namespace {

std::optional<std::string> print_again(std::string_view text) {
  ir::Graph graph;
  if (!ir::parse(text, graph) || !ir::verify(graph)) return std::nullopt;
  return ir::print(graph, graph.positions.empty() ? ir::Origins::Hidden : ir::Origins::Shown);
}

}  // namespace

void fuzz(std::string_view input) {
  if (const std::optional<std::string> printed = print_again(input)) SHOAL_CHECK(print_again(*printed) == printed);
}

}  // namespace shoal
