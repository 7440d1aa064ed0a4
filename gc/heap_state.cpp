#include "gc/heap_state.h"

#include <sched.h>

#include <algorithm>

namespace shoal::gc {
namespace {

// Leaves room for fragmentation, and for the copies that a scavenge makes.
size_t capacity_for(const HeapOptions& options) { return 3 * options.max_old_space_bytes + (size_t{64} << 20); }

uint32_t default_worker_count() {
  constexpr int kMost = 3;
  cpu_set_t processors;
  if (sched_getaffinity(0, sizeof processors, &processors) != 0) return kMost;
  return std::min(CPU_COUNT(&processors) - 1, kMost);
}

}  // namespace

HeapState::HeapState(const HeapOptions& heap_options, RootLink* const& first_rooted)
    : options(heap_options),
      workers(options.switches.threads.value_or(default_worker_count())),
      pool(capacity_for(options), options.stress_interval != 0 || options.verify),
      rooted(first_rooted) {}

}  // namespace shoal::gc
