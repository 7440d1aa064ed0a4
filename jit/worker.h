// A background thread that does tasks in order. It starts with the first.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "base/processors.h"

namespace shoal::jit {

class Worker {
 public:
  // A worker with a higher niceness gives way to the others when there are not enough processors.
  explicit Worker(int niceness) : niceness_(niceness) {}
  Worker(const Worker&) = delete;
  // Waits for the task under way, and drops the rest.
  ~Worker();

  void add(std::function<void()> task);

 private:
  void run();

  const int niceness_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> tasks_;
  bool is_stopping_ = false;
  std::thread thread_;
  ProcessorKeeper keeper_;
};

}  // namespace shoal::jit
