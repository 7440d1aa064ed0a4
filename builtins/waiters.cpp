#include "builtins/waiters.h"

#include <atomic>
#include <condition_variable>

#include "builtins/builtins.h"
#include "builtins/library_state.h"
#include "builtins/support.h"
#include "runtime/wait_list.h"

namespace shoal {
namespace {

using Deadline = std::optional<std::chrono::steady_clock::time_point>;

// Wakes a sleeping thread, or keeps it from falling asleep next.
class Alarm {
 public:
  void ring() {
    const std::scoped_lock lock(mutex_);
    has_rung_ = true;
    changed_.notify_one();
  }

  void sleep_until(Deadline deadline) {
    std::unique_lock lock(mutex_);
    const auto take_ring = [&] { return std::exchange(has_rung_, false); };
    deadline ? void(changed_.wait_until(lock, *deadline, take_ring)) : changed_.wait(lock, take_ring);
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool has_rung_ = false;
};

}  // namespace

struct Waiter {
  const uint8_t* address;
  std::shared_ptr<Alarm> alarm;
  bool is_notified = false;  // Guarded by its list's mutex.
};

namespace {

// A waiter's place in a list, which it leaves when this is destroyed.
class Ticket {
 public:
  Ticket(const Wait& wait, std::shared_ptr<Alarm> alarm)
      : deadline(wait.deadline),
        list_(wait_list_of(wait.array->buffer)),
        waiter_(std::make_shared<Waiter>(wait.address, std::move(alarm))) {}
  ~Ticket() {
    const std::scoped_lock lock(list_->mutex);
    list_->waiters.remove(waiter_);
  }

  // Each returns the outcome of the wait, or null while it goes on.
  const char* enter(const Wait& wait) {
    const std::scoped_lock lock(list_->mutex);
    const bool is_equal =
        wait.array->type == ElementType::Int32
            ? std::atomic_ref(*reinterpret_cast<int32_t*>(wait.address)) == static_cast<int32_t>(wait.expected)
            : std::atomic_ref(*reinterpret_cast<int64_t*>(wait.address)) == wait.expected;
    if (!is_equal || wait.is_immediate) return is_equal ? "timed-out" : "not-equal";
    list_->waiters.push_back(waiter_);
    return nullptr;
  }

  const char* poll() {
    const std::scoped_lock lock(list_->mutex);
    if (waiter_->is_notified) return "ok";
    if (!deadline || std::chrono::steady_clock::now() < *deadline) return nullptr;
    list_->waiters.remove(waiter_);
    return "timed-out";
  }

  const Deadline deadline;

 private:
  std::shared_ptr<WaitList> list_;
  std::shared_ptr<Waiter> waiter_;
};

}  // namespace

// One engine's calls of waitAsync.
struct Waiters {
  struct Pending {
    std::unique_ptr<Ticket> ticket;
    gc::Rooted<Promise*> promise;
  };

  std::shared_ptr<Alarm> alarm = std::make_shared<Alarm>();
  std::list<Pending> pending;
};

Value wait_now(Runtime& rt, const Wait& wait) {
  const auto alarm = std::make_shared<Alarm>();
  Ticket ticket(wait, alarm);
  const char* outcome = ticket.enter(wait);
  for (; !outcome; outcome = ticket.poll()) alarm->sleep_until(wait.deadline);
  return ascii_string(rt, outcome);
}

Value wait_later(Runtime& rt, const Wait& wait) {
  std::shared_ptr<Waiters>& waiters = library_state(rt).waiters;
  if (!waiters) waiters = std::make_shared<Waiters>();
  auto ticket = std::make_unique<Ticket>(wait, waiters->alarm);
  if (const char* outcome = ticket->enter(wait)) return ascii_string(rt, outcome);
  Promise* promise = Promise::make(rt);
  waiters->pending.push_back({std::move(ticket), gc::Rooted(rt.heap, promise)});
  return promise;
}

int64_t notify_waiters(ArrayBuffer* buffer, const uint8_t* address, int64_t most) {
  const std::shared_ptr<WaitList> list = wait_list_of(buffer);
  const std::scoped_lock lock(list->mutex);
  int64_t count = 0;
  list->waiters.remove_if([&](const std::shared_ptr<Waiter>& waiter) {
    if (waiter->address != address || count >= most) return false;
    ++count;
    waiter->is_notified = true;
    waiter->alarm->ring();
    return true;
  });
  return count;
}

bool resolve_finished_waits(Runtime& rt) {
  const std::shared_ptr<Waiters>& waiters = library_state(rt).waiters;
  return waiters && waiters->pending.remove_if([&](const Waiters::Pending& each) {
    const char* outcome = each.ticket->poll();
    if (!outcome) return false;
    String* text = ascii_string(rt, outcome);
    each.promise->resolve(rt, text);
    return true;
  }) > 0;
}

bool await_atomics(Runtime& rt, Deadline deadline) {
  const std::shared_ptr<Waiters>& waiters = library_state(rt).waiters;
  if (!waiters || waiters->pending.empty()) return false;
  for (const Waiters::Pending& each : waiters->pending)
    if (each.ticket->deadline && (!deadline || each.ticket->deadline < deadline)) deadline = each.ticket->deadline;
  waiters->alarm->sleep_until(deadline);
  return true;
}

}  // namespace shoal
