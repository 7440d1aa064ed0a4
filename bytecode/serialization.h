// A function's description as bytes, with its code, its inner functions and all that they need to be compiled later.
#pragma once

#include <string_view>

#include "bytecode/function_code.h"

namespace shoal::bytecode {

// Structs are stored as they are in memory, so only the build that wrote the bytes can read them.
std::string serialize(const FunctionDescription& function);

// Null if the bytes are malformed. Their meaning is not checked, so code may only run from bytes known to be intact.
std::shared_ptr<const FunctionDescription> deserialize(std::string_view bytes);

}  // namespace shoal::bytecode
