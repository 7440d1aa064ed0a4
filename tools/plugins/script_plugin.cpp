#include "tools/plugins/script_plugin.h"

#include <condition_variable>
#include <cstring>
#include <mutex>

#include "gc/rooted.h"
#include "runtime/array.h"
#include "tools/plugins/graph_bindings.h"
#include "tools/shell/files.h"
#include "tools/shell/host.h"

namespace shoal::plugins {
namespace {

using shell::text_value;

constexpr char16_t kPrelude[] =
#include "plugin_prelude.inc"
    ;

// The message and the place of the pending exception.
std::string take_complaint(PluginEngine& engine, Value explain) {
  const Value error = engine.take_exception();
  const Result<Value> text = call(engine, explain, Value::undefined(), {error});
  engine.take_exception();
  return text ? text->as<String>()->to_utf8(engine) : describe(engine, error);
}

class Thread {
 public:
  // The work gets the engine, and the object that the prelude evaluates to.
  using Work = std::function<Result<void>(PluginEngine&, Value prelude)>;

  // Zero, or an errno.
  int start() {
    return shell::start_engine_thread(settings_.engine, [this] { serve(); });
  }

  // The error tells what the work threw.
  tl::expected<void, std::string> run(const Work& work) {
    const std::scoped_lock turn(turn_);
    std::unique_lock lock(mutex_);
    work_ = &work;
    changed_.notify_one();
    changed_.wait(lock, [&] { return !work_; });
    return outcome_;
  }

 private:
  [[noreturn]] void serve() {
    PluginEngine engine(settings_);
    engine.heap.set_stack_base(__builtin_frame_address(0));
    const StackScope scope(engine);
    const Value make_prelude = *engine.run_script({"shoal:plugin", kPrelude});
    const gc::Rooted<Value> prelude(engine.heap,
                                    *call(engine, make_prelude, Value::undefined(), {make_graph_bindings(engine)}));
    for (std::unique_lock lock(mutex_);;) {
      changed_.wait(lock, [&] { return work_ != nullptr; });
      outcome_ = {};
      if (!(*work_)(engine, prelude)) {
        const Value explain = own_data_value(engine, prelude.get().as<Object>(), shell::key(engine, "explain"));
        outcome_ = tl::make_unexpected(take_complaint(engine, explain));
      }
      work_ = nullptr;
      changed_.notify_one();
    }
  }

  const shell::ShellOptions settings_{.engine = {.max_tier = Tier::Quick, .predictable = true}, .argv = {"shoal"}};
  std::mutex turn_;
  std::mutex mutex_;
  std::condition_variable changed_;
  const Work* work_ = nullptr;
  tl::expected<void, std::string> outcome_;
};

Result<Value> ask(Runtime& rt, Value prelude, std::string_view method, std::initializer_list<Value> arguments = {}) {
  return invoke(rt, prelude, shell::key(rt, method), arguments);
}

Value number(uint64_t count) { return Value::number(static_cast<double>(count)); }

Result<Value> ask(Runtime& rt, Value prelude, const ir::TieringQuestion& q) {
  return ask(rt, prelude, "tiering",
             {text_value(rt, q.function), text_value(rt, q.tier), Value::boolean(q.is_for_loop), number(q.calls),
              number(q.iterations), number(q.size), number(q.discards), Value::boolean(q.verdict)});
}

Result<Value> ask(Runtime& rt, Value prelude, const ir::InliningQuestion& q) {
  return ask(rt, prelude, "inlining",
             {text_value(rt, q.caller), text_value(rt, q.callee), text_value(rt, q.tier), number(q.size),
              number(q.inlined_size), number(q.depth), Value::number(q.frequency), Value::boolean(q.verdict)});
}

auto make_policy(Thread& thread, const ir::Plugin& plugin, std::string_view name) {
  return [&thread, name, fail = plugin.fail](const auto& question) {
    bool verdict = false;
    const auto done = thread.run([&](PluginEngine& engine, Value prelude) -> Result<void> {
      verdict = TRY(ask(engine, prelude, question)).is_true();
      return {};
    });
    if (!done) fail(fmt::format("its {} policy threw {}", name, done.error()));
    return verdict;
  };
}

void run_pass(Thread& thread, int32_t index, ir::Graph& graph) {
  GraphSession session(graph);
  const auto done = thread.run([&](PluginEngine& engine, Value prelude) {
    engine.session = &session;
    const Result<Value> result = ask(engine, prelude, "run", {Value::number(index)});
    engine.session = nullptr;
    return result ? Result<void>() : Failure(Thrown{});
  });
  if (!done) graph.pass.fail(session.thrown_at, "it threw " + done.error());
}

// From [name, description, parameter, default value, ...].
Result<ir::Pass> read_pass(Runtime& rt, Value row) {
  ValueList items(rt.heap);
  TRY(list_from_array_like(rt, row, items));
  ir::Pass pass{.name = TRY(shell::to_text(rt, items[0])), .description = TRY(shell::to_text(rt, items[1]))};
  for (size_t i = 2; i + 1 < items.size(); i += 2)
    pass.parameters[TRY(shell::to_text(rt, items[i]))] = TRY(to_number(rt, items[i + 1]));
  return pass;
}

}  // namespace

tl::expected<void, std::string> load_script(const std::string& file, ir::Plugin& plugin) {
  const auto bytes = shell::read_file(file);
  if (!bytes) return tl::make_unexpected(std::strerror(bytes.error()));
  if (bytes->starts_with("\xff\xfe") || bytes->starts_with("\xfe\xff"))
    return tl::make_unexpected("it is saved as UTF-16; save it as UTF-8");
  Thread& thread = *new Thread;
  if (const int error = thread.start()) return tl::make_unexpected(std::strerror(error));
  return thread.run([&](PluginEngine& engine, Value prelude) -> Result<void> {
    engine.modules.install_require(shell::real_path(file));
    TRY(engine.run_script(shell::decode_source(file, *bytes)));
    ValueList rows(engine.heap);
    TRY(list_from_array_like(engine, TRY(ask(engine, prelude, "passes")), rows));
    for (int32_t i = 0; i < std::ssize(rows); ++i) {
      plugin.passes.push_back(TRY(read_pass(engine, rows[i])));
      plugin.passes.back().run = [&thread, i](ir::Graph& graph) { run_pass(thread, i, graph); };
    }
    if (TRY(ask(engine, prelude, "has", {text_value(engine, "tiering")})).is_true())
      plugin.policies.tiering = make_policy(thread, plugin, "tiering");
    if (TRY(ask(engine, prelude, "has", {text_value(engine, "inlining")})).is_true())
      plugin.policies.inlining = make_policy(thread, plugin, "inlining");
    return {};
  });
}

}  // namespace shoal::plugins
