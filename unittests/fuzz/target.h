// What each fuzz target defines, and libFuzzer calls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace shoal {

// Fails a check, or trips a sanitizer, if Shoal mishandles the input.
void fuzz(std::string_view input);

// For code that recurses until the native stack reaches a limit.
inline uintptr_t fuzz_stack_limit() { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - (2 << 20); }

}  // namespace shoal
