#include "tools/shell/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <numeric>

#include "jit/backend.h"
#include "jit/modules.h"
#include "tools/shell/files.h"

namespace shoal::shell {
namespace {

constexpr size_t kMaxHeapMegabytes = 1 << 20;
constexpr size_t kMinStackKilobytes = 64;
constexpr size_t kMaxStackKilobytes = 16 << 20;
// What an option whose value may be left out gets in that case.
constexpr std::string_view kNoValue = "true";

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j)
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter == b[j - 1] ? 0 : 1)}));
  }
  return row.back();
}

std::optional<Tier> tier_named(std::string_view name) {
  const auto* found = std::ranges::find(kTierNames, name);
  return found == std::end(kTierNames) ? std::nullopt : std::optional(static_cast<Tier>(found - kTierNames));
}

class Parser {
 public:
  Parser() {
    app_.prefix_command();
    app_.set_version_flag("-v,--version", "shoal " SHOAL_VERSION);
    app_.footer(
        "Arguments after FILE go to the program. With no FILE, -e or -p, the REPL starts; - is standard input.\n"
        "Exit status: 0; 1 for an uncaught error or an unhandled rejection; 2 for bad usage.");
    const auto formatter = std::make_shared<Formatter>();
    formatter->column_width(32);
    app_.formatter(formatter);
    add_program_options();
    add_tier_options();
    add_observation_options();
    add_experiment_options();
    add_memory_and_test_options();
  }

  tl::expected<Command, int> parse(int argc, char** argv) {
    // CLI11 reports by throwing, so this file alone is built with exceptions.
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& request) {
      return tl::make_unexpected(app_.exit(request));
    } catch (const CLI::ParseError& error) {
      return complain(error.what());
    }
    std::vector<std::string> rest = app_.remaining();
    if (!rest.empty() && rest[0] == "--") {
      rest.erase(rest.begin());
    } else if (!rest.empty() && rest[0].size() > 1 && rest[0][0] == '-') {
      return complain("unknown option " + rest[0] + "; the nearest is --" + nearest_option(rest[0]));
    }
    if (const auto ready = set_up_experiment(command_.experiment, options_); !ready) return complain(ready.error());
    if (names_llvm_ && options_.uses(Tier::Llvm)) {
      if (const auto loaded = jit::load_from_module("llvm", jit::kMakeBackendSymbol); !loaded)
        return complain("the llvm tier cannot be loaded: " + loaded.error());
    }
    if (command_.experiment.lists_passes) {
      std::fputs(list_passes(options_).c_str(), stdout);
      return tl::make_unexpected(0);
    }
    if (!command_.code && !rest.empty()) {
      command_.file = rest[0];
      if (rest[0] != "-") rest[0] = resolve_path(current_directory(), rest[0]);
    }
    explorer::Outputs& outputs = command_.outputs;
    for (const auto& output : {outputs.page, outputs.trace_events, outputs.cpu_profile, command_.statistics_file,
                               command_.experiment.counts_file, command_.experiment.feedback_to_save}) {
      if (output && is_program(*output)) return complain(*output + " is a program, and would be overwritten");
    }
    if (outputs.any()) outputs.arguments.assign(argv + 1, argv + argc);
    rest.insert(rest.begin(), argv[0]);
    command_.shell.argv = std::move(rest);
    return std::move(command_);
  }

 private:
  struct Formatter : CLI::Formatter {
    std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
      return "Usage: shoal [OPTION...] [FILE [ARG...]]\n";
    }
  };

  static tl::unexpected<int> complain(const std::string& message) {
    std::fprintf(stderr, "shoal: %s\nRun shoal --help for the options.\n", message.c_str());
    return tl::make_unexpected(kBadUsage);
  }

  // An option that takes the next word may have taken the script's name.
  bool is_program(const std::string& path) const {
    const auto is_same = [&](const std::string& input) { return real_path(input) == real_path(path); };
    return path.ends_with(".js") || path.ends_with(".mjs") || path.ends_with(".cjs") ||
           (command_.file && is_same(*command_.file)) || std::ranges::any_of(command_.includes, is_same) ||
           std::ranges::any_of(command_.experiment.plugins, is_same);
  }

  std::string nearest_option(std::string_view argument) {
    argument = argument.substr(0, argument.find('='));
    argument.remove_prefix(std::min(argument.find_first_not_of('-'), argument.size()));
    const auto distance = [&](const CLI::Option* option) {
      return edit_distance(argument, option->get_lnames().at(0));
    };
    return std::ranges::min(app_.get_options(), {}, distance)->get_lnames()[0];
  }

  void group(const char* name) { app_.option_defaults()->group(name); }
  void flag(const char* name, bool& target, const char* help) {
    app_.add_flag_callback(name, [&] { target = true; }, help);
  }

  void turn_off(const char* name, bool& target, const char* help) {
    app_.add_flag_callback(name, [&] { target = false; }, help);
  }

  // May be given several times.
  CLI::Option* option(const char* name, const char* value, const char* help, std::function<void(std::string)> take) {
    const auto take_all = [take = std::move(take)](const CLI::results_t& values) {
      std::ranges::for_each(values, take);
      return true;
    };
    return app_.add_option(name, take_all, help)->type_name(value)->take_all();
  }

  void optional_value(const char* name, std::optional<std::string>& target, const char* help) {
    app_.add_flag(name)->description(help)->each(
        [&](const std::string& value) { target = value == kNoValue ? "" : value; });
  }

  // The next word is never taken for the file, since it may well be the program.
  void output_file(const char* name, std::optional<std::string>& target, const std::string& usual,
                   const std::string& help) {
    app_.add_flag(name)->description(help + " (" + usual + ")")->each([&target, usual](const std::string& value) {
      target = value == kNoValue ? usual : value;
    });
  }

  static size_t number_in(const char* name, std::string_view text, size_t least, size_t most) {
    size_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error == std::errc() && end == text.end() && number >= least && number <= most) return number;
    throw CLI::ValidationError(name, "expected a whole number from " + std::to_string(least) + " to " +
                                         std::to_string(most) + ", not '" + std::string(text) + "'");
  }

  template <typename Target>
  void number(const char* name, const char* unit, const char* help, Target& target, size_t least, size_t most,
              int shift = 0) {
    option(name, unit, help,
           [=, &target](const std::string& text) { target = number_in(name, text, least, most) << shift; });
  }

  static Tier tier_in(const char* name, const std::string& text) {
    if (const std::optional<Tier> tier = tier_named(text)) return *tier;
    throw CLI::ValidationError(name, "expected interpreter, baseline, quick or llvm, not '" + text + "'");
  }

  void add_program_options() {
    group("Program");
    option("-e,--eval", "CODE", "Evaluate CODE", [&](std::string code) { command_.code = std::move(code); });
    option("-p,--print", "CODE", "Evaluate CODE and print its value", [&](std::string code) {
      command_.code = std::move(code);
      command_.prints_result = true;
    });
    flag("--module", command_.is_module, "Run the program as a module");
    flag("--strict", command_.is_strict, "Run a script as if it began with \"use strict\"");
    option("--include", "FILE", "Run this script first, in the same realm",
           [&](std::string file) { command_.includes.push_back(std::move(file)); });
  }

  void add_tier_options() {
    group("Tiers");
    option("--max-tier", "TIER", "Go no higher than interpreter, baseline, quick or llvm",
           [&](const std::string& name) {
             options_.max_tier = tier_in("--max-tier", name);
             names_llvm_ = name == "llvm";
           });
    option("--tiers", "A,B", "Use only these tiers", [&](const std::string& list) {
      options_.tiers = {};
      for (const std::string& name : CLI::detail::split(list, ','))
        options_.tiers[static_cast<size_t>(tier_in("--tiers", name))] = true;
      names_llvm_ |= options_.tiers[static_cast<size_t>(Tier::Llvm)];
      if (!options_.tiers[static_cast<size_t>(Tier::Interpreter)] &&
          !options_.tiers[static_cast<size_t>(Tier::Baseline)])
        throw CLI::ValidationError("--tiers", "the list must hold interpreter or baseline");
    });
    flag("--jitless", options_.jitless, "Generate no machine code, even for regular expressions");
    option("--compile-threshold", "TIER:N", "Compile a function after N calls", [&](const std::string& text) {
      const size_t colon = text.find(':');
      if (colon == std::string::npos || tier_in("--compile-threshold", text.substr(0, colon)) == Tier::Interpreter)
        throw CLI::ValidationError("--compile-threshold", "expected a compiling tier and a number, such as llvm:1000");
      options_.thresholds[static_cast<size_t>(tier_in("--compile-threshold", text.substr(0, colon)))] =
          number_in("--compile-threshold", text.substr(colon + 1), 0, INT32_MAX);
    });
    number("--osr-percentage", "N", "Enter a running loop after this share of the threshold", options_.osr_percentage,
           0, INT32_MAX);
    flag("--eager", options_.eager, "Compile as early as feedback allows, and wait for it");
    flag("--predictable", options_.predictable, "Use no threads, so that every run is the same");
  }

  void add_observation_options() {
    group("Look (on standard output)");
    flag("--print-ast", options_.print_ast, "Print syntax trees");
    flag("--print-bytecode", options_.print_bytecode, "Print bytecode");
    flag("--print-feedback", options_.print_feedback, "Print what the interpreter recorded");
    optional_value("--print-ir", options_.print_ir,
                   "Print the final graph; with =PASS after that pass, with =all after each");
    flag("--print-llvm", options_.print_llvm, "Print LLVM IR");
    flag("--print-code", options_.print_code, "Print machine code");
    option("--filter", "FUNCTION", "Print only for functions of this name",
           [&](std::string name) { options_.filter = std::move(name); });

    group("Follow (on standard error)");
    flag("--trace-opt", command_.traces.optimization, "Compiling and inlining");
    flag("--trace-deopt", command_.traces.deoptimization, "Failed guards and invalidated code");
    flag("--trace-osr", command_.traces.osr, "Entries into running loops");
    flag("--trace-ic", command_.traces.inline_caches, "Changes to inline caches");
    flag("--trace-shapes", command_.traces.shapes, "New and retired shapes");
    flag("--trace-gc", command_.traces.collections, "Collections");
    flag("--remarks", command_.traces.remarks, "What passes did, and why they could not");
    optional_value("--stats", command_.statistics_file, "Print totals at exit; with =FILE, write them there as JSON");
  }

  void add_experiment_options() {
    group("See (in a file, which =FILE names)");
    output_file("--explore", command_.outputs.page, "shoal.html", "A page that shows what the engine did, and why");
    output_file("--trace-events", command_.outputs.trace_events, "shoal.trace.json", "A trace for Perfetto");
    output_file("--cpu-prof", command_.outputs.cpu_profile, "shoal.cpuprofile", "A profile for Chrome's DevTools");
    option("--dump-dot", "DIR", "Each graph after each pass, for Graphviz",
           [&](std::string folder) { command_.outputs.dot_folder = std::move(folder); });
    flag("--perf", options_.perf, "The names of compiled functions, for Linux perf");

    group("Experiment");
    ExperimentOptions& wanted = command_.experiment;
    flag("--list-passes", wanted.lists_passes, "Print a line for each pass, with its parameters");
    option("--passes", "A,B", "Run these passes, each NAME[:PARAMETER=VALUE...], in both optimizing tiers",
           [&](const std::string& list) { wanted.passes = CLI::detail::split(list, ','); });
    option("--disable-pass", "PASS", "Leave a pass out", [&](std::string name) {
      wanted.disabled_passes.push_back(std::move(name));
    })->delimiter(',');
    option("--pass-parameter", "PASS:NAME=VALUE", "Set a parameter for every run of a pass",
           [&](std::string setting) { wanted.parameters.push_back(std::move(setting)); });
    number("--opt-bisect", "N", "Make only the first N rewrites, and name the last", wanted.rewrite_limit, 0,
           INT64_MAX);
    option("--load-pass", "FILE", "Load passes and policies from a plugin, FILE.so or FILE.js",
           [&](std::string file) { wanted.plugins.push_back(std::move(file)); });
    option("--llvm-passes", "PIPELINE", "Have LLVM run these of its own passes, spelt as for its opt",
           [&](std::string pipeline) { wanted.llvm_passes = std::move(pipeline); });
    option("--dump-ir", "DIR", "Write each graph, as it was built, to a file in DIR",
           [&](std::string folder) { wanted.dump_folder = std::move(folder); });
    option("--dump-ir-after", "PASS|all", "Write it after this pass instead",
           [&](std::string stage) { wanted.dumped_stage = std::move(stage); });
    optional_value("--counts", wanted.counts_file, "Count guards, allocations, calls and more; with =FILE, as JSON");
    option("--save-feedback", "FILE", "Write what this run has learnt to FILE",
           [&](std::string file) { wanted.feedback_to_save = std::move(file); });
    option("--load-feedback", "FILE", "Compile from what an earlier run saved",
           [&](std::string file) { wanted.feedback_to_load = std::move(file); });
  }

  void add_memory_and_test_options() {
    group("Check");
    flag("--verify", options_.verify, "Verify graphs after each pass, and the heap before each collection");
    number("--stress-gc", "N", "Collect every N allocations", options_.stress_gc, 1, UINT32_MAX);
    number("--stress-deopt", "N", "Fail every Nth guard", options_.stress_deopt, 1, UINT32_MAX);

    group("Memory");
    number("--max-old-space-size", "MB", "Limit the heap (default 4096)", options_.max_old_space_bytes, 1,
           kMaxHeapMegabytes, 20);
    number("--max-semi-space-size", "MB", "Limit the nursery (default 32)", options_.max_semi_space_bytes, 1,
           kMaxHeapMegabytes, 20);
    number("--stack-size", "KB", "Limit the stack (default 4096)", options_.stack_bytes, kMinStackKilobytes,
           kMaxStackKilobytes, 10);
    number("--code-space-size", "KB", "Limit machine code (default 262144)", options_.code_space_bytes, 256, 1 << 20,
           10);
    option("--code-cache", "DIR", "Keep bytecode in DIR between runs",
           [&](std::string folder) { command_.code_cache = std::move(folder); });

    group("Collector");
    gc::Switches& collector = options_.collector;
    number("--gc-threads", "N", "Threads beside the program's (default: the spare processors, up to 3)",
           collector.threads, 0, 64);
    turn_off("--no-parallel-scavenge", collector.parallel_scavenge, "Scavenge on the program's thread alone");
    turn_off("--no-concurrent-marking", collector.concurrent_marking, "Do not mark in the background");
    turn_off("--no-incremental-marking", collector.incremental_marking, "Do not mark in steps to keep up");
    turn_off("--no-black-allocation", collector.black_allocation, "Trace cells that become old during marking");
    turn_off("--no-concurrent-sweeping", collector.concurrent_sweeping, "Sweep and unmap in the pause");
    turn_off("--no-compaction", collector.compaction, "Never move an old cell");
    turn_off("--no-pretenuring", collector.pretenuring, "Copy cells even from sites whose cells keep surviving");

    group("Test hooks");
    flag("--expose-gc", command_.shell.expose_gc, "Define gc()");
    flag("--test262", command_.shell.test262,
         "Define $262, ignore unhandled rejections, and never guess that FILE is a module");
    flag("--allow-natives-syntax", options_.allow_natives_syntax, "Allow %OptimizeFunctionOnNextCall and its kin");
  }

  CLI::App app_{"Shoal, a JavaScript engine.", "shoal"};
  Command command_;
  bool names_llvm_ = false;
  Options& options_ = command_.shell.engine;
};

}  // namespace

tl::expected<Command, int> parse_command_line(int argc, char** argv) { return Parser().parse(argc, argv); }

}  // namespace shoal::shell
