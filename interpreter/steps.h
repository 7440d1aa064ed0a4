// The interpreter in pieces, for code that runs on its frames and has only fast paths of its own.
#pragma once

#include "runtime/feedback.h"
#include "runtime/frame.h"

namespace shoal::interpreter {

// Executes the one instruction at pc, and records its feedback, but does not jump. Returns the accumulator, or
// Value::thrown().
using Step = Value(const uint8_t* pc, Value* registers, uint64_t* feedback, Runtime& rt, Value acc);

#define OP(Name, ...) Step step_##Name;
#include "bytecode/opcodes.def"
#undef OP

// By opcode.
inline constexpr Step* kSteps[] = {
#define OP(Name, ...) step_##Name,
#include "bytecode/opcodes.def"  // NOLINT(readability-duplicate-include)
#undef OP
};

// For a frame that has just been linked, if its function keeps its arguments or its countdown has run out.
void finish_entering(InterpreterFrame& frame, std::span<const Value> arguments);

// For a JumpLoop whose countdown has run out. If other code finishes the call, unlinks the frame and returns the
// result. Otherwise returns the hole.
Value offer_loop(InterpreterFrame& frame, const uint8_t* pc);

// What JumpIfToBoolean and Switch make of any value. A value that matches no label gives the hole.
bool test_truth(TypeSite& site, Value value);
Value to_case_label(TypeSite& site, Value value);

}  // namespace shoal::interpreter
