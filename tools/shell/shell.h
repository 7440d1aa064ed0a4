// An engine with the shell's globals, module loader and event loop.
#pragma once

#include <chrono>
#include <functional>
#include <map>

#include "engine/engine.h"
#include "tools/shell/module_loader.h"
#include "tools/shell/timers.h"

namespace shoal::shell {

enum class Stream : uint8_t { Output, Error };

struct ShellOptions {
  Options engine;
  std::vector<std::string> argv;
  bool expose_gc = false;
  bool test262 = false;
};

class Agents;

struct ConsoleState {
  size_t indentation = 0;
  std::map<std::string, uint64_t> counts;
  std::map<std::string, double> start_times;
};

class Shell : public Engine {
 public:
  explicit Shell(const ShellOptions& options);

  static Shell& of(Runtime& rt) { return static_cast<Shell&>(rt); }

  // In the current realm.
  void install_globals();

  // Runs ticks and jobs until there are none, then throws the reason of any rejection that was left unhandled.
  Result<void> finish_task();
  // Runs the timers that are due. If `waits`, also sleeps for the others, until nothing is left to happen.
  Result<void> run_event_loop(bool waits = true);

  // Unbuffered, so that nothing is lost if the process is killed.
  void write(Stream stream, std::string_view text);
  // Takes the pending exception, and shows it on standard error.
  void report_exception(bool shows_source = true);

  // With no path, to standard error. Fails at once if the path will not do.
  tl::expected<void, std::string> write_at_exit(const std::string& path, std::function<std::string()> text);
  [[noreturn]] void exit(int status);
  double milliseconds_running() const;

  const ShellOptions shell_options;
  Timers timers{heap};
  ModuleLoader modules{*this};
  ConsoleState console;
  // Shared by the shells of one test262 test.
  std::shared_ptr<Agents> agents;
  int exit_code = 0;
  std::vector<std::function<void()>> before_exit;

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// Calls `function` on a new thread whose stack suits an engine with these options. Returns an errno, or 0.
int start_engine_thread(const Options& options, std::function<void()> function);

}  // namespace shoal::shell
