// The collector's threads. They do background work in short steps, and drop it to help with a pause. None starts until
// there is work for it. The program's own thread has number 0, and the workers have 1 and up.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "base/processors.h"

namespace shoal::gc {

// For a thread that waits for another. It spins at first, since giving the processor away may cost milliseconds; then
// it yields, in case the two share one.
class Patience {
 public:
  bool has_run_out() const { return waits_ >= kSpins; }
  void wait() {
    if (has_run_out()) return std::this_thread::yield();
    ++waits_;
    for (int i = 0; i < 16; ++i) __builtin_ia32_pause();
  }

 private:
  static constexpr int kSpins = 500;

  int waits_ = 0;
};

class Workers {
 public:
  using Job = std::function<void(uint32_t thread)>;

  explicit Workers(uint32_t count) : count_(count) {}
  Workers(const Workers&) = delete;
  ~Workers() { stop(); }

  uint32_t count() const { return count_; }
  void stop();

  // After each `wake`, the workers call `step` until it finds nothing to do and returns false.
  void set_background(std::function<bool(uint32_t thread)> step) { step_ = std::move(step); }
  void wake();

  // Each worker that comes free before `close` runs the job once. The program's thread must be able to do it all alone,
  // for it waits only for those that have begun. Returns how many did.
  void open(Job job);
  uint32_t close();
  void run_together(const Job& job);

  // For the program's thread, which has nothing to do until a worker is done. If that takes long, an only worker has
  // probably lost its processor, and gets this one.
  void wait(Patience& patience);

 private:
  void call_workers(bool all);
  void run(uint32_t thread);

  const uint32_t count_;
  std::function<bool(uint32_t)> step_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<std::thread> threads_;
  ProcessorKeeper keeper_;
  Job job_;
  // These count up, so that each worker can tell whether it has seen the latest.
  uint64_t wakes_ = 0;
  uint64_t jobs_ = 0;
  bool is_open_ = false;
  bool is_stopping_ = false;
  uint32_t joined_ = 0;
  std::atomic<uint32_t> running_ = 0;
};

}  // namespace shoal::gc
