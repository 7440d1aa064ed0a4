// The standard library, as the engine sees it.
#pragma once

#include <chrono>
#include <optional>

#include "runtime/value.h"

namespace shoal {

// Registers the library's tables and cell layouts, and sets Runtime::library. Call it before making a realm.
void install_builtins(Runtime& rt);

// For the event loop, each time that the job queue has run dry. Releases what WeakRefs kept for the turn, and queues
// the jobs that have come due: cleanup for a FinalizationRegistry, the end of an Atomics.waitAsync. Returns whether
// there were any.
bool finish_turn(Runtime& rt);

// Sleeps until an Atomics.waitAsync ends or the deadline comes. Returns false at once if none is pending.
bool await_atomics(Runtime& rt, std::optional<std::chrono::steady_clock::time_point> deadline);

}  // namespace shoal
