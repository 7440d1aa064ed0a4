// Bytecode as text: what --print-bytecode shows.
#pragma once

#include <string>

#include "bytecode/function_code.h"

namespace shoal::bytecode {

// Parameters are a0, a1, ... and the registers after them r0, r1, ...
std::string print_register(const FunctionCode& code, Register reg);

// Such as `LdaNamedProperty a0, "x", [3]`. A number in brackets is where a site's feedback starts.
std::string print_instruction(const FunctionCode& code, Instruction instruction);

// With the source, each line of it is shown before the instructions that come from it.
std::string print_bytecode(const FunctionDescription& function, const FunctionCode& code,
                           std::u16string_view source = {});

}  // namespace shoal::bytecode
