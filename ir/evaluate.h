// The meaning of each operation, on bits. The folder and the evaluator share it.
#pragma once

#include <optional>

#include "ir/node.h"

namespace shoal::ir {

// Each as a Constant's payload.
using InputBits = std::span<const uint64_t>;

// What the operations need that are not functions of their inputs alone.
class Machine {
 public:
  virtual ~Machine() = default;

  virtual uint64_t environment(const Node* node, InputBits inputs) = 0;
  virtual uint64_t has_type(const Node* test, InputBits inputs) = 0;
  virtual uint64_t has_shape(const Node* test, InputBits inputs) = 0;
  virtual uint64_t load(const Node* node, InputBits inputs) = 0;
  virtual uint64_t store(const Node* node, InputBits inputs) = 0;
  virtual uint64_t allocate(const Node* node, InputBits inputs) = 0;
  virtual uint64_t call(const Node* node, InputBits inputs) = 0;
};

// The node's result. There is none for a guard that fails, for a division that is not defined, or, without a machine,
// for a node that is not a function of its inputs alone.
std::optional<uint64_t> evaluate(const Node* node, InputBits inputs, Machine* machine = nullptr);

}  // namespace shoal::ir
