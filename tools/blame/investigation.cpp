#include "tools/blame/investigation.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <regex>
#include <sstream>

#include "tools/blame/ir_diff.h"
#include "tools/blame/shrinker.h"

namespace shoal::blame {
namespace {

namespace fs = std::filesystem;

constexpr int kBadUsage = 2;

// One tier at a time, from the lowest, and then all together. The user's own options come after these, and win.
std::vector<Words> modes() {
  return {{"--eager", "--tiers=interpreter,baseline"}, {"--eager", "--tiers=interpreter,quick"},
          {"--eager", "--tiers=interpreter,llvm"},     {"--tiers=interpreter,baseline,quick"},
          {"--tiers=interpreter,baseline,quick,llvm"}, {"--eager"}};
}

struct Rewrite {
  uint64_t number;
  std::string pass;
  std::string what;
  std::string place;
  uint64_t graph;
  uint64_t step;
  std::string tier;
  std::string function;
  std::string compiled_function;  // The same, or the one that it is inlined in.
};

std::optional<Rewrite> parse_rewrite(const std::string& line) {
  const std::regex form(
      R"(\[bisect\] rewrite (\d+): ([^:]+): (.*?), at (.*) \(graph (\d+), step (\d+), (\w+) code for ((?:.*, inlined in )?(.*))\))");
  std::smatch parts;
  if (!std::regex_match(line, parts, form)) return std::nullopt;
  return Rewrite{std::stoull(parts[1]), parts[2], parts[3], parts[4], std::stoull(parts[5]),
                 std::stoull(parts[6]), parts[7], parts[8], parts[9]};
}

std::string read(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

bool write(const fs::path& path, std::string_view text) {
  return static_cast<bool>(std::ofstream(path) << text << std::flush);
}

std::string bisect_option(uint64_t limit) { return fmt::format("--opt-bisect={}", limit); }

class Investigation {
 public:
  explicit Investigation(const Case& the_case) : case_(the_case), seconds_(the_case.timeout_seconds) {}

  tl::expected<bool, std::string> run() {
    TRY(find_expected());
    if (!find_mode()) {
      fmt::print("All tiers agree with the interpreter on {}.\n", case_.file);
      return true;
    }
    bisect();
    if (culprit_) {
      show_graphs();
      find_cures();
    }
    if (case_.shrinks) shrink_program();
    return false;
  }

 private:
  Outcome run_shell(const std::string& file, const Words& extra, double seconds) const {
    Words command = {case_.shell, "--predictable"};
    for (const Words* words : {&mode_, &case_.options, &extra})
      command.insert(command.end(), words->begin(), words->end());
    command.insert(command.end(), {"--", file});
    std::fflush(stdout);
    return blame::run(command, seconds);
  }

  Outcome interpret(const std::string& file, double seconds) const {
    return run_shell(file, {"--tiers=interpreter"}, seconds);
  }

  // Each run that ends shows how long to wait before calling another a hang.
  Outcome compile(const Words& extra) {
    Outcome outcome = run_shell(case_.file, extra, seconds_);
    if (!outcome.is_hung) slowest_ = std::max(slowest_, outcome.seconds);
    return outcome;
  }

  bool fails(const Outcome& outcome) const { return compare(expected_, outcome) != Symptom::None; }

  tl::expected<void, std::string> find_expected() {
    constexpr double kPatienceWithTheInterpreter = 6;
    expected_ = interpret(case_.file, kPatienceWithTheInterpreter * seconds_);
    if (expected_.is_hung)
      return tl::make_unexpected("the program does not end in the interpreter; --timeout waits longer");
    if (expected_.signal != 0)
      return tl::make_unexpected("the interpreter itself fails:\n" + describe_difference({}, expected_));
    if (expected_.status == kBadUsage && expected_.errors.starts_with("shoal: "))
      return tl::make_unexpected(expected_.errors.substr(7, expected_.errors.find('\n') - 7));
    seconds_ += 3 * expected_.seconds;
    if (fails(interpret(case_.file, seconds_)))
      return tl::make_unexpected(
          "two runs in the interpreter differ, so the program must first stop printing times and the like");
    return {};
  }

  bool find_mode() {
    for (const Words& mode : modes()) {
      mode_ = mode;
      const Outcome outcome = compile({});
      symptom_ = compare(expected_, outcome);
      if (symptom_ == Symptom::None) continue;
      fmt::print("{} goes wrong with {}:\n{}", case_.file, fmt::join(mode_, " "),
                 describe_difference(expected_, outcome));
      return true;
    }
    return false;
  }

  void bisect() {
    if (fails(compile({bisect_option(0)}))) {
      fmt::print("\nIt does so with no optimized code at all, so the fault is in the baseline tier.\n");
      return;
    }
    // The limit doubles until it takes in the fault. So no run needs much more time than the slowest good one did.
    uint64_t good = 0;
    uint64_t bad = 0;
    std::string last_good;
    std::string first_bad;
    while (bad != good + 1) {
      const uint64_t limit = bad == 0 ? 2 * good + 1 : good + (bad - good) / 2;
      if (symptom_ == Symptom::Hang) seconds_ = 4 * slowest_ + 0.5;
      const Outcome outcome = compile({bisect_option(limit)});
      if (!fails(outcome) && outcome.last_rewrite.empty()) {
        fmt::print("\nIt does not do so every time, so it cannot be bisected.\n");
        return;
      }
      (fails(outcome) ? bad : good) = limit;
      (fails(outcome) ? first_bad : last_good) = outcome.last_rewrite;
    }
    culprit_ = parse_rewrite(first_bad);
    // A rewrite that crashes or hangs the compiler has no time to name itself. The one before it is of the same pass.
    if (!culprit_ && (culprit_ = parse_rewrite(last_good))) {
      culprit_->what = fmt::format("the one after '{}', which does not finish", culprit_->what);
      culprit_->number = bad;
    }
    if (!culprit_) return;
    fmt::print("\nThe first rewrite with which it goes wrong is number {}:\n", bad);
    fmt::print("  function: {}, in {} code\n  pass:     {}\n  rewrite:  {}\n  source:   {}\n",
               culprit_->function.empty() ? "<anonymous>" : culprit_->function, culprit_->tier, culprit_->pass,
               culprit_->what, culprit_->place);
  }

  // Empty if the compiler did not get that far.
  std::string graph_with(uint64_t limit, const char* name) {
    const fs::path dumps = case_.folder / "dumps.partial";
    Words options = {bisect_option(limit), "--dump-ir=" + dumps.string(),
                     "--dump-ir-after=" + (culprit_->step == 0 ? "build" : culprit_->pass)};
    if (!culprit_->compiled_function.empty()) options.push_back("--filter=" + culprit_->compiled_function);
    compile(options);
    std::string text;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(dumps, ignored)) {
      if (entry.path().filename().string().starts_with(fmt::format("{:04}-{:02}-", culprit_->graph, culprit_->step)))
        write(case_.folder / name, text = read(entry.path()));
    }
    fs::remove_all(dumps, ignored);
    return text;
  }

  void show_graphs() {
    const std::string before = graph_with(culprit_->number - 1, "before.ir");
    const std::string after = graph_with(culprit_->number, "after.ir");
    if (before.empty()) {
      fmt::print(
          "\nThat is with no rewrite in this graph, so the fault is in the builder, in `lower` or in the back end.\n{}",
          after);
    } else if (after.empty()) {
      fmt::print("\nThe graph before it; the pass leaves no valid one after it:\n{}", before);
    } else {
      fmt::print("\nThe graph before (-) and after (+):\n{}", diff_ir(before, after));
    }
  }

  // An innocent rewrite can bring an earlier fault to light, so it helps to know which passes the fault needs.
  void find_cures() {
    Words cures;
    const std::string list = run_shell(case_.file, {"--list-passes"}, seconds_).output;
    for (const std::string_view line : lines_of(list)) {
      const std::string pass(line.substr(0, line.find(' ')));
      if (line.find("(required)") == std::string_view::npos && !fails(compile({"--disable-pass=" + pass})))
        cures.push_back(pass);
    }
    if (!cures.empty()) fmt::print("\nIt goes away with --disable-pass for any of: {}\n", fmt::join(cures, ", "));
    if (std::ranges::count(cures, culprit_->pass) != 0) cure_ = "--disable-pass=" + culprit_->pass;
  }

  // The interpreter must end as it did, and the cure must still work, or shrinking would wander off to another fault.
  bool still_fails(const fs::path& path, const std::string& program) const {
    if (!write(path, program)) return false;
    const Outcome expected = interpret(path, 3 * expected_.seconds + 0.1);
    if (expected.is_hung || expected.signal != 0 || expected.status != expected_.status) return false;
    const double seconds = 4 * slowest_ + 0.25;
    return compare(expected, run_shell(path, {}, seconds)) == symptom_ &&
           (!cure_ || compare(expected, run_shell(path, {*cure_}, seconds)) == Symptom::None);
  }

  void shrink_program() const {
    const std::string original = read(case_.file);
    const fs::path extension = fs::path(case_.file).extension();
    const fs::path result = (case_.folder / "shrunk").concat(extension.string());
    // A program that imports its neighbours has to be tried among them.
    const fs::path neighbour =
        fs::path(case_.file).replace_filename(fmt::format(".shoal-blame-{}", getpid())).concat(extension.string());
    for (const fs::path& path : {result, neighbour}) {
      std::optional<std::string> shrunk;
      if (still_fails(path, original))
        shrunk = shrink(original, [&](const std::string& text) { return still_fails(path, text); });
      std::error_code ignored;
      fs::remove(path, ignored);
      if (!shrunk) continue;
      write(result, *shrunk);
      fmt::print("\nShrunk from {} lines to {}:\n{}", lines_of(original).size(), lines_of(*shrunk).size(), *shrunk);
      return;
    }
    fmt::print("\nA copy of the program does not go wrong in the same way, so it cannot be shrunk.\n");
  }

  const Case& case_;
  Outcome expected_;
  Words mode_;
  Symptom symptom_ = Symptom::None;
  double seconds_;
  double slowest_ = 0;
  std::optional<Rewrite> culprit_;
  std::optional<std::string> cure_;
};

}  // namespace

tl::expected<bool, std::string> investigate(const Case& the_case) { return Investigation(the_case).run(); }

}  // namespace shoal::blame
