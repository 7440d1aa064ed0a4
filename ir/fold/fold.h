// Local rewrites, a file for each family of operations. Each takes a node and returns a simpler one that can stand for
// it, or null. The Assembler applies them to every new node, and the `simplify` pass to the whole graph.
#pragma once

#include "ir/assembler.h"

namespace shoal::ir {

Node* fold_constants(Assembler& a, Node* node);
Node* fold_integers(Assembler& a, Node* node);
Node* fold_floats(Assembler& a, Node* node);
// For a node that rounds a double.
Node* fold_division(Assembler& a, Node* node);
Node* fold_values(Assembler& a, Node* node);
// A guard with no result that cannot fail folds to the constant true.
Node* fold_guards(Assembler& a, Node* node);

inline Node* fold(Assembler& a, Node* node) {
  if (node->input_count() == 0 || node->describes_state()) return nullptr;
  // The builder counts on seeing through the cells that it has made.
  if (node->is(Op::LoadImmutable)) return fold_values(a, node);
  return a.graph().pass.attempt(node, "fold", [&]() -> Node* {
    if (node->is_guard()) return fold_guards(a, node);
    for (const auto family : {fold_constants, fold_values, fold_integers, fold_floats}) {
      if (Node* folded = family(a, node)) return folded;
    }
    return nullptr;
  });
}

}  // namespace shoal::ir
