// A shared module of its own, so that only those who look at machine code pay for loading Zydis.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace shoal::jit {

struct MachineInstruction {
  uint32_t offset;
  std::string text;
};

inline constexpr const char* kDisassembleSymbol = "shoal_disassemble";
using Disassemble = void (*)(std::span<const uint8_t> code, std::vector<MachineInstruction>& instructions);

}  // namespace shoal::jit
