#pragma once

#include "jit/backend.h"

namespace shoal::jit {

// Reads the size, the exit sites and the call returns of the one function in an object file.
MachineCode describe_object(std::string_view object_file);

}  // namespace shoal::jit
