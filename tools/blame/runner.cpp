#include "tools/blame/runner.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "base/check.h"

namespace shoal::blame {
namespace {

// A program that prints more than this is taken not to end.
constexpr size_t kMostOutput = size_t{256} << 20;
constexpr int kCannotStart = 127;

[[noreturn]] void become(const Words& command, double most_seconds, int output, int errors) {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
  dup2(output, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  // All three outlast exec.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  const auto microseconds = static_cast<int64_t>(most_seconds * 1e6) + 1;
  const itimerval timer{.it_value = {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_PROF, &timer, nullptr);
  execv(arguments[0], arguments.data());
  fmt::print(stderr, "cannot run {}: {}\n", command[0], std::strerror(errno));
  _exit(kCannotStart);
}

// False if the process has gone quiet without using the processor, or does not stop printing.
bool collect(std::array<pollfd, 2> pipes, std::array<std::string*, 2> texts, double most_seconds) {
  const int patience = static_cast<int>(std::min(20 * most_seconds + 10, 1e6) * 1000);
  std::array<char, 1 << 16> buffer;
  while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
    if (poll(pipes.data(), pipes.size(), patience) == 0) return false;
    for (size_t i = 0; i < pipes.size(); ++i) {
      if (pipes[i].revents == 0) continue;
      const ssize_t count = read(pipes[i].fd, buffer.data(), buffer.size());
      count > 0 ? static_cast<void>(texts[i]->append(buffer.data(), count)) : static_cast<void>(pipes[i].fd = -1);
      if (texts[i]->size() > kMostOutput) return false;
    }
  }
  return true;
}

void take_last_rewrite(Outcome& outcome) {
  const size_t start = outcome.errors.find("[bisect] rewrite ");
  if (start == std::string::npos) return;
  outcome.last_rewrite = outcome.errors.substr(start, outcome.errors.find('\n', start) - start);
  outcome.errors.erase(start, outcome.last_rewrite.size() + 1);
}

std::string first_difference(std::string_view stream, std::string_view expected, std::string_view actual) {
  constexpr size_t kWidth = 200;
  const std::vector<std::string_view> want = lines_of(expected);
  const std::vector<std::string_view> got = lines_of(actual);
  const size_t index = std::ranges::mismatch(want, got).in1 - want.begin();
  const auto line = [&](const auto& lines) {
    return index < lines.size() ? lines[index].substr(0, kWidth) : "(nothing more)";
  };
  return fmt::format("  line {} of standard {}:\n    interpreter: {}\n    compiled:    {}\n", index + 1, stream,
                     line(want), line(got));
}

}  // namespace

Outcome run(const Words& command, double most_seconds) {
  int output[2];
  int errors[2];
  SHOAL_CHECK(pipe2(output, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC) == 0);
  const pid_t child = fork();
  SHOAL_CHECK(child >= 0);
  if (child == 0) become(command, most_seconds, output[1], errors[1]);
  close(output[1]);
  close(errors[1]);

  Outcome outcome;
  outcome.is_hung =
      !collect({{{output[0], POLLIN, 0}, {errors[0], POLLIN, 0}}}, {&outcome.output, &outcome.errors}, most_seconds);
  if (outcome.is_hung) kill(child, SIGKILL);
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  close(output[0]);
  close(errors[0]);

  outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  outcome.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  outcome.is_hung |= outcome.signal == SIGPROF;
  for (const timeval time : {usage.ru_utime, usage.ru_stime})
    outcome.seconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  take_last_rewrite(outcome);
  return outcome;
}

Symptom compare(const Outcome& expected, const Outcome& actual) {
  if (actual.is_hung) return Symptom::Hang;
  if (actual.signal != 0) return Symptom::Crash;
  const bool agree =
      actual.status == expected.status && actual.output == expected.output && actual.errors == expected.errors;
  return agree ? Symptom::None : Symptom::WrongAnswer;
}

std::string describe_difference(const Outcome& expected, const Outcome& actual) {
  if (actual.is_hung) return fmt::format("  it hangs: it was stopped after {:.1f} s\n", actual.seconds);
  std::string text = actual.signal != 0 ? fmt::format("  it crashes: {}\n", strsignal(actual.signal)) : "";
  if (actual.signal == 0 && actual.status != expected.status)
    text += fmt::format("  it exits with status {}, not {}\n", actual.status, expected.status);
  if (actual.signal == 0 && actual.output != expected.output)
    text += first_difference("output", expected.output, actual.output);
  if (actual.errors != expected.errors) text += first_difference("error", expected.errors, actual.errors);
  return text;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

}  // namespace shoal::blame
