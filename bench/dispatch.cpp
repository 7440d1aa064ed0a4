// The interpreter alone, on loops that each stress one kind of instruction. An item is one iteration.
#include <benchmark/benchmark.h>

#include "engine/engine.h"

namespace shoal {
namespace {

constexpr int32_t kIterations = 100'000;

// The setup runs once in each call, and the step once in each iteration.
void run_loop(benchmark::State& state, const std::u16string& setup, const std::u16string& step) {
  Engine engine({.max_tier = Tier::Interpreter});
  const StackScope scope(engine);
  const Result<Value> function =
      engine.run_script({"loop", u"(n) => {" + setup + u"; for (let i = 0; i < n; i++) {" + step + u"} }"});
  SHOAL_CHECK(function);
  for ([[maybe_unused]] auto iteration : state)
    SHOAL_CHECK(call(engine, *function, Value::undefined(), {Value::int32(kIterations)}));
  state.SetItemsProcessed(state.iterations() * kIterations);
}

BENCHMARK_CAPTURE(run_loop, empty, u"", u"");
BENCHMARK_CAPTURE(run_loop, int32, u"let x = 1", u"x = (x * 3 + i) & 0xffff");
BENCHMARK_CAPTURE(run_loop, double, u"let x = 0.5", u"x = x * 0.999 + 0.25");
BENCHMARK_CAPTURE(run_loop, branch, u"let x = 0", u"if (i & 1) x++; else x--");
BENCHMARK_CAPTURE(run_loop, context, u"let x = 0; () => x", u"x++");
BENCHMARK_CAPTURE(run_loop, property, u"const o = { x: 0 }", u"o.x = o.x + 1");
BENCHMARK_CAPTURE(run_loop, element, u"const a = [0, 0, 0, 0]", u"a[i & 3] = a[0] ^ i");
BENCHMARK_CAPTURE(run_loop, call, u"const f = (a, b) => a", u"f(i, n)");
BENCHMARK_CAPTURE(run_loop, generator, u"const g = (function* () { for (;;) yield })()", u"g.next()");

}  // namespace
}  // namespace shoal
