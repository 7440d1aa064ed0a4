// The globals that scripts written for d8 expect.

#include "tools/shell/files.h"
#include "tools/shell/globals.h"
#include "tools/shell/shell.h"

namespace shoal::shell {
namespace {

Result<Value> print_to(Runtime& rt, const CallInfo& call, Stream stream) {
  std::string line;
  for (uint32_t index = 0; index < call.count; ++index) {
    const Value value = call[index];
    line.append(index ? " " : "").append(value.is_symbol() ? describe(rt, value) : TRY(to_text(rt, value)));
  }
  Shell::of(rt).write(stream, line + '\n');
  return Value::undefined();
}

Result<Value> print(Runtime& rt, const CallInfo& call) { return print_to(rt, call, Stream::Output); }
Result<Value> print_error(Runtime& rt, const CallInfo& call) { return print_to(rt, call, Stream::Error); }

Result<Value> read(Runtime& rt, const CallInfo& call) {
  const std::string path = TRY(text_argument(rt, call[0], "path"));
  const auto bytes = read_file(path);
  if (!bytes) return throw_system_error(rt, bytes.error(), "open", path);
  if (call[1].is_string() && TRY(to_text(rt, call[1])) == "binary")
    return get(rt, TRY(make_bytes(rt, *bytes)), key(rt, "buffer"));
  return text_value(rt, *bytes);
}

Result<Value> load(Runtime& rt, const CallInfo& call) {
  Value result = Value::undefined();
  for (const Value argument : call.arguments()) {
    const std::string path = TRY(text_argument(rt, argument, "path"));
    const auto bytes = read_file(path);
    if (!bytes) return throw_system_error(rt, bytes.error(), "open", path);
    result = TRY(Shell::of(rt).run_script(decode_source(path, *bytes)));
  }
  return result;
}

Result<Value> readline(Runtime& rt, const CallInfo& /*call*/) {
  const std::optional<std::string> line = read_line();
  return line ? text_value(rt, *line) : Value::undefined();
}

Result<Value> quit(Runtime& rt, const CallInfo& call) { Shell::of(rt).exit(TRY(to_int32(rt, call[0]))); }

Result<Value> now(Runtime& rt, const CallInfo& /*call*/) {
  return Value::from_double(Shell::of(rt).milliseconds_running());
}

Result<Value> collect(Runtime& rt, const CallInfo& call) {
  const Value type = TRY(option(rt, call[0], "type"));
  const bool is_minor = type.is_string() && TRY(to_text(rt, type)) == "minor";
  rt.heap.collect(is_minor ? gc::CollectionKind::Scavenge : gc::CollectionKind::Major);
  return Value::undefined();
}

constexpr Row kFunctions[] = {
    function_row("print", print), function_row("printErr", print_error), function_row("read", read),
    function_row("load", load),   function_row("readline", readline, 0), function_row("quit", quit),
};
constexpr Row kPerformance[] = {function_row("now", now, 0)};

}  // namespace

void install_basic_functions(Runtime& rt) {
  put_global_functions(rt, kFunctions);
  put_global(rt, "performance", make_host_object(rt, kPerformance));
  put_global(rt, "global", rt.realm().global_object());
}

void install_gc(Runtime& rt) { put_global(rt, "gc", make_function(rt, "gc", collect, 0)); }

}  // namespace shoal::shell
