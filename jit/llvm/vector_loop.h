// Writes the vector copy of a loop. ir/vector_plan.h has the idea.
#pragma once

#include <map>

#include "ir/vector_plan.h"
#include "jit/llvm/ir_writer.h"

namespace shoal::jit {

// At the end of the loop's preheader. Returns the values that the original loop's phis are to start from.
std::map<const ir::Node*, llvm::Value*> write_vector_loop(
    IrWriter& b, const ir::VectorPlan& plan, uint32_t vector_bytes,
    const std::function<llvm::Value*(const ir::Node*)>& invariant);

}  // namespace shoal::jit
