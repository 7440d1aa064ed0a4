// The Editor as native functions, on which prelude.js builds what a plugin sees. They know nodes by their ids, blocks
// by their indices and loops by their headers, and check each, so that no script can reach memory that it should not.
#pragma once

#include "ir/editor.h"
#include "tools/shell/shell.h"

namespace shoal::plugins {

// One run of one pass.
struct GraphSession {
  explicit GraphSession(ir::Graph& graph) : editor(graph) {}

  ir::Editor editor;
  std::vector<ir::Node*> nodes;  // By id: those that the script has been told of.
  const ir::Node* thrown_at = nullptr;
};

class PluginEngine : public shell::Shell {
 public:
  using Shell::Shell;

  GraphSession* session = nullptr;
};

Value make_graph_bindings(PluginEngine& engine);

}  // namespace shoal::plugins
