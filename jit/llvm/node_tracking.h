// Finds out which node of the graph each LLVM instruction and each piece of machine code came from. LLVM already
// carries a source line through all of its passes, so a node's id, plus one, is passed off as that.
#pragma once

#include "jit/backend.h"

namespace llvm {
class DILocation;
class Function;
}  // namespace llvm

namespace shoal::jit {

// Before any instruction gets a location.
void start_tracking(llvm::Function& function);
llvm::DILocation* location_of(const llvm::Function& function, const ir::Node* node);

std::vector<listing::LlvmLine> list_llvm(const llvm::Function& function);
std::vector<listing::CodeRange> read_ranges(std::string_view object_file, const ir::Schedule& schedule);

}  // namespace shoal::jit
