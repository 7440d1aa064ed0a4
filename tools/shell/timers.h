// The callbacks that wait for a later turn of the event loop.
#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <optional>

#include "gc/rooted.h"
#include "runtime/value.h"

namespace shoal::shell {

// A function that calls `callback` with the arguments. Throws if that is not a function.
Result<Value> bind_callback(Runtime& rt, Value callback, std::span<const Value> arguments);

class Timers {
 public:
  using Clock = std::chrono::steady_clock;

  explicit Timers(gc::Heap& heap) : heap_(heap) {}

  int32_t add(Value callback, Clock::duration delay, bool repeats);
  void cancel(int32_t id);
  std::optional<Clock::time_point> next_deadline() const;
  // The callback of the timer with that deadline.
  Value take_next();

  // A tick runs before the jobs of promises do.
  void add_tick(Value callback) { ticks_.emplace_back(heap_, callback); }
  bool has_ticks() const { return !ticks_.empty(); }
  Value take_tick();

 private:
  using Queue = std::multimap<Clock::time_point, int32_t>;

  struct Timer {
    gc::Rooted<Value> callback;
    std::optional<Clock::duration> interval;
    Queue::iterator position;
  };

  gc::Heap& heap_;
  std::map<int32_t, Timer> timers_;
  Queue queue_;
  std::deque<gc::Rooted<Value>> ticks_;
  int32_t last_id_ = 0;
};

}  // namespace shoal::shell
