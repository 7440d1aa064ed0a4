// Where the threads that trace a graph exchange work. Each works on a stack of its own, and comes here only when that
// is empty or another thread wants some of it.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

namespace shoal::gc {

using Worklist = std::vector<uintptr_t>;

class WorkPool {
 public:
  // A thread is busy while it may have work that is not in the pool. It must put that here before it rests.
  void become_busy() { ++busy_; }
  void rest() { --busy_; }

  // Moves some entries to an empty stack, and makes the thread busy. False if there are none.
  bool take(Worklist& stack) {
    constexpr size_t kMostEntries = 256;
    if (is_empty()) return false;
    const std::scoped_lock lock(mutex_);
    if (entries_.empty()) return false;
    become_busy();
    const size_t kept = entries_.size() - std::min((entries_.size() + 1) / 2, kMostEntries);
    stack.assign(entries_.begin() + kept, entries_.end());
    entries_.resize(size_ = kept);
    return true;
  }

  // Moves the oldest entries here. They tend to stand for the most work.
  void put(Worklist& stack, size_t count) {
    if (count == 0) return;
    const std::scoped_lock lock(mutex_);
    entries_.insert(entries_.end(), stack.begin(), stack.begin() + count);
    size_ = entries_.size();
    stack.erase(stack.begin(), stack.begin() + count);
  }

  bool is_empty() const { return size_ == 0; }
  bool is_finished() {
    if (busy_ > 0) return false;
    const std::scoped_lock lock(mutex_);
    return busy_ == 0 && entries_.empty();
  }

 private:
  std::mutex mutex_;
  Worklist entries_;
  std::atomic<size_t> size_ = 0;
  std::atomic<uint32_t> busy_ = 0;
};

}  // namespace shoal::gc
