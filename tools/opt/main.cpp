// shoal-opt: reads IR text, verifies it, runs passes over it, and prints the result.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <fstream>
#include <iostream>

#include "ir/parser.h"
#include "ir/pipeline.h"
#include "ir/printer.h"

namespace {

using namespace shoal;

constexpr int kBadInput = 1;
constexpr int kBadUsage = 2;

int fail(int status, std::string_view message) {
  fmt::print(stderr, "{}\n", message);
  return status;
}

int optimize(const std::string& file, const std::vector<std::string>& pass_names) {
  std::vector<const ir::Pass*> passes;
  for (const std::string& name : pass_names) {
    passes.push_back(ir::find_pass(name));
    if (!passes.back())
      return fail(kBadUsage, fmt::format("shoal-opt: there is no pass '{}'; --list-passes names them", name));
  }
  std::ifstream stream(file);
  if (file != "-" && !stream)
    return fail(kBadInput, fmt::format("shoal-opt: cannot read {}: {}", file, std::strerror(errno)));
  std::ostringstream text;
  text << (file == "-" ? std::cin.rdbuf() : stream.rdbuf());

  ir::Graph graph;
  if (const auto parsed = ir::parse(text.str(), graph); !parsed) {
    return fail(kBadInput,
                fmt::format("{}:{}:{}: {}", file, parsed.error().line, parsed.error().column, parsed.error().message));
  }
  if (const auto done = ir::run_pipeline(graph, passes, {.verify = true}); !done)
    return fail(kBadInput, fmt::format("{}: invalid graph {}", file, done.error()));
  fmt::print("{}", ir::print(graph));
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  CLI::App app("Reads IR text, verifies it, runs passes and prints the result.", "shoal-opt");
  std::string file;
  std::vector<std::string> passes;
  bool lists_passes = false;
  app.add_option("FILE", file, "IR text, or - for standard input");
  app.add_option("--passes", passes, "The passes to run, in order")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("A,B");
  app.add_flag("--list-passes", lists_passes, "Print a line for each pass");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }
  if (lists_passes) {
    fmt::print("{}", ir::list_passes());
    return 0;
  }
  return file.empty() ? fail(kBadUsage, "shoal-opt: name a file of IR text, or - for standard input")
                      : optimize(file, passes);
}
