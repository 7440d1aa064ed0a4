// shoal-opt: reads IR text, verifies it, runs passes over it, and prints or evaluates the result.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <fstream>
#include <iostream>

#include "ir/dot.h"
#include "ir/evaluator.h"
#include "ir/listing.h"
#include "ir/parser.h"
#include "ir/pipeline.h"
#include "ir/printer.h"
#include "tools/plugins/loader.h"

namespace {

using namespace shoal;

constexpr int kBadInput = 1;
constexpr int kBadUsage = 2;

struct Command {
  std::string file;
  std::vector<std::string> passes;
  std::vector<std::string> plugins;
  std::optional<std::vector<std::string>> arguments;
  std::optional<uint64_t> rewrite_limit;
  bool lists_passes = false;
  bool shows_remarks = false;
  bool prints_dot = false;
};

struct Failure {
  int status;
  std::string message;
};

using Outcome = tl::expected<void, Failure>;

tl::unexpected<Failure> bad_usage(std::string_view message) {
  return tl::make_unexpected(Failure{kBadUsage, fmt::format("shoal-opt: {}", message)});
}

tl::unexpected<Failure> bad_input(std::string_view place, std::string_view message) {
  return tl::make_unexpected(Failure{kBadInput, fmt::format("{}: {}", place, message)});
}

class Session {
 public:
  explicit Session(const Command& command) : command_(command) {}

  Outcome run() {
    ir::Policies unused;
    for (const std::string& plugin : command_.plugins) {
      if (const auto loaded = plugins::load(plugin, table_, unused); !loaded) return bad_usage(loaded.error());
    }
    if (command_.lists_passes) {
      fmt::print("{}", table_.list());
      return {};
    }
    if (command_.file.empty()) return bad_usage("name a file of IR text, or - for standard input");
    const auto pipeline = table_.parse(command_.passes);
    if (!pipeline) return bad_usage(pipeline.error());
    TRY(read());
    if (graph_.is_lowered && !pipeline->empty()) return bad_usage("no pass can run on a graph that is already lowered");
    TRY(optimize(*pipeline));
    if (command_.arguments) return evaluate(*command_.arguments);
    if (command_.prints_dot) {
      fmt::print("{}", ir::print_dot(graph_.inlinings[0].name, std::array{ir::Lister().list(graph_, "")}));
      return {};
    }
    fmt::print("{}", ir::print(graph_, graph_.positions.empty() ? ir::Origins::Hidden : ir::Origins::Shown));
    return {};
  }

 private:
  Outcome read() {
    const std::string& file = command_.file;
    std::ifstream stream(file);
    std::ostringstream buffer;
    errno = stream || file == "-" ? 0 : errno;
    buffer << (file == "-" ? std::cin.rdbuf() : stream.rdbuf());
    const std::string text = buffer.str();
    if (text.empty() && errno != 0)
      return bad_input("shoal-opt", fmt::format("cannot read {}: {}", file, std::strerror(errno)));
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
      return bad_input(file, "it is saved as UTF-16; save it as UTF-8");
    auto parsed = ir::parse(text, graph_);
    if (!parsed)
      return bad_input(fmt::format("{}:{}:{}", file, parsed.error().line, parsed.error().column),
                       parsed.error().message);
    lines_ = std::move(*parsed);
    return {};
  }

  // In the program if the text tells of one, else in the text.
  std::string place_of(ir::Origin origin) const {
    const auto found = graph_.positions.find(origin);
    if (found == graph_.positions.end()) return fmt::format("{}:{}", command_.file, origin.offset);
    return fmt::format("{}:{}:{}", graph_.inlinings[origin.inlining].file, found->second.line, found->second.column);
  }

  std::string place_of(const ir::Node* node) const {
    if (const auto line = lines_.find(node); line != lines_.end())
      return fmt::format("{}:{}", command_.file, line->second);
    return node && node->origin != ir::Origin() ? place_of(node->origin) : command_.file;
  }

  Outcome optimize(const ir::Pipeline& pipeline) {
    ir::RewriteLimit limit{.allowed = command_.rewrite_limit.value_or(0)};
    graph_.pass.limit = command_.rewrite_limit ? &limit : nullptr;
    graph_.pass.on_last_rewrite = [&](const ir::Rewrite& rewrite) {
      fmt::print(stderr, "[bisect] rewrite {}: {}: {}, at {}\n", limit.made, rewrite.pass, rewrite.what,
                 place_of(rewrite.origin));
    };
    graph_.pass.wants_remarks = command_.shows_remarks;
    const auto done = ir::run_pipeline(graph_, pipeline, {.verify = true});
    for (const ir::Remark& remark : graph_.pass.remarks) {
      fmt::print(stderr, "{}: {} [{}] {}\n", place_of(remark.origin), remark.is_done ? "done" : "missed", remark.pass,
                 remark.text);
    }
    return done ? Outcome() : bad_input(place_of(done.error().node), done.error().message);
  }

  Outcome evaluate(const std::vector<std::string>& arguments) {
    const auto trace = ir::run(graph_, arguments);
    if (!trace) return bad_usage(trace.error());
    fmt::print("{}", trace->lines);
    return trace->fault.empty() ? Outcome() : bad_input(place_of(trace->node), trace->fault);
  }

  const Command& command_;
  ir::PassTable table_;
  ir::Graph graph_;
  ir::NodeLines lines_;
};

}  // namespace

int main(int argc, char** argv) {
  Command command;
  CLI::App app("Reads IR text, verifies it, runs passes, and prints or evaluates the result.", "shoal-opt");
  app.add_option("FILE", command.file, "IR text, or - for standard input");
  app.add_option("--passes", command.passes, "The passes to run, each NAME[:PARAMETER=VALUE...], quick or llvm")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("A,B");
  app.add_option("--load-pass", command.plugins, "Load a plugin, FILE.so or FILE.js")
      ->allow_extra_args(false)
      ->type_name("FILE");
  app.add_flag("--list-passes", command.lists_passes, "Print a line for each pass");
  app.add_flag("--dot", command.prints_dot, "Print the result for Graphviz");
  app.add_flag("--remarks", command.shows_remarks, "Say what passes did, and why they could not");
  app.add_option("--opt-bisect", command.rewrite_limit, "Make only the first N rewrites, and name the last")
      ->type_name("N");
  app.add_flag("--run")->description(
      "Evaluate the graph, with the words that follow as its arguments, and print its trace");

  // An argument such as -1 would look like an option, so they are taken out first.
  std::vector<std::string> words;
  for (const std::string_view word : std::span(argv + 1, argc - 1)) {
    if (word == "--run") {
      command.arguments.emplace();
    } else {
      (command.arguments && !word.starts_with("--") ? *command.arguments : words).emplace_back(word);
    }
  }
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }
  const Outcome outcome = Session(command).run();
  if (!outcome) fmt::print(stderr, "{}\n", outcome.error().message);
  // A plugin's engine may still be waiting on its own thread.
  std::fflush(nullptr);
  std::_Exit(outcome ? 0 : outcome.error().status);
}
