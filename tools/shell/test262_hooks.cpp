// $262, which test262's INTERPRETING.md defines. Each agent is a thread with a shell of its own.
#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "runtime/bigint.h"
#include "runtime/scripts.h"
#include "runtime/typed_array.h"
#include "tools/shell/globals.h"
#include "tools/shell/shell.h"

namespace shoal::shell {

class Agents {
 public:
  std::mutex mutex;
  std::condition_variable changed;
  size_t started = 0;
  // The broadcast under way, and the agents that have taken it.
  std::shared_ptr<DataBlock> block;
  int32_t number = 0;
  std::vector<const Shell*> receivers;
  std::deque<std::string> reports;
};

namespace {

Agents& agents_of(Runtime& rt) {
  std::shared_ptr<Agents>& agents = Shell::of(rt).agents;
  if (!agents) agents = std::make_shared<Agents>();
  return *agents;
}

Result<Value> start(Runtime& rt, const CallInfo& call) {
  Source source{"[agent]", TRY(to_string(rt, call[0]))->view(rt).to_utf16()};
  Agents& agents = agents_of(rt);
  const std::scoped_lock lock(agents.mutex);
  const Shell& parent = Shell::of(rt);
  const int error = start_engine_thread(rt.options, [options = parent.shell_options, shared = parent.agents, source] {
    Shell shell(options);
    shell.agents = shared;
    const StackScope scope(shell);
    if (!shell.run_script(source) || !shell.run_event_loop()) shell.report_exception();
  });
  if (error) return throw_system_error(rt, error, "pthread_create");
  ++agents.started;
  return Value::undefined();
}

Result<Value> broadcast(Runtime& rt, const CallInfo& call) {
  const auto* buffer = call[0].try_as<ArrayBuffer>();
  if (!buffer || !buffer->is_shared)
    return throw_type_error(rt, "{} is not a SharedArrayBuffer", {describe(rt, call[0])});
  const int32_t number =
      call[1].is_bigint() ? static_cast<int32_t>(call[1].as<BigInt>()->to_uint64()) : TRY(to_int32(rt, call[1]));
  Agents& agents = agents_of(rt);
  std::unique_lock lock(agents.mutex);
  agents.block = buffer->block;
  agents.number = number;
  agents.receivers.clear();
  agents.changed.notify_all();
  agents.changed.wait(lock, [&] { return agents.receivers.size() >= agents.started; });
  agents.block = nullptr;
  return Value::undefined();
}

Result<Value> receive_broadcast(Runtime& rt, const CallInfo& info) {
  Agents& agents = agents_of(rt);
  const Shell* self = &Shell::of(rt);
  std::unique_lock lock(agents.mutex);
  agents.changed.wait(lock, [&] { return agents.block && std::ranges::count(agents.receivers, self) == 0; });
  agents.receivers.push_back(self);
  agents.changed.notify_all();
  const Value arguments[] = {ArrayBuffer::share(rt, rt.intrinsic(Intrinsic::SharedArrayBufferPrototype), agents.block),
                             Value::int32(agents.number)};
  lock.unlock();
  return call(rt, info[0], Value::undefined(), arguments);
}

Result<Value> report(Runtime& rt, const CallInfo& call) {
  std::string text = TRY(to_text(rt, call[0]));
  const std::scoped_lock lock(agents_of(rt).mutex);
  agents_of(rt).reports.push_back(std::move(text));
  return Value::undefined();
}

Result<Value> get_report(Runtime& rt, const CallInfo& /*call*/) {
  Agents& agents = agents_of(rt);
  const std::scoped_lock lock(agents.mutex);
  if (agents.reports.empty()) return Value::null();
  const Value text = text_value(rt, agents.reports.front());
  agents.reports.pop_front();
  return text;
}

// The thread ends by itself once its script and jobs have; until then broadcasts must not wait for it.
Result<Value> leaving(Runtime& rt, const CallInfo& /*call*/) {
  Agents& agents = agents_of(rt);
  const std::scoped_lock lock(agents.mutex);
  if (agents.started > 0) --agents.started;
  std::erase(agents.receivers, &Shell::of(rt));
  agents.changed.notify_all();
  return Value::undefined();
}

Result<Value> sleep(Runtime& rt, const CallInfo& call) {
  std::this_thread::sleep_for(std::chrono::milliseconds(TRY(to_int32(rt, call[0]))));
  return Value::undefined();
}

Result<Value> monotonic_now(Runtime& /*rt*/, const CallInfo& /*call*/) {
  return Value::number(
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count());
}

Result<Value> set_up_realm(Runtime& rt, const CallInfo& /*call*/) {
  Shell::of(rt).install_globals();
  return get(rt, rt.realm().global_object(), key(rt, "$262"));
}

Result<Value> create_realm(Runtime& rt, const CallInfo& /*call*/) {
  // The current realm is that of the running function, so the set-up runs as a function of the new one.
  static constexpr Row kSetUp[] = {function_row("run", set_up_realm, 0)};
  Object* holder = make_object(rt);
  add_lazy_properties(rt, *Realm::make(rt), holder, kSetUp);
  return invoke(rt, holder, key(rt, "run"));
}

Result<Value> detach_array_buffer(Runtime& rt, const CallInfo& call) {
  auto* buffer = call[0].try_as<ArrayBuffer>();
  if (!buffer || buffer->is_shared) return throw_type_error(rt, "{} is not an ArrayBuffer", {describe(rt, call[0])});
  buffer->detach(rt);
  return Value::null();
}

Result<Value> eval_script(Runtime& rt, const CallInfo& call) {
  return run_script(rt, make_dynamic_script(rt, TRY(to_string(rt, call[0]))->view(rt).to_utf16()));
}

Result<Value> collect(Runtime& rt, const CallInfo& /*call*/) {
  rt.heap.collect(gc::CollectionKind::Major);
  return Value::undefined();
}

constexpr Row kAgent[] = {
    function_row("start", start),
    function_row("broadcast", broadcast, 2),
    function_row("getReport", get_report, 0),
    function_row("receiveBroadcast", receive_broadcast),
    function_row("report", report),
    function_row("leaving", leaving, 0),
    function_row("sleep", sleep),
    function_row("monotonicNow", monotonic_now, 0),
};

constexpr Row kHooks[] = {
    function_row("createRealm", create_realm, 0),
    function_row("detachArrayBuffer", detach_array_buffer),
    function_row("evalScript", eval_script),
    function_row("gc", collect, 0),
    Row::link("global", Intrinsic::Global, kDefaultAttributes),
};

}  // namespace

void install_test262(Runtime& rt) {
  Object* hooks = make_host_object(rt, kHooks);
  put(rt, hooks, "agent", make_host_object(rt, kAgent));
  put_global(rt, "$262", hooks);
}

}  // namespace shoal::shell
