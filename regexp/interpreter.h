// Runs a program without compiling it.
#pragma once

#include "regexp/program.h"
#include "regexp/regexp.h"

namespace shoal::regexp {

// Searches from `start` on. OutOfStack means only that `stack` is too small.
template <typename Char>
Outcome interpret(const Program& program, std::span<const Char> subject, uint32_t start, int32_t* registers,
                  std::span<std::byte> stack);

}  // namespace shoal::regexp
