// A background thread that does one task at a time. It starts with the first.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace shoal::jit {

class Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  // Waits for the task under way.
  ~Worker();

  // Once this is true, all that the last task wrote can be read.
  bool is_idle() const { return !is_busy_.load(std::memory_order_acquire); }
  // The worker must be idle.
  void start(std::function<void()> task);
  void wait() const { is_busy_.wait(true, std::memory_order_acquire); }

 private:
  void run();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::function<void()> task_;
  bool is_stopping_ = false;
  std::atomic<bool> is_busy_ = false;
  std::thread thread_;
};

}  // namespace shoal::jit
