// The few pieces of machine code that C++ cannot express. Each is null if the code space is full.
#pragma once

#include "jit/code_space.h"

namespace shoal::jit {

struct InvalidatedReturn;

// The registers at an exit.
struct SavedRegisters {
  static constexpr int kStackPointer = 7;
  static constexpr int kFramePointer = 6;

  // By the numbers that DWARF gives them.
  uint64_t& at(uint16_t dwarf) {
    return dwarf < 16 ? general[dwarf] : vector[dwarf < 67 ? dwarf - 17 : dwarf - 67 + 16];
  }

  uint64_t general[16];
  uint64_t vector[32];  // The low 64 bits.
  const void* return_address;
  uint64_t padding;
};

// Saves all registers, calls the handler, and returns with the general ones as the handler left them.
using ExitHandler = void (*)(void* context, SavedRegisters& registers);
std::unique_ptr<CodeBlock> make_exit_stub(CodeSpace& space, ExitHandler handler, void* context);

// See InvalidatedReturn.
std::unique_ptr<CodeBlock> make_invalidation_stub(CodeSpace& space, InvalidatedReturn* state,
                                                  const void* return_address);

}  // namespace shoal::jit
