// Who is served next by a compiler that takes one job at a time.
//
// A function that is refused asks again for as long as it stays hot, so only the most urgent request has to be kept,
// and a graph is always built from the latest feedback. A request that is not renewed has gone stale, and is dropped.
#pragma once

#include <cstdint>

namespace shoal::jit {

class RequestQueue {
 public:
  // Whether this request is now the first.
  bool ask(const void* function, double urgency) {
    const bool is_first = function == first_ || urgency > urgency_ || ++asked_since_ > kPatience;
    if (is_first) {
      first_ = function;
      urgency_ = urgency;
      asked_since_ = 0;
    }
    return is_first;
  }

  void serve_first() { *this = {}; }

 private:
  // In requests by others.
  static constexpr uint32_t kPatience = 16;

  const void* first_ = nullptr;
  double urgency_ = 0;
  uint32_t asked_since_ = 0;
};

}  // namespace shoal::jit
