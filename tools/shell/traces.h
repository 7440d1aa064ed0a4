// The --trace-* options and --stats: views of the event log.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "base/tier.h"

namespace shoal {
class EventLog;
}

namespace shoal::shell {

struct TraceOptions {
  bool optimization = false;
  bool deoptimization = false;
  bool osr = false;
  bool inline_caches = false;
  bool shapes = false;
  bool collections = false;
  bool remarks = false;
};

// Writes a line to standard error for each event of the chosen kinds.
void start_traces(EventLog& log, const TraceOptions& options);

class Statistics {
 public:
  // It must outlive the log's last event.
  void listen_to(EventLog& log);

  std::string to_text() const;
  std::string to_json() const;

 private:
  struct TierTotals {
    uint64_t compiles = 0;
    double milliseconds = 0;
    uint64_t code_bytes = 0;
  };

  std::array<TierTotals, std::size(kTierNames)> tiers_;
  uint64_t osr_entries_ = 0;
  uint64_t deopts_ = 0;
  uint64_t invalidations_ = 0;
  uint64_t evictions_ = 0;
  uint64_t scavenges_ = 0;
  uint64_t major_collections_ = 0;
  double pause_ms_ = 0;
  double max_pause_ms_ = 0;
  double background_marking_ms_ = 0;
  size_t compacted_bytes_ = 0;
  // Of each space, as seen by the collections.
  std::vector<std::pair<std::string_view, size_t>> peak_bytes_;
};

}  // namespace shoal::shell
