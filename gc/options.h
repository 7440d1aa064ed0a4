// How a heap is set up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace shoal::gc {

// Each part of the collector that can be turned off, to measure what it buys.
struct Switches {
  // Threads beside the program's own. By default, one for each further processor, up to three.
  std::optional<uint32_t> threads;
  bool parallel_scavenge = true;
  // With neither of these two, marking takes one pause.
  bool concurrent_marking = true;
  bool incremental_marking = true;
  bool black_allocation = true;
  bool concurrent_sweeping = true;
  bool compaction = true;
  bool pretenuring = true;
};

struct HeapOptions {
  size_t max_old_space_bytes = size_t{4096} << 20;
  size_t max_semi_space_bytes = size_t{32} << 20;
  // Collect at every Nth allocation and poison freed memory. 0 for never.
  uint32_t stress_interval = 0;
  // Check every reference and barrier before each collection.
  bool verify = false;
  Switches switches;
};

}  // namespace shoal::gc
