// What bytecode and the runtime agree on about a generator object, which also holds the state of an async function.
#pragma once

#include <cstdint>

namespace shoal::bytecode {

// For LdaInternalSlot and StaInternalSlot. Word 0 is the header, and word 1 the overflow store.
namespace generator_word {
inline constexpr uint16_t kResumePoint = 3;  // Where it is suspended, kNotSuspended, or undefined once completed.
inline constexpr uint16_t kSentValue = 4;
inline constexpr uint16_t kSentMode = 5;  // Undefined to go on with the value, true to throw it, false to return it.
inline constexpr uint16_t kIsMarked = 6;  // Set to true by an async generator's `yield`.
inline constexpr uint16_t kPromise = 7;   // Of an async function.
// SuspendGenerator and ResumeGenerator keep register i of their range in this word plus i.
inline constexpr uint16_t kFirstRegister = 10;
}  // namespace generator_word

inline constexpr int32_t kNotSuspended = -1;

}  // namespace shoal::bytecode
