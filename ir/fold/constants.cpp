// An operation on constants is a constant.
//
//   Add(2, 3)  =>  5
#include "ir/evaluate.h"
#include "ir/fold/fold.h"

namespace shoal::ir {

Node* fold_constants(Assembler& a, Node* node) {
  uint64_t inputs[3];
  if (node->input_count() > std::size(inputs) || node->joins_paths()) return nullptr;
  for (uint32_t i = 0; i < node->input_count(); ++i) {
    const Node* input = node->input(i)->underlying();
    if (!input->is_constant()) return nullptr;
    inputs[i] = input->payload();
  }
  const std::optional<uint64_t> result = evaluate(node, {inputs, node->input_count()});
  return result ? a.constant(node->rep(), static_cast<int64_t>(*result)) : nullptr;
}

}  // namespace shoal::ir
