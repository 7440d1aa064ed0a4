#include <unistd.h>

#include <chrono>

#include "runtime/array.h"
#include "runtime/bigint.h"
#include "tools/shell/files.h"
#include "tools/shell/globals.h"
#include "tools/shell/shell.h"

namespace shoal::shell {
namespace {

constexpr int64_t kNanosecondsPerSecond = 1'000'000'000;

int64_t nanoseconds() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

Result<Value> hrtime(Runtime& rt, const CallInfo& call) {
  int64_t time = nanoseconds();
  if (!call[0].is_undefined()) {
    time -= static_cast<int64_t>(TRY(to_uint32(rt, TRY(get(rt, call[0], PropertyKey::from_index(0)))))) *
            kNanosecondsPerSecond;
    time -= TRY(to_uint32(rt, TRY(get(rt, call[0], PropertyKey::from_index(1)))));
  }
  const Value parts[] = {Value::number(time / kNanosecondsPerSecond), Value::number(time % kNanosecondsPerSecond)};
  return make_array(rt, parts);
}

Result<Value> hrtime_bigint(Runtime& rt, const CallInfo& /*call*/) { return BigInt::from_int64(rt, nanoseconds()); }

Result<Value> exit(Runtime& rt, const CallInfo& call) {
  Shell& shell = Shell::of(rt);
  shell.exit(call[0].is_undefined() ? shell.exit_code : TRY(to_int32(rt, call[0])));
}

Result<Value> get_exit_code(Runtime& rt, const CallInfo& /*call*/) {
  const int code = Shell::of(rt).exit_code;
  return code ? Value::int32(code) : Value::undefined();
}

Result<Value> set_exit_code(Runtime& rt, const CallInfo& call) {
  Shell::of(rt).exit_code = TRY(to_int32(rt, call[0]));
  return Value::undefined();
}

// The first read replaces the accessor by the object.
Result<Value> get_environment(Runtime& rt, const CallInfo& call) {
  Object* environment = make_object(rt);
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view text = *entry;
    const size_t equals = text.find('=');
    if (equals != std::string_view::npos)
      put(rt, environment, text.substr(0, equals), text_value(rt, text.substr(equals + 1)));
  }
  if (call.receiver.is_object()) put(rt, call.receiver.as<Object>(), "env", environment);
  return environment;
}

Result<Value> set_environment(Runtime& rt, const CallInfo& call) {
  if (call.receiver.is_object()) put(rt, call.receiver.as<Object>(), "env", call[0]);
  return Value::undefined();
}

Result<Value> cwd(Runtime& rt, const CallInfo& /*call*/) { return text_value(rt, current_directory()); }

Result<Value> uptime(Runtime& rt, const CallInfo& /*call*/) {
  return Value::from_double(Shell::of(rt).milliseconds_running() / 1000);
}

Result<Value> memory_usage(Runtime& rt, const CallInfo& /*call*/) {
  const gc::HeapSizes sizes = rt.heap.sizes();
  const std::string statistics = read_file("/proc/self/statm").value_or("0 0");
  Object* usage = make_object(rt);
  put(rt, usage, "rss", Value::number(std::atoll(statistics.c_str() + statistics.find(' ')) * sysconf(_SC_PAGESIZE)));
  put(rt, usage, "heapTotal", Value::number(sizes.committed_bytes));
  put(rt, usage, "heapUsed", Value::number(sizes.cell_bytes()));
  put(rt, usage, "external", Value::number(sizes.external_bytes));
  return usage;
}

Result<Value> next_tick(Runtime& rt, const CallInfo& call) {
  Shell::of(rt).timers.add_tick(TRY(bind_callback(rt, call[0], call.arguments(1))));
  return Value::undefined();
}

template <Stream kStream>
Result<Value> write(Runtime& rt, const CallInfo& call) {
  const std::optional<std::string_view> bytes = bytes_of(call[0]);
  Shell::of(rt).write(kStream, bytes ? *bytes : TRY(text_argument(rt, call[0], "chunk")));
  if (call.count > 1 && call[call.count - 1].is_callable()) Shell::of(rt).timers.add_tick(call[call.count - 1]);
  return Value::boolean(true);
}

template <int kDescriptor>
Result<Value> is_terminal(Runtime& /*rt*/, const CallInfo& /*call*/) {
  return isatty(kDescriptor) ? Value::boolean(true) : Value::undefined();
}

constexpr Row kInput[] = {Row::constant("fd", STDIN_FILENO), Row::accessor("isTTY", is_terminal<STDIN_FILENO>)};
constexpr Row kOutput[] = {function_row("write", write<Stream::Output>), Row::constant("fd", STDOUT_FILENO),
                           Row::accessor("isTTY", is_terminal<STDOUT_FILENO>)};
constexpr Row kError[] = {function_row("write", write<Stream::Error>), Row::constant("fd", STDERR_FILENO),
                          Row::accessor("isTTY", is_terminal<STDERR_FILENO>)};

constexpr Row kProcess[] = {
    function_row("exit", exit),
    function_row("cwd", cwd, 0),
    function_row("uptime", uptime, 0),
    function_row("memoryUsage", memory_usage, 0),
    function_row("nextTick", next_tick),
    Row::accessor("env", get_environment, set_environment),
    Row::accessor("exitCode", get_exit_code, set_exit_code),
    Row::string("platform", "linux", kDefaultAttributes),
    Row::string("arch", "x64", kDefaultAttributes),
    Row::tag("process"),
};

}  // namespace

void install_process(Runtime& rt, std::span<const std::string> argv) {
  Object* process = make_host_object(rt, kProcess);
  Array* arguments = make_array(rt);
  for (const std::string& argument : argv) push_dense_element(rt, arguments, text_value(rt, argument));
  put(rt, process, "argv", arguments);
  put(rt, process, "execArgv", make_array(rt));

  NativeFunction* timer = make_function(rt, "hrtime", hrtime, 1);
  put(rt, timer, "bigint", make_function(rt, "bigint", hrtime_bigint, 0));
  put(rt, process, "hrtime", timer);

  Object* versions = make_object(rt);
  put(rt, versions, "shoal", text_value(rt, SHOAL_VERSION));
  put(rt, process, "versions", versions);

  put(rt, process, "stdin", make_host_object(rt, kInput));
  put(rt, process, "stdout", make_host_object(rt, kOutput));
  put(rt, process, "stderr", make_host_object(rt, kError));
  put_global(rt, "process", process);
}

}  // namespace shoal::shell
