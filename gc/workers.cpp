#include "gc/workers.h"

#include <pthread.h>
#include <sched.h>

#include <utility>

namespace shoal::gc {

void Workers::call_workers(bool all) {
  while (threads_.size() < count_) threads_.emplace_back(&Workers::run, this, threads_.size() + 1);
  keeper_.keep_away(threads_);
  all ? changed_.notify_all() : changed_.notify_one();
}

void Workers::stop() {
  {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

void Workers::wake() {
  {
    const std::scoped_lock lock(mutex_);
    ++wakes_;
  }
  call_workers(false);
}

void Workers::open(Job job) {
  {
    const std::scoped_lock lock(mutex_);
    job_ = std::move(job);
    ++jobs_;
    is_open_ = true;
  }
  call_workers(true);
}

uint32_t Workers::close() {
  std::unique_lock lock(mutex_);
  is_open_ = false;
  const uint32_t joined = std::exchange(joined_, 0);
  lock.unlock();
  for (Patience patience; running_ > 0;) wait(patience);
  keeper_.keep_away(threads_);
  return joined;
}

void Workers::run_together(const Job& job) {
  open(job);
  job(0);
  close();
}

void Workers::wait(Patience& patience) {
  if (patience.has_run_out() && threads_.size() == 1) keeper_.lend_to(threads_[0]);
  patience.wait();
}

void Workers::run(uint32_t thread) {
  pthread_setname_np(pthread_self(), "collector");
  // Waking a thread of this class never takes the processor from the program.
  const sched_param priority{};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &priority);

  uint64_t last_wake = 0;
  uint64_t last_job = 0;
  std::unique_lock lock(mutex_);
  while (!is_stopping_) {
    if (is_open_ && std::exchange(last_job, jobs_) != jobs_) {
      ++joined_;
      ++running_;
      lock.unlock();
      job_(thread);
      --running_;
      lock.lock();
    } else if (std::exchange(last_wake, wakes_) != wakes_) {
      lock.unlock();
      const bool found_work = step_(thread);
      lock.lock();
      if (!found_work) continue;
      // There may be more, and enough for another worker too.
      ++wakes_;
      changed_.notify_one();
    } else {
      changed_.wait(lock);
    }
  }
}

}  // namespace shoal::gc
