// Records a run, and writes the files that show it: --explore, --trace-events, --cpu-prof and --dump-dot.
//
// All the work is done by a thread of its own, from plain data. So the files are also written when a signal ends a
// program that never returns to the engine, and packing listings takes no time from the program.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/result.h"

namespace shoal {
class Runtime;
}

namespace shoal::explorer {

struct Outputs {
  bool any() const { return page || trace_events || cpu_profile || dot_folder; }

  std::optional<std::string> page;
  std::optional<std::string> trace_events;
  std::optional<std::string> cpu_profile;
  std::optional<std::string> dot_folder;
  // Those of the command, for the page's heading.
  std::vector<std::string> arguments;
};

// Must come before the process has a second thread, so that only the session's gets them.
void hold_signals();

class Session {
 public:
  // On the engine's thread, before any script is loaded. The error is a message about a file that cannot be written.
  static tl::expected<std::unique_ptr<Session>, std::string> start(Runtime& rt, const Outputs& outputs);
  virtual ~Session() = default;

  // On the engine's thread. Returns false if a file could not be written, which has been said on standard error.
  virtual bool finish(int exit_status) = 0;
};

}  // namespace shoal::explorer
