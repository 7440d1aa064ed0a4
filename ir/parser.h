#pragma once

#include "ir/graph.h"
#include "ir/text_reader.h"

namespace shoal::ir {

// The line of the text that each node was read from.
using NodeLines = std::map<const Node*, uint32_t>;

// Fills an empty graph from text as the printer writes it, exactly: nothing is folded. Types may be left out.
// The result is well formed as text, but has yet to be verified.
Parsed<NodeLines> parse(std::string_view text, Graph& graph);

// Makes one node that is neither a phi nor the end of a block, and does not link it. Its operands are _0, _1 and so on.
Parsed<Node*> parse_operation(std::string_view text, Graph& graph, std::span<Node* const> operands);

}  // namespace shoal::ir
