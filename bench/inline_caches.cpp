// Property access in the interpreter, by the number of shapes that a site sees. One item is one access.
#include <benchmark/benchmark.h>

#include <string>

#include "base/unicode.h"
#include "engine/engine.h"

namespace shoal {
namespace {

constexpr int kObjects = 1024;

// `statement` runs once for each object `o`.
void access(benchmark::State& state, const char* statement) {
  const std::string source =
      "const objects = Array.from({ length: " + std::to_string(kObjects) +
      " }, (_, i) => {"
      "  const o = Object.create(classes[i % classes.length]); o.x = i; o.list = [i]; return o; });"
      "const keys = ['x', 'list'];"
      "(function () { let r; for (let i = 0; i < objects.length; i++) { const o = objects[i]; " +
      statement + "; } })";
  Engine engine({.max_tier = Tier::Interpreter});
  const StackScope scope(engine);
  const std::string classes =
      "const classes = Array.from({ length: " + std::to_string(state.range(0)) + " }, () => ({ inherited: 1 }));";
  const Value loop = *engine.run_script({"access.js", utf8_to_utf16(classes + source)});
  for ([[maybe_unused]] auto iteration : state) SHOAL_CHECK(call(engine, loop, Value::undefined()));
  state.SetItemsProcessed(state.iterations() * kObjects);
}

void shape_counts(benchmark::internal::Benchmark* benchmark) { benchmark->ArgName("shapes")->Arg(1)->Arg(4)->Arg(64); }

BENCHMARK_CAPTURE(access, nothing, "r = o")->Arg(1);
BENCHMARK_CAPTURE(access, load, "r = o.x")->Apply(shape_counts);
BENCHMARK_CAPTURE(access, load_inherited, "r = o.inherited")->Apply(shape_counts);
BENCHMARK_CAPTURE(access, load_keyed, "r = o[keys[i & 1]]")->Apply(shape_counts);
BENCHMARK_CAPTURE(access, store, "o.x = i")->Apply(shape_counts);
BENCHMARK_CAPTURE(access, add_and_delete, "o.y = i; delete o.y")->Apply(shape_counts);

}  // namespace
}  // namespace shoal
