#include <fmt/core.h>

#include <algorithm>

#include "tools/shell/globals.h"
#include "tools/shell/inspect.h"
#include "tools/shell/shell.h"
#include "tools/shell/text_layout.h"

namespace shoal::shell {
namespace {

Result<Value> write_line(Runtime& rt, Stream stream, std::string line) {
  Shell& shell = Shell::of(rt);
  if (const size_t indentation = shell.console.indentation)
    line = std::string(indentation, ' ') + indent_lines(line, indentation);
  shell.write(stream, line.append("\n"));
  return Value::undefined();
}

template <Stream kStream>
Result<Value> log(Runtime& rt, const CallInfo& call) {
  return write_line(rt, kStream, TRY(format(rt, call.arguments())));
}

Result<Value> dir(Runtime& rt, const CallInfo& call) {
  return write_line(rt, Stream::Output, TRY(inspect_with_options(rt, call[0], call[1])));
}

Result<Value> trace(Runtime& rt, const CallInfo& call) {
  Object* holder = make_object(rt);
  put(rt, holder, "name", text_value(rt, "Trace"));
  put(rt, holder, "message", text_value(rt, TRY(format(rt, call.arguments()))));
  TRY(capture_stack_trace(rt, holder));
  return write_line(rt, Stream::Error, TRY(to_text(rt, TRY(get(rt, holder, rt.names.stack)))));
}

Result<Value> assert_true(Runtime& rt, const CallInfo& call) {
  if (to_boolean(call[0])) return Value::undefined();
  return write_line(rt, Stream::Error,
                    (call.count > 1 ? "Assertion failed: " : "Assertion failed") + TRY(format(rt, call.arguments(1))));
}

Result<Value> group(Runtime& rt, const CallInfo& call) {
  if (call.count) TRY(log<Stream::Output>(rt, call));
  Shell::of(rt).console.indentation += 2;
  return Value::undefined();
}

Result<Value> group_end(Runtime& rt, const CallInfo& /*call*/) {
  size_t& indentation = Shell::of(rt).console.indentation;
  indentation -= std::min<size_t>(indentation, 2);
  return Value::undefined();
}

Result<std::string> label_of(Runtime& rt, const CallInfo& call) {
  return call[0].is_undefined() ? "default" : to_text(rt, call[0]);
}

Result<Value> count(Runtime& rt, const CallInfo& call) {
  const std::string label = TRY(label_of(rt, call));
  return write_line(rt, Stream::Output, fmt::format("{}: {}", label, ++Shell::of(rt).console.counts[label]));
}

Result<Value> count_reset(Runtime& rt, const CallInfo& call) {
  Shell::of(rt).console.counts.erase(TRY(label_of(rt, call)));
  return Value::undefined();
}

Result<Value> time(Runtime& rt, const CallInfo& call) {
  Shell::of(rt).console.start_times.emplace(TRY(label_of(rt, call)), Shell::of(rt).milliseconds_running());
  return Value::undefined();
}

template <bool kEnds>
Result<Value> time_log(Runtime& rt, const CallInfo& call) {
  const std::string label = TRY(label_of(rt, call));
  auto& start_times = Shell::of(rt).console.start_times;
  if (!start_times.contains(label)) return write_line(rt, Stream::Error, "Warning: No such label '" + label + "'");
  const double elapsed = Shell::of(rt).milliseconds_running() - start_times[label];
  if (kEnds) start_times.erase(label);
  std::string line =
      elapsed < 1000 ? fmt::format("{}: {:.3f}ms", label, elapsed) : fmt::format("{}: {:.3f}s", label, elapsed / 1000);
  if (!kEnds && call.count > 1) line += " " + TRY(format(rt, call.arguments(1)));
  return write_line(rt, Stream::Output, line);
}

// Each column starts with its heading.
using Column = std::vector<std::string>;

std::string draw_table(const std::vector<Column>& columns) {
  std::vector<size_t> widths;
  for (const Column& column : columns) widths.push_back(width_of(std::ranges::max(column, {}, width_of)) + 2);
  const auto rule = [&](const char* left, const char* middle, const char* right) {
    std::string line = left;
    for (size_t index = 0; index < widths.size(); ++index) {
      for (size_t step = 0; step < widths[index]; ++step) line += "─";
      line += index + 1 < widths.size() ? middle : right;
    }
    return line;
  };
  std::string text = rule("┌", "┬", "┐\n");
  for (size_t row = 0; row < columns[0].size(); ++row) {
    for (size_t index = 0; index < columns.size(); ++index) {
      const std::string& cell = columns[index][row];
      text += "│ " + cell + std::string(widths[index] - width_of(cell) - 1, ' ');
    }
    text += row == 0 ? "│\n" + rule("├", "┼", "┤\n") : "│\n";
  }
  return text + rule("└", "┴", "┘");
}

Result<Value> table(Runtime& rt, const CallInfo& call) {
  if (!call[0].is_object()) return log<Stream::Output>(rt, call);
  KeyList rows(rt.heap);
  TRY(own_enumerable_string_keys(rt, call[0].as<Object>(), rows));
  const auto blank_column = [&](std::string heading) {
    Column column(rows.size() + 1);
    column[0] = std::move(heading);
    return column;
  };
  std::vector<Column> columns{blank_column("(index)")};
  Column values = blank_column("Values");
  for (size_t row = 0; row < rows.size(); ++row) {
    columns[0][row + 1] = rows[row].describe();
    const Value item = TRY(get(rt, call[0], rows[row]));
    if (!item.is_object()) {
      values[row + 1] = TRY(inspect(rt, item));
      continue;
    }
    KeyList keys(rt.heap);
    TRY(own_enumerable_string_keys(rt, item.as<Object>(), keys));
    for (const PropertyKey name : keys) {
      const auto found =
          std::find_if(columns.begin() + 1, columns.end(), [&](const Column& c) { return c[0] == name.describe(); });
      Column& column = found == columns.end() ? columns.emplace_back(blank_column(name.describe())) : *found;
      column[row + 1] = TRY(inspect(rt, TRY(get(rt, item, name)), 0));
    }
  }
  if (values != blank_column("Values")) columns.push_back(values);
  return write_line(rt, Stream::Output, draw_table(columns));
}

constexpr Row kConsole[] = {
    function_row("log", log<Stream::Output>, 0),
    function_row("info", log<Stream::Output>, 0),
    function_row("debug", log<Stream::Output>, 0),
    function_row("warn", log<Stream::Error>, 0),
    function_row("error", log<Stream::Error>, 0),
    function_row("dir", dir, 0),
    function_row("table", table, 0),
    function_row("trace", trace, 0),
    function_row("assert", assert_true, 0),
    function_row("group", group, 0),
    function_row("groupCollapsed", group, 0),
    function_row("groupEnd", group_end, 0),
    function_row("count", count, 0),
    function_row("countReset", count_reset, 0),
    function_row("time", time, 0),
    function_row("timeLog", time_log<false>, 0),
    function_row("timeEnd", time_log<true>, 0),
};

Result<Value> util_inspect(Runtime& rt, const CallInfo& call) {
  return text_value(rt, TRY(inspect_with_options(rt, call[0], call[1])));
}
Result<Value> util_format(Runtime& rt, const CallInfo& call) {
  return text_value(rt, TRY(format(rt, call.arguments())));
}

constexpr Row kUtil[] = {function_row("inspect", util_inspect, 2), function_row("format", util_format, 0)};

}  // namespace

void install_console(Runtime& rt) { put_global(rt, "console", make_host_object(rt, kConsole)); }

Object* make_util_module(Runtime& rt) { return make_host_object(rt, kUtil); }

}  // namespace shoal::shell
