#include "tools/shell/repl.h"

#include <dlfcn.h>
#include <editline/readline.h>
#include <unistd.h>

#include <clocale>
#include <cstdlib>

#include "base/unicode.h"
#include "runtime/scripts.h"
#include "tools/shell/files.h"
#include "tools/shell/host.h"
#include "tools/shell/inspect.h"

namespace shoal::shell {
namespace {

constexpr int kHistoryLength = 1000;

// libedit is loaded only here, since linking it would delay every script's start.
class LineReader {
 public:
  LineReader()
      : is_terminal_(isatty(STDIN_FILENO)), library_(is_terminal_ ? dlopen("libedit.so.2", RTLD_NOW) : nullptr) {
    if (!library_) return;
    std::setlocale(LC_CTYPE, "");
    if (const char* home = std::getenv("HOME")) history_file_ = std::string(home) + "/.shoal_history";
    function<decltype(using_history)>("using_history")();
    function<decltype(stifle_history)>("stifle_history")(kHistoryLength);
    if (!history_file_.empty()) function<decltype(read_history)>("read_history")(history_file_.c_str());
  }

  bool is_terminal() const { return is_terminal_; }

  std::optional<std::string> read(const char* prompt) {
    if (!library_) {
      if (is_terminal_) write_all(STDOUT_FILENO, prompt);
      return read_line();
    }
    const std::unique_ptr<char, decltype(&std::free)> line(function<decltype(readline)>("readline")(prompt), std::free);
    if (!line) return std::nullopt;
    if (*line) function<decltype(add_history)>("add_history")(line.get());
    if (!history_file_.empty()) function<decltype(write_history)>("write_history")(history_file_.c_str());
    return line.get();
  }

 private:
  template <typename Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(dlsym(library_, name));
  }

  bool is_terminal_;
  void* library_;
  std::string history_file_;
};

// Null if more input could complete the text.
Result<Function*> compile_entry(Shell& shell, const std::u16string& text, bool may_continue) {
  const auto compile = [&](std::u16string source) {
    return compile_script(shell, shell.make_script({"[repl]", std::move(source)}));
  };
  // Braces are taken for an object where they can be.
  if (text.starts_with(u'{')) {
    if (const Result<Function*> expression = compile(u"(" + text + u")")) return expression;
    shell.take_exception();
  }
  const Result<Function*> script = compile(text);
  if (script || !may_continue ||
      !(is_incomplete(shell, text) || (text.starts_with(u'{') && is_incomplete(shell, u"(" + text))))
    return script;
  shell.take_exception();
  return nullptr;
}

Result<void> evaluate_entry(Shell& shell, Function* entry) {
  const Value result = TRY(call(shell, entry, shell.realm().global_object()));
  put_global(shell, "_", result);
  TRY(shell.finish_task());
  shell.write(Stream::Output, TRY(inspect(shell, result)) + '\n');
  return shell.run_event_loop(false);
}

}  // namespace

void run_repl(Shell& shell) {
  LineReader reader;
  if (reader.is_terminal())
    shell.write(Stream::Output,
                "Shoal " SHOAL_VERSION ". Leave with .exit or Ctrl-D; drop an unfinished entry with .break.\n");
  std::u16string text;
  for (bool has_input = true; has_input;) {
    const std::optional<std::string> line = reader.read(text.empty() ? "> " : "... ");
    has_input = line.has_value();
    if (line == ".exit") return;
    if (line == ".break") text.clear();
    if (line == ".break" || (text.empty() && line.value_or("").empty())) continue;
    text += utf8_to_utf16(line.value_or("")) + u'\n';
    const Result<Function*> entry = compile_entry(shell, text, has_input);
    if (entry && !*entry) continue;
    text.clear();
    if (!entry || !evaluate_entry(shell, *entry)) shell.report_exception(false);
  }
  // Piped input has had no time for its timers.
  while (!shell.run_event_loop(!reader.is_terminal())) shell.report_exception(false);
}

}  // namespace shoal::shell
