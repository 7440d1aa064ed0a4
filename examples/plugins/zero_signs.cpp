// A product of integers is guarded in case it should be -0. Where only bitwise operations get to see it, nobody can
// tell.
#include "ir/plugin.h"

using namespace shoal::ir;

// Whether any use but one can tell -0 from 0. A sum passes the question on, since -0 + -0 is -0.
static bool shows_sign(Editor& editor, Node* value, const Node* except) {
  return std::ranges::any_of(editor.uses(value), [&](Node* use) {
    if (use == except || editor.match(use, "And|Or|Xor|ShiftLeft|ShiftRight|ShiftRightLogical")) return false;
    return !editor.match(use, "Add|CheckedAdd") || shows_sign(editor, use, nullptr);
  });
}

static void drop_zero_guards(Graph& graph) {
  Editor editor(graph);
  editor.rewrite([&](Node* node) -> Node* {
    const Match found = editor.match(node, "Guard(Not(And(test:Equal(product:Mul|CheckedMul, 0), _)))");
    if (!found || node->reason != ExitReason::NegativeZero) return nullptr;
    if (editor.uses(found["test"]).size() > 1 || shows_sign(editor, found["product"], found["test"])) {
      editor.missed("the sign of this product may show");
      return nullptr;
    }
    editor.done("dropped the guard against -0");
    return editor.removed();
  });
}

SHOAL_PLUGIN(plugin) {
  plugin.passes.push_back(
      {.name = "zero-signs", .description = "drop needless guards against -0", .run = drop_zero_guards});
}
