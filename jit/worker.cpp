#include "jit/worker.h"

#include <sys/resource.h>

#include <utility>

namespace shoal::jit {

Worker::~Worker() {
  if (!thread_.joinable()) return;
  {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Worker::add(std::function<void()> task) {
  {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  if (!thread_.joinable()) thread_ = std::thread(&Worker::run, this);
  keeper_.keep_away({&thread_, 1});
  wake_.notify_one();
}

void Worker::run() {
  // On Linux this sets the calling thread's priority alone.
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + niceness_);
  for (;;) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [this] { return !tasks_.empty() || is_stopping_; });
    if (is_stopping_) return;
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
  }
}

}  // namespace shoal::jit
