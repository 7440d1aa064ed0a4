#include "jit/worker.h"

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

void Worker::start(std::function<void()> task) {
  {
    const std::scoped_lock lock(mutex_);
    task_ = std::move(task);
    is_busy_ = true;
  }
  if (!thread_.joinable()) thread_ = std::thread(&Worker::run, this);
  wake_.notify_one();
}

void Worker::run() {
  for (;;) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [this] { return task_ || is_stopping_; });
    if (is_stopping_) return;
    const std::function<void()> task = std::exchange(task_, nullptr);
    lock.unlock();
    task();
    is_busy_.store(false, std::memory_order_release);
    is_busy_.notify_all();
  }
}

}  // namespace shoal::jit
