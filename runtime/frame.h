// The JavaScript call stack. Interpreted and native calls link a Frame into Runtime::top_frame. Optimized code links
// nothing: the compiler finds its frames along the frame pointers, and the two lists merge by address.
#pragma once

#include <functional>

#include "bytecode/opcodes.h"
#include "runtime/function.h"

namespace shoal {

struct Frame {
  Frame* caller;
  // The instruction being executed, saved before anything that can throw or call. Null in a native frame.
  const uint8_t* pc;
};

struct NativeFrame : Frame {
  CallInfo call;
};

// The registers follow it on the native stack.
struct InterpreterFrame : Frame {
  Value* registers() { return reinterpret_cast<Value*>(this + 1); }
  Value& operator[](bytecode::Register reg) { return registers()[index_of(reg)]; }
  Function* function() { return (*this)[bytecode::Register::Callee].as<Function>(); }
  Context* context() { return (*this)[bytecode::Register::Context].as<Context>(); }
};

// One call, the same whichever tier runs it and whether or not it was inlined. So it has no closure, receiver or
// new.target.
struct FrameSummary {
  FunctionInfo* function;  // Null for a native function.
  NativeFunction* native;
  bytecode::Offset offset;
};

// Innermost first, until `visit` returns false.
void walk_stack(Runtime& rt, const std::function<bool(const FrameSummary&)>& visit);

}  // namespace shoal
