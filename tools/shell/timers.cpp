#include "tools/shell/timers.h"

#include "tools/shell/globals.h"
#include "tools/shell/shell.h"

namespace shoal::shell {
namespace {

template <bool kRepeats>
Result<Value> set_timer(Runtime& rt, const CallInfo& call) {
  const Value callback = TRY(bind_callback(rt, call[0], call.arguments(2)));
  const double requested = TRY(to_number(rt, call[1]));
  const std::chrono::milliseconds delay(requested >= 1 && requested <= INT32_MAX ? static_cast<int32_t>(requested) : 1);
  return Value::int32(Shell::of(rt).timers.add(callback, delay, kRepeats));
}

Result<Value> set_immediate(Runtime& rt, const CallInfo& call) {
  return Value::int32(Shell::of(rt).timers.add(TRY(bind_callback(rt, call[0], call.arguments(1))), {}, false));
}

Result<Value> clear_timer(Runtime& rt, const CallInfo& call) {
  if (call[0].is_number()) Shell::of(rt).timers.cancel(*to_int32(rt, call[0]));
  return Value::undefined();
}

Result<void> run_microtask(Runtime& rt, Value callback, Value /*unused*/, Value /*unused*/) {
  TRY(call(rt, callback, Value::undefined()));
  return {};
}

Result<Value> queue_microtask(Runtime& rt, const CallInfo& call) {
  rt.enqueue_job(run_microtask, TRY(bind_callback(rt, call[0], {})));
  return Value::undefined();
}

constexpr Row kFunctions[] = {
    function_row("setTimeout", set_timer<false>, 2), function_row("clearTimeout", clear_timer),
    function_row("setInterval", set_timer<true>, 2), function_row("clearInterval", clear_timer),
    function_row("setImmediate", set_immediate),     function_row("clearImmediate", clear_timer),
    function_row("queueMicrotask", queue_microtask),
};

}  // namespace

Result<Value> bind_callback(Runtime& rt, Value callback, std::span<const Value> arguments) {
  if (!callback.is_callable()) {
    return throw_coded_error(rt, ErrorType::TypeError, "ERR_INVALID_ARG_TYPE",
                             "The \"callback\" argument must be a function, not " + describe(rt, callback));
  }
  if (arguments.empty()) return callback;
  return BoundFunction::make(rt, Shape::initial(rt, BoundFunction::kKind, nullptr), callback.as<Callable>(),
                             Value::undefined(), arguments);
}

int32_t Timers::add(Value callback, Clock::duration delay, bool repeats) {
  const int32_t id = ++last_id_;
  timers_.emplace(id, Timer{gc::Rooted(heap_, callback), repeats ? std::optional(delay) : std::nullopt,
                            queue_.emplace(Clock::now() + delay, id)});
  return id;
}

void Timers::cancel(int32_t id) {
  const auto found = timers_.find(id);
  if (found == timers_.end()) return;
  queue_.erase(found->second.position);
  timers_.erase(found);
}

std::optional<Timers::Clock::time_point> Timers::next_deadline() const {
  return queue_.empty() ? std::nullopt : std::optional(queue_.begin()->first);
}

Value Timers::take_next() {
  const int32_t id = queue_.begin()->second;
  Timer& timer = timers_.at(id);
  const Value callback = timer.callback;
  if (timer.interval) {
    queue_.erase(std::exchange(timer.position, queue_.emplace(Clock::now() + *timer.interval, id)));
  } else {
    cancel(id);
  }
  return callback;
}

Value Timers::take_tick() {
  const Value callback = ticks_.front();
  ticks_.pop_front();
  return callback;
}

void install_timers(Runtime& rt) { put_global_functions(rt, kFunctions); }

}  // namespace shoal::shell
