// The optimizing compiler, as the runtime sees it.
#pragma once

#include <memory>

#include "runtime/compiler.h"

namespace shoal::jit {

// It reads the runtime's options. Destroy it before the runtime, and run no JavaScript in between.
std::unique_ptr<Compiler> make_compiler(Runtime& rt);

}  // namespace shoal::jit
