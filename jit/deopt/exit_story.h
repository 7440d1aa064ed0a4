// Tells the event log what an exit found: the frames that were rebuilt, and the values that broke the guess.
#pragma once

#include "interpreter/interpreter.h"
#include "jit/code.h"

namespace shoal::jit {

void report_frames(Runtime& rt, const ExitRecipe& recipe, std::span<const interpreter::FrameImage> frames);

// A guard's frame state may lie some instructions before its own, whose operands are then in no register yet. So this
// executes those instructions one by one, as the interpreter was about to, and reports the operands on arrival.
// It is empty if nobody listens.
interpreter::Prelude retry_guess(Runtime& rt, const Code& code, const GuardRecord& guard);

}  // namespace shoal::jit
