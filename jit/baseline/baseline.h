// The baseline tier: bytecode to x86-64 in one pass, with no graph and no register allocation.
//
// Its frames are the interpreter's, linked in the same list, and it gathers the same feedback. It never guesses, so it
// is never invalidated.
#pragma once

#include <optional>
#include <vector>

#include "base/listings.h"
#include "jit/code_space.h"
#include "runtime/compiler.h"

namespace shoal::jit {

struct BaselineCode {
  // Carries on with an interpreter frame that is about to jump back to this header.
  LoopEntry loop_entry(bytecode::Offset header) const;

  bool contains(const void* address) const {
    return static_cast<size_t>(static_cast<const uint8_t*>(address) - block->start()) < size;
  }

  std::unique_ptr<CodeBlock> block;
  Entry entry;
  size_t size;
  std::vector<std::pair<bytecode::Offset, LoopEntry>> loop_entries;
  std::vector<listing::CodeRange> ranges;  // Only if someone listens for them.
};

// The function must have bytecode, and must outlive the code. Nothing if it is too large, or the space is full.
std::optional<BaselineCode> compile_baseline(Runtime& rt, FunctionInfo* function, CodeSpace& space);

}  // namespace shoal::jit
