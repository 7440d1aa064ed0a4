// A shared module of its own, so that only --print-code pays for loading Zydis.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace shoal::jit {

inline constexpr const char* kDisassembleSymbol = "shoal_disassemble";
// Appends a line for each instruction, with its offset.
using Disassemble = void (*)(std::span<const uint8_t> code, std::string& text);

}  // namespace shoal::jit
