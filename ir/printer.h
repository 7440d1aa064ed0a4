#pragma once

#include <string>

#include "ir/graph.h"

namespace shoal::ir {

// Where in the bytecode and the source each node comes from.
enum class Origins : uint8_t { Hidden, Shown };

// The scheduled graph as text. docs/ir.md describes the format.
std::string print(const Graph& graph, Origins origins = Origins::Hidden);

// The parts of a node's line. A constant has only the last.
std::string print_payload(const Graph& graph, const Node* node);
// For each input of a New or a Virtual, the payload of a Load that reads it.
std::vector<std::string> print_fields(const Graph& graph, const Node* node);
std::string print_type(const Node* node);
std::string print_constant(const Node* node);

// For a remark: "the shape guard", "the load of .x".
std::string describe(const Graph& graph, const Node* node);

}  // namespace shoal::ir
