#pragma once

#include <memory>

#include "jit/backend.h"

namespace llvm {
class MemoryBuffer;
}

namespace shoal::jit {

// Links object files into the engine's code space with ORC and JITLink, and keeps nothing of them afterwards.
class Linker {
 public:
  Linker();
  ~Linker();

  // Returns the address of the symbol.
  tl::expected<const uint8_t*, std::string> link(std::unique_ptr<llvm::MemoryBuffer> object, const std::string& symbol,
                                                 const std::function<CodeMemory(size_t)>& allocate);

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

}  // namespace shoal::jit
