#include "tools/shell/shell.h"

#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "base/output_file.h"
#include "builtins/builtins.h"
#include "frontend/syntax_error.h"
#include "runtime/function_info.h"
#include "runtime/promise.h"
#include "runtime/stack_trace.h"
#include "tools/shell/files.h"
#include "tools/shell/globals.h"
#include "tools/shell/inspect.h"

namespace shoal::shell {

Shell::Shell(const ShellOptions& settings) : Engine(settings.engine), shell_options(settings) {
  module_host = &modules;
  install_globals();
}

void Shell::install_globals() {
  install_basic_functions(*this);
  install_console(*this);
  install_process(*this, shell_options.argv);
  install_timers(*this);
  install_text_coding(*this);
  if (shell_options.expose_gc) install_gc(*this);
  if (shell_options.test262) install_test262(*this);
  if (options.allow_natives_syntax) install_natives(*this);
}

Result<void> Shell::finish_task() {
  do {
    while (timers.has_ticks()) TRY(call(*this, timers.take_tick(), Value::undefined()));
    TRY(run_jobs());
  } while (timers.has_ticks() || finish_turn(*this));
  while (const Promise* promise = take_unhandled_rejection(*this)) {
    if (shell_options.test262) continue;
    return throw_value(*this, promise->result);
  }
  return {};
}

Result<void> Shell::run_event_loop(bool waits) {
  for (;;) {
    TRY(finish_task());
    const auto deadline = timers.next_deadline();
    if (deadline && *deadline <= Timers::Clock::now()) {
      TRY(call(*this, timers.take_next(), Value::undefined()));
    } else if (!waits) {
      return {};
    } else if (!await_atomics(*this, deadline)) {
      if (!deadline) return {};
      std::this_thread::sleep_until(*deadline);
    }
  }
}

void Shell::write(Stream stream, std::string_view text) {
  // The --print-* options go through stdio.
  std::fflush(stdout);
  const int error = write_all(stream == Stream::Output ? STDOUT_FILENO : STDERR_FILENO, text);
  if (error == 0 || stream == Stream::Error) return;
  std::fprintf(stderr, "shoal: cannot write to standard output: %s\n", std::strerror(error));
  exit(1);
}

void Shell::report_exception(bool shows_source) {
  const Value error = take_exception();
  std::string text;
  if (const SourcePlace place = place_of_exception(*this, error); place.script && shows_source)
    text = frontend::show_source(place.script->name, place.script->source, place.position, place.position + 1) + "\n";

  const Result<std::string> inspected = inspect(*this, error);
  take_exception();
  std::string shown = inspected ? *inspected : describe(*this, error);
  const bool is_error = error.is_object() && error.cell()->kind() == CellKind::Error;
  // Inspection puts brackets around an error that has no frames, as a syntax error often has not.
  if (is_error && shown.starts_with('[') && shown.ends_with(']')) shown = shown.substr(1, shown.size() - 2);
  write(Stream::Error, text + (is_error && shows_source ? "" : "Uncaught ") + shown + "\n");
}

tl::expected<void, std::string> Shell::write_at_exit(const std::string& path, std::function<std::string()> text) {
  if (!path.empty()) TRY(check_writable(path));
  before_exit.emplace_back([this, path, text = std::move(text)] {
    if (path.empty()) return write(Stream::Error, text());
    const auto written = write_whole(path, text());
    if (written) return;
    write(Stream::Error, "shoal: " + written.error() + "\n");
    exit(1);
  });
  return {};
}

// Tearing down the heap would only take time, and agents and compiler threads need not be waited for.
void Shell::exit(int status) {
  exit_code = status;
  // A hook that fails calls this again, which runs the others.
  while (!before_exit.empty()) {
    const std::function<void()> hook = std::move(before_exit.back());
    before_exit.pop_back();
    hook();
  }
  if (std::fflush(stdout) != 0) {
    std::fprintf(stderr, "shoal: cannot write to standard output: %s\n", std::strerror(errno));
    status = 1;
  }
  std::fflush(nullptr);
  std::_Exit(status);
}

double Shell::milliseconds_running() const {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_).count();
}

int start_engine_thread(const Options& options, std::function<void()> function) {
  using Task = std::function<void()>;
  const auto run = [](void* task) -> void* {
    (*std::unique_ptr<Task>(static_cast<Task*>(task)))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, options.stack_bytes + 2 * Engine::kStackMargin);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  auto* task = new Task(std::move(function));
  pthread_t thread;
  const int error = pthread_create(&thread, &attributes, run, task);
  pthread_attr_destroy(&attributes);
  if (error) delete task;
  return error;
}

}  // namespace shoal::shell
