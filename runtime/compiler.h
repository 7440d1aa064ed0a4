// The runtime's view of the compilers, which live above it.
#pragma once

#include "base/tier.h"
#include "runtime/frame.h"

namespace shoal {

// Finishes the frame's function from the loop header and returns its result, or Value::thrown(). The caller unlinks the
// frame first.
using LoopEntry = Value (*)(InterpreterFrame* frame);

class Compiler {
 public:
  virtual ~Compiler() = default;

  // The function's countdown ran out on entry. This call goes on in the interpreter; the entry may change for the next.
  virtual void function_is_warm(Function* function) = 0;

  // The countdown of the JumpLoop at frame->pc ran out. Null to go on in the interpreter.
  virtual LoopEntry loop_is_warm(InterpreterFrame* frame) = 0;

  // The calls, innermost first, that the optimized frame with this return address stands for. Empty for any other code.
  virtual std::vector<FrameSummary> frames_at(const void* return_address) const = 0;

  // The test hooks of --allow-natives-syntax.
  virtual void optimize_on_next_call(Function* function) = 0;
  virtual void optimize_running_loop(FunctionInfo* function) = 0;
  virtual void deoptimize(Function* function) = 0;
  virtual void never_optimize(Function* function) = 0;
  // Of the innermost JavaScript frame.
  virtual Tier current_tier() const = 0;
};

}  // namespace shoal
