// Waiting on shared memory, for Atomics. Engines that share a buffer share the lists of those who wait on it.
#pragma once

#include <chrono>
#include <optional>

#include "runtime/promise.h"
#include "runtime/typed_array.h"

namespace shoal {

struct Wait {
  TypedArray* array;
  uint8_t* address;
  int64_t expected;
  std::optional<std::chrono::steady_clock::time_point> deadline;
  bool is_immediate;  // Its timeout is zero.
};

// These give "ok", "not-equal" or "timed-out"; the second may give a promise of one instead.
Value wait_now(Runtime& rt, const Wait& wait);
Value wait_later(Runtime& rt, const Wait& wait);

// Wakes the oldest waiters at the address, and returns how many.
int64_t notify_waiters(ArrayBuffer* buffer, const uint8_t* address, int64_t most);

// Resolves the promises of this engine's waits that have ended. Returns whether there were any.
bool resolve_finished_waits(Runtime& rt);

}  // namespace shoal
