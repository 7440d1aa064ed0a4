// Takes over when optimized code exits: learns from the failure, rebuilds the interpreter's frames, and runs them to
// the end. The optimized frame stays on the stack beneath them, and then only returns their result.
#pragma once

#include "jit/code_registry.h"
#include "jit/x64/stubs.h"

namespace shoal::jit {

class Deoptimizer {
 public:
  Deoptimizer(Runtime& rt, CodeRegistry& registry);

  // What exits call. Null if there is no room for it.
  const void* stub();

  // The exits from loop entries whose frames are still running. Each keeps two dead frames on the stack.
  uint32_t nested_loop_exits() const { return nested_loop_exits_; }

  // Numbers the next piece of code.
  uint64_t next_serial() { return ++serial_; }

  // For --stress-deopt.
  int32_t stress_countdown;

 private:
  Value exit(Code& code, const ExitSite& site, SavedRegisters& registers);
  void learn_from_failure(Code& code, const GuardRecord& guard);
  // Returns whether one of the frames has a handler.
  bool learn_from_exception(Code& code, const ExitRecipe& recipe);
  void report(const Code& code, const GuardRecord& guard, ir::ExitReason reason) const;

  Runtime& rt_;
  CodeRegistry& registry_;
  std::unique_ptr<CodeBlock> stub_;
  uint32_t nested_loop_exits_ = 0;
  uint64_t serial_ = 0;
};

}  // namespace shoal::jit
