// What a plugin in C++ can get wrong, and its two policies.
#include <stdexcept>

#include "ir/plugin.h"

using namespace shoal::ir;

static void throw_at_return(Graph& graph) {
  Editor(graph).rewrite([](Node* node) -> Node* {
    if (node->is(Op::Return)) throw std::runtime_error("no returns");
    return nullptr;
  });
}

static void return_raw(Graph& graph) {
  for (Node* node : graph.live_nodes()) {
    if (node->is(Op::Return)) node->set_input(0, Assembler(graph).int32(1));
  }
}

SHOAL_PLUGIN(plugin) {
  plugin.passes.push_back({.name = "throw-at-return", .run = throw_at_return});
  plugin.passes.push_back({.name = "return-raw", .run = return_raw});
  plugin.policies.tiering = [](const TieringQuestion& question) { return question.function == "chosen"; };
  plugin.policies.inlining = [](const InliningQuestion& question) {
    if (question.callee == "cursed") throw std::runtime_error("not that one");
    return false;
  };
}
