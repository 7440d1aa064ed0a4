// What the command line asks for.
#pragma once

#include "tools/explorer/session.h"
#include "tools/shell/experiment.h"
#include "tools/shell/shell.h"
#include "tools/shell/traces.h"

namespace shoal::shell {

inline constexpr int kBadUsage = 2;

struct Command {
  ShellOptions shell;
  TraceOptions traces;
  explorer::Outputs outputs;
  ExperimentOptions experiment;
  // Empty for standard error.
  std::optional<std::string> statistics_file;
  std::optional<std::string> code_cache;

  std::vector<std::string> includes;
  // With neither of these, the REPL runs. The file "-" is standard input.
  std::optional<std::string> file;
  std::optional<std::string> code;
  bool prints_result = false;
  bool is_module = false;
  bool is_strict = false;
};

// The error is the exit status, once help or a complaint has been printed.
tl::expected<Command, int> parse_command_line(int argc, char** argv);

}  // namespace shoal::shell
