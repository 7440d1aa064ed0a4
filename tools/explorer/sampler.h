// Copies the outline of the engine's stack once a millisecond, from a signal handler.
//
// The signal may come at any instruction, even while a frame is half made. So the handler follows only pointers that
// lead up the stack, never looks into the heap, and leaves it to the Profiler to make sense of what it found.
#pragma once

#include <atomic>
#include <csignal>
#include <ctime>

#include "tools/explorer/run.h"

namespace shoal {
class Runtime;
}

namespace shoal::explorer {

inline constexpr double kSampleMilliseconds = 1;

struct StackOutline {
  struct Item {
    uintptr_t address;
    // An interpreter frame's place in its bytecode. Otherwise it is an address in machine code.
    bool is_bytecode;
  };

  double time;
  bool is_in_event;
  uint32_t count;
  Item items[384];  // Innermost first.
};

class Sampler {
 public:
  // Samples the calling thread.
  Sampler(const Runtime& rt, const Clock& clock);
  Sampler(const Sampler&) = delete;
  ~Sampler();

  // Visits the samples since the last call. One thread at a time may call it.
  void take(const std::function<void(const StackOutline&)>& visit);

 private:
  static constexpr size_t kCapacity = 1024;

  static void on_signal(int signal, siginfo_t* info, void* context);
  void outline_stack(const mcontext_t& machine, StackOutline& outline) const;

  const Runtime& rt_;
  const Clock& clock_;
  timer_t timer_{};
  std::unique_ptr<StackOutline[]> ring_ = std::make_unique_for_overwrite<StackOutline[]>(kCapacity);
  std::atomic<size_t> written_ = 0;
  std::atomic<size_t> taken_ = 0;
};

}  // namespace shoal::explorer
