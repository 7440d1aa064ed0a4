#pragma once

#include "ir/graph.h"
#include "ir/text_reader.h"

namespace shoal::ir {

// Fills an empty graph from text as the printer writes it, exactly: nothing is folded. Types may be left out.
// The result is well formed as text, but has yet to be verified.
Parsed<void> parse(std::string_view text, Graph& graph);

}  // namespace shoal::ir
