// shoal-blame: finds where compiled code disagrees with the interpreter, names the rewrite, and shrinks the program.
#include <fmt/core.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstring>

#include "tools/blame/investigation.h"

namespace {

using namespace shoal::blame;
namespace fs = std::filesystem;

constexpr int kBadUsage = 2;

int bad_usage(std::string_view message) {
  fmt::print(stderr, "shoal-blame: {}\n", message);
  return kBadUsage;
}

// What these print, or do to the search, would pass for a difference between the tiers.
bool is_in_the_way(std::string_view option) {
  constexpr std::string_view kPrefixes[] = {"--print-", "--trace-",     "--remarks", "--stats",
                                            "--counts", "--opt-bisect", "--dump-",   "--cpu-prof"};
  return std::ranges::any_of(kPrefixes, [&](std::string_view prefix) { return option.starts_with(prefix); });
}

int blame(Case& the_case, const std::string& output) {
  if (const auto option = std::ranges::find_if(the_case.options, is_in_the_way); option != the_case.options.end())
    return bad_usage(*option + " cannot be used here, since it changes what the program prints");
  std::error_code error;
  the_case.shell = fs::read_symlink("/proc/self/exe", error).replace_filename("shoal");
  if (!fs::exists(the_case.shell, error)) return bad_usage("cannot find " + the_case.shell);

  std::string folder = output.empty() ? (fs::temp_directory_path(error) / "shoal-blame-XXXXXX").string() : output;
  if (!output.empty()) fs::create_directories(folder, error);
  if (output.empty() ? !mkdtemp(folder.data()) : access(folder.c_str(), W_OK) != 0)
    return bad_usage(fmt::format("cannot write in {}: {}", folder, std::strerror(errno)));
  the_case.folder = folder;
  const std::string kept = (the_case.folder / "shrunk").concat(fs::path(the_case.file).extension().string());
  if (fs::equivalent(kept, the_case.file, error))
    return bad_usage("the shrunk program would overwrite " + the_case.file);
  const auto agree = investigate(the_case);
  if (output.empty()) fs::remove_all(folder, error);
  return !agree ? bad_usage(agree.error()) : *agree ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  Case the_case;
  std::string output;
  CLI::App app("Finds where compiled code disagrees with the interpreter, names the rewrite, and shrinks the program.",
               "shoal-blame");
  app.add_option("FILE", the_case.file, "The program")->required()->check(CLI::ExistingFile);
  app.add_option("--output", output, "Keep before.ir, after.ir and shrunk.js in this folder")->type_name("DIR");
  app.add_option("--timeout", the_case.timeout_seconds, "How much longer than the interpreter is a hang (default 10)")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.01, 1e5));
  app.add_flag_callback("--no-shrink", [&] { the_case.shrinks = false; }, "Stop once the rewrite is found");
  app.allow_extras();
  app.footer(
      "Other options, such as --load-pass=FILE, go to shoal.\n"
      "Exit status: 0 if all tiers agree; 1 if not; 2 for bad usage, or a program that cannot be compared.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }
  the_case.options = app.remaining();
  return blame(the_case, output);
}
