// The `shoal` command.
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "base/unicode.h"
#include "bytecode/code_cache.h"
#include "runtime/feedback_printer.h"
#include "runtime/promise.h"
#include "runtime/scripts.h"
#include "tools/shell/command_line.h"
#include "tools/shell/files.h"
#include "tools/shell/inspect.h"
#include "tools/shell/repl.h"

namespace shoal::shell {
namespace {

[[noreturn]] void fail(Shell& shell, int status, const std::string& message) {
  shell.write(Stream::Error, "shoal: " + message + "\n");
  // What an earlier run wrote is worth more than the files of one that never started.
  if (status == kBadUsage) std::_Exit(status);
  shell.exit(status);
}

Source read_source(Shell& shell, const std::string& file) {
  const bool is_input = file == "-";
  const auto bytes = is_input ? read_all(STDIN_FILENO) : read_file(file);
  if (!bytes) fail(shell, kBadUsage, "cannot read " + file + ": " + std::strerror(bytes.error()));
  if (bytes->starts_with("\xff\xfe") || bytes->starts_with("\xfe\xff"))
    fail(shell, kBadUsage, file + " is saved as UTF-16; save it as UTF-8");
  return decode_source(is_input ? "[stdin]" : file, *bytes);
}

Result<void> run_module(Shell& shell, Source source) {
  source.name = real_path(source.name);
  const Promise* promise = TRY(TRY(shell.modules.parse_module(std::move(source)))->run(shell));
  if (promise->state() != Promise::State::Rejected) TRY(shell.run_event_loop());
  if (promise->state() == Promise::State::Rejected) {
    shell.exception = promise->result;
    return Failure(Thrown{});
  }
  if (promise->state() == Promise::State::Pending) fail(shell, 1, "a top-level await never settled");
  return {};
}

Result<void> run_program(Shell& shell, const Command& command) {
  for (const std::string& file : command.includes) {
    if (!command.shell.test262) shell.modules.install_require(real_path(file));
    TRY(shell.run_script(read_source(shell, file)));
  }
  if (!command.code && !command.file) {
    shell.modules.install_require(real_path("[repl]"));
    run_repl(shell);
    return {};
  }

  Source source = command.code ? Source{"[eval]", utf8_to_utf16(*command.code)} : read_source(shell, *command.file);
  if (command.is_module || source.name.ends_with(".mjs")) return run_module(shell, std::move(source));
  if (command.is_strict)
    source.text.replace(0, source.text.starts_with(u"#!") ? 2 : 0,
                        source.text.starts_with(u"#!") ? u"'use strict';//" : u"'use strict';");
  Script* script = shell.make_script(std::move(source));
  const Result<Function*> function = compile_script(shell, script);
  if (!function) {
    if (command.shell.test262 || !has_module_syntax(shell, script->source)) return Failure(Thrown{});
    shell.take_exception();
    return run_module(shell, {script->name, script->source});
  }
  if (!command.shell.test262) shell.modules.install_require(real_path(script->name));
  const Value result = TRY(call(shell, *function, shell.realm().global_object()));
  if (command.prints_result) shell.write(Stream::Output, TRY(format(shell, {&result, 1})) + '\n');
  return shell.run_event_loop();
}

void report_statistics_at_exit(Shell& shell, Statistics& statistics, const std::string& path) {
  const auto text = [&statistics, is_json = !path.empty()] {
    return is_json ? statistics.to_json() : statistics.to_text();
  };
  if (const auto ready = shell.write_at_exit(path, text); !ready) fail(shell, kBadUsage, ready.error());
  statistics.listen_to(shell.events());
}

// The cache only saves time, so failing to write it does not change the exit status.
std::unique_ptr<bytecode::CodeCache> use_code_cache(Shell& shell, const std::string& folder) {
  auto cache = bytecode::CodeCache::open(folder);
  if (!cache) fail(shell, kBadUsage, cache.error());
  shell.code_cache = cache->get();
  shell.before_exit.emplace_back([&shell] {
    if (const auto flushed = shell.code_cache->flush(); !flushed)
      shell.write(Stream::Error, "shoal: " + flushed.error() + "\n");
  });
  return std::move(*cache);
}

std::unique_ptr<explorer::Session> record_run(Shell& shell, const explorer::Outputs& outputs) {
  auto session = explorer::Session::start(shell, outputs);
  if (!session) fail(shell, kBadUsage, session.error());
  shell.before_exit.emplace_back([&shell, &session = **session] {
    if (!session.finish(shell.exit_code)) shell.exit(1);
  });
  return std::move(*session);
}

[[noreturn]] void run(const Command& command) {
  Shell shell(command.shell);
  shell.heap.set_stack_base(__builtin_frame_address(0));
  const StackScope scope(shell);
  start_traces(shell.events(), command.traces);
  Statistics statistics;
  if (command.statistics_file) report_statistics_at_exit(shell, statistics, *command.statistics_file);
  if (const auto started = start_experiment(command.experiment, shell); !started)
    fail(shell, kBadUsage, started.error());
  const auto code_cache = command.code_cache ? use_code_cache(shell, *command.code_cache) : nullptr;
  const auto session = command.outputs.any() ? record_run(shell, command.outputs) : nullptr;
  if (shell.options.print_feedback)
    shell.before_exit.emplace_back([&] { shell.write(Stream::Output, print_all_feedback(shell)); });
  if (run_program(shell, command)) shell.exit(shell.exit_code);
  shell.report_exception();
  shell.exit(1);
}

// By default malloc maps and unmaps each large buffer, and every reuse pays for its page faults again.
void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
}

}  // namespace
}  // namespace shoal::shell

int main(int argc, char** argv) {
  using namespace shoal::shell;
  keep_freed_memory();
  const auto command = parse_command_line(argc, argv);
  if (!command) {
    // A plugin's engine may be running already, and is never taken down.
    std::fflush(nullptr);
    std::_Exit(command.error());
  }
  if (command->outputs.any()) shoal::explorer::hold_signals();

  // The arguments and the environment may take up to a quarter of the main thread's stack.
  const shoal::Options& options = command->shell.engine;
  rlimit stack{};
  if (getrlimit(RLIMIT_STACK, &stack) == 0 &&
      stack.rlim_cur / 4 * 3 >= options.stack_bytes + shoal::Engine::kStackMargin)
    run(*command);
  if (const int error = start_engine_thread(options, [&] { run(*command); })) {
    std::fprintf(stderr, "shoal: cannot make a stack of that size: %s\n", std::strerror(error));
    return kBadUsage;
  }
  // That thread ends the process.
  for (;;) pause();
}
