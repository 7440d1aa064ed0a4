#pragma once

#include "jit/backend.h"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace shoal::jit {

// The bytes of the call that starts an exit.
inline constexpr uint32_t kExitCallSize = 13;
// A stack map with an id from here on is that of a call, whose number is the rest.
inline constexpr uint64_t kFirstCallId = uint64_t{1} << 32;

// Writes a lowered graph as a function of LLVM IR.
llvm::Function* translate(const BackendInput& input, llvm::Module& module, const std::string& name,
                          uint32_t vector_bytes);

}  // namespace shoal::jit
