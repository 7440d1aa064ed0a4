#pragma once

#include "ir/graph.h"
#include "ir/text_reader.h"

namespace shoal::ir {

// The line of the text that each node was read from.
using NodeLines = std::map<const Node*, uint32_t>;

// Fills an empty graph from text as the printer writes it, exactly: nothing is folded. Types may be left out.
// The result is well formed as text, but has yet to be verified.
Parsed<NodeLines> parse(std::string_view text, Graph& graph);

}  // namespace shoal::ir
