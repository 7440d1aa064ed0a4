// Telling the world about new machine code.
#pragma once

#include <chrono>

#include "base/event_log.h"

namespace shoal {
class Runtime;
}

namespace shoal::jit {

// Reports the event, and serves --print-code and --perf. Finding its line takes time, so it is described only for
// those.
void announce_code(Runtime& rt, const std::function<event::Compiled()>& describe, const uint8_t* entry);

class Stopwatch {
 public:
  double milliseconds() const {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace shoal::jit
