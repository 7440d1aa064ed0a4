#include "tools/explorer/session.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <thread>

#include "base/output_file.h"
#include "ir/dot.h"
#include "runtime/options.h"
#include "runtime/reporting.h"
#include "runtime/runtime.h"
#include "tools/explorer/exports.h"
#include "tools/explorer/page_writer.h"
#include "tools/explorer/recorder.h"

namespace shoal::explorer {
namespace {

// What the engine's thread sends to the session's when the program has ended.
constexpr int kFinishSignal = SIGUSR2;

// Those that the process was told to ignore stay ignored.
sigset_t awaited_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, kFinishSignal);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  return signals;
}

std::string file_name_for(std::string name) {
  constexpr size_t kLongest = 80;
  std::erase_if(name, [](unsigned char c) { return !std::isalnum(c) && c != '_' && c != '.' && c != '-'; });
  return name.substr(0, kLongest);
}

class RunningSession final : public Session {
 public:
  RunningSession(Runtime& rt, Outputs outputs)
      : rt_(rt),
        outputs_(std::move(outputs)),
        recorder_(rt, {.samples = outputs_.page || outputs_.trace_events || outputs_.cpu_profile,
                       .graphs = outputs_.page || outputs_.dot_folder,
                       .everything = outputs_.page.has_value()}),
        thread_([this] { work(); }) {
    // The engine leaves this way when it runs out of memory. The hook takes no argument.
    static RunningSession* const kSession = this;
    std::at_quick_exit([] { kSession->end("ran out of memory"); });
  }

  bool finish(int exit_status) override {
    report_final_feedback(rt_);
    end(exit_status == 0 ? "finished" : fmt::format("ended with status {}", exit_status));
    return !has_failed_;
  }

 private:
  void end(std::string ending) {
    recorder_.stop();
    ending_ = std::move(ending);
    pthread_kill(thread_.native_handle(), kFinishSignal);
    thread_.join();
  }

  void work() {
    constexpr timespec kInterval{0, 20'000'000};
    const sigset_t signals = awaited_signals();
    int signal = 0;
    while ((signal = sigtimedwait(&signals, nullptr, &kInterval)) < 0) take_listings();

    Run& run = recorder_.stop();
    run.arguments = outputs_.arguments;
    run.ending = signal == kFinishSignal ? ending_ : fmt::format("was interrupted by SIG{}", sigabbrev_np(signal));
    take_listings();
    // With no script there was no run, and what an earlier one wrote is worth more.
    if (!run.scripts.empty()) {
      if (outputs_.trace_events) write(*outputs_.trace_events, trace_events(run));
      if (outputs_.cpu_profile) write(*outputs_.cpu_profile, cpu_profile(run));
      if (outputs_.page) write(*outputs_.page, page_.write(run));
    }
    if (signal == kFinishSignal) return;
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    raise(signal);
  }

  void take_listings() {
    for (const Listings& listings : recorder_.take_listings()) {
      if (outputs_.page) page_.add(listings);
      if (outputs_.dot_folder && listings.graph && !has_failed_) write_dot_files(listings);
    }
  }

  // One for the graph as it was built, and one after each pass that changed it.
  void write_dot_files(const Listings& listings) {
    const auto [function, tier] = recorder_.name_and_tier_of(listings.compile);
    if (!rt_.options.passes_filter(function)) return;
    const std::span<const listing::Step> steps = listings.graph->steps;
    for (size_t i = 0; i < steps.size(); ++i) {
      if (steps[i].blocks.empty()) continue;
      write(fmt::format("{}/{}-{}-{}-{:02}-{}.dot", *outputs_.dot_folder, listings.compile, file_name_for(function),
                        name_of(tier), i, file_name_for(steps[i].pass)),
            ir::print_dot(fmt::format("{}, after {}", function, steps[i].pass), steps.first(i + 1)));
    }
  }

  void write(const std::string& path, std::string_view text) {
    const auto written = write_whole(path, text);
    if (written) return;
    has_failed_ = true;
    std::fprintf(stderr, "shoal: %s\n", written.error().c_str());
  }

  Runtime& rt_;
  const Outputs outputs_;
  Recorder recorder_;
  PageWriter page_;
  std::string ending_;
  bool has_failed_ = false;
  std::thread thread_;
};

}  // namespace

// With SIGPIPE held, a write to a closed pipe fails, and the shell leaves in the ordinary way.
void hold_signals() {
  sigset_t signals = awaited_signals();
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

tl::expected<std::unique_ptr<Session>, std::string> Session::start(Runtime& rt, const Outputs& outputs) {
  for (const auto& path : {outputs.page, outputs.trace_events, outputs.cpu_profile}) {
    if (path) TRY(check_writable(*path));
  }
  std::error_code error;
  if (outputs.dot_folder) std::filesystem::create_directories(*outputs.dot_folder, error);
  if (error) return tl::make_unexpected("cannot make " + *outputs.dot_folder + ": " + error.message());
  return std::make_unique<RunningSession>(rt, outputs);
}

}  // namespace shoal::explorer
