#include "gc/heap_state.h"

#include <algorithm>

namespace shoal::gc {
namespace {

// Leaves room for fragmentation, and for the copies that a scavenge makes.
size_t capacity_for(const HeapOptions& options) { return 3 * options.max_old_space_bytes + (size_t{64} << 20); }

constexpr int kMostDefaultWorkers = 3;

}  // namespace

HeapState::HeapState(const HeapOptions& heap_options, RootLink* const& first_rooted)
    : options(heap_options),
      workers(options.switches.threads.value_or(std::min(processor_count() - 1, kMostDefaultWorkers))),
      pool(capacity_for(options), options.stress_interval != 0 || options.verify, workers.count() > 0),
      rooted(first_rooted) {}

}  // namespace shoal::gc
