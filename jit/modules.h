// The parts of the compiler that are loaded only when they are needed.
#pragma once

#include <string>

#include "base/result.h"

namespace shoal::jit {

// Finds libshoal-NAME.so from the running program: in its build folder, or in lib/shoal of its prefix.
tl::expected<void*, std::string> load_from_module(std::string_view name, const char* symbol);

}  // namespace shoal::jit
