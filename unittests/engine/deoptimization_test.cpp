// Makes each kind of guard fail, in each kind of place, in each optimizing tier, and expects the interpreter's answer.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "base/event_log.h"
#include "base/unicode.h"
#include "engine/engine.h"
#include "runtime/conversions.h"

namespace shoal {
namespace {

struct Guess {
  std::string_view name;
  std::string_view setup;
  std::string_view expression;  // Of `x`, and of `change`, which runs `twist` when `x` is the bad argument.
  std::string_view good;
  std::string_view bad;
  std::string_view twist;
  std::string_view reason;
  std::string_view answer;
};

constexpr Guess kGuesses[] = {
    {"type", "", "x + 1", "1", "'a'", "", "type", "a1"},
    {"shape", "", "x.p", "{p: 1}", "{q: 0, p: 7}", "", "shape", "7"},
    {"overflow", "", "x + 1", "1", "2147483647", "", "overflow", "2147483648"},
    {"negative_zero", "", "Object.is(x * -5, -0)", "1", "0", "", "negative-zero", "true"},
    {"fraction", "", "x / 2", "4", "3", "", "not-an-integer", "1.5"},
    {"bounds", "const a = [1, 2, 3]", "a[x]", "1", "3", "", "bounds", "undefined"},
    {"typed_bounds", "const a = new Int32Array(3)", "a[x]", "1", "-1", "", "bounds", "undefined"},
    {"hole", "const a = new Array(3); a[1] = 5", "a[x]", "1", "2", "", "hole", "undefined"},
    {"double_hole", "const a = new Array(3); a[1] = 0.5", "a[x]", "1", "2", "", "hole", "undefined"},
    {"call_target", "const one = () => 1, two = () => 2", "x()", "one", "two", "", "call-target", "2"},
    {"unreached", "", "x > 0 ? 1 : 'other'", "1", "0", "", "unreached", "other"},
    {"virtual_object", "", "(o => (o.q = x + 1, o.p + o.q))({p: 'p', q: 0})", "1", "'a'", "", "type", "pa1"},
    // The assumption breaks in a call that the optimized frame is waiting for.
    {"prototype", "class C { m() { return 1; } }; const c = new C", "(change(x), c.m())", "1", "2",
     "C.prototype.m = () => 9", "invalidated", "9"},
    {"global", "var g = 1", "(change(x), g)", "1", "2", "g = 8", "invalidated", "8"},
    {"field_type", "const o = {p: 1}; o.p = 2", "(change(x), o.p)", "1", "2", "o.p = 0.25", "invalidated", "0.25"},
    {"indexed_prototype", "const a = [1, , 3]", "(change(x), a[1])", "1", "2", "Array.prototype[1] = 4", "invalidated",
     "4"},
};

struct Place {
  std::string_view name;
  // Defines `run(good, bad)`, which warms the expression E up and then returns its value for the bad argument.
  std::string_view program;
  size_t frames;  // That an exit rebuilds, at least.
  bool is_loop;
};

constexpr std::string_view kCallOften =
    "function run(good, bad) { for (let i = 0; i < 12; i++) f(good); return f(bad); }";

constexpr Place kPlaces[] = {
    {"function", "function f(x) { return E; }", 1, false},
    {"inlined", "function h(x) { return E; } function i(x) { return [h(x)]; } function f(x) { return i(x)[0]; }", 3,
     false},
    {"try", "function f(x) { let r; try { r = E; throw r; } catch (e) { return e; } finally { r = 0; } }", 1, false},
    {"generator",
     "function* h(x) { yield 0; yield E; } function f(x) { const g = h(x); g.next(); return g.next().value; }", 1,
     false},
    {"loop",
     "function run(good, bad) { const xs = [bad, good]; let r; for (let i = 39; i >= 0; i--) { const x = xs[+(i > 0)]; "
     "r = E; } return r; }",
     1, true},
};

struct Outcome {
  std::string answer;
  std::vector<event::Deoptimized> exits;
  int loop_entries = 0;
};

Outcome run(const Guess& guess, const Place& place, Tier tier) {
  Options options{.tiers = {true}, .predictable = true, .verify = true};
  options.tiers[static_cast<size_t>(tier)] = true;
  options.thresholds[static_cast<size_t>(tier)] = 3;
  options.osr_percentage = place.is_loop ? 200 : 100'000;
  Engine engine(options);
  const StackScope scope(engine);
  Outcome outcome;
  engine.events().listen<event::Deoptimized>([&](const event::Deoptimized& exit) { outcome.exits.push_back(exit); });
  engine.events().listen<event::EnteredLoop>([&](const event::EnteredLoop& /*entry*/) { ++outcome.loop_entries; });

  std::string program(place.program);
  program.replace(program.find('E'), 1, guess.expression);
  // Reflect.apply keeps `twist` from being inlined.
  const std::string source = fmt::format(
      "{}; const bad = {}; function twist(x) {{ if (x === bad) {{ {} }} }}"
      "function change(x) {{ Reflect.apply(twist, null, [x]); }} {} {} String(run({}, bad))",
      guess.setup, guess.bad, guess.twist, program, place.is_loop ? "" : kCallOften, guess.good);
  const Result<Value> result = engine.run_script({"guess", utf8_to_utf16(source)});
  outcome.answer = result ? result->as<String>()->to_utf8(engine) : "threw " + describe(engine, engine.exception);
  return outcome;
}

class Deoptimization : public testing::TestWithParam<std::tuple<Guess, Place, Tier>> {};

TEST_P(Deoptimization, GivesTheInterpretersAnswer) {
  const auto& [guess, place, tier] = GetParam();
  EXPECT_EQ(run(guess, place, Tier::Interpreter).answer, guess.answer);

  const Outcome outcome = run(guess, place, tier);
  EXPECT_EQ(outcome.answer, guess.answer);
  EXPECT_EQ(outcome.loop_entries > 0, place.is_loop);
  std::string exits;
  for (const event::Deoptimized& exit : outcome.exits)
    exits += fmt::format(" {} with {} frames;", exit.reason, exit.frames.size());
  EXPECT_TRUE(std::ranges::any_of(outcome.exits,
                                  [&](const event::Deoptimized& exit) {
                                    return exit.reason == guess.reason && exit.tier == tier &&
                                           exit.frames.size() >= place.frames;
                                  }))
      << "the exits were" << exits;
}

INSTANTIATE_TEST_SUITE_P(Guards, Deoptimization,
                         testing::Combine(testing::ValuesIn(kGuesses), testing::ValuesIn(kPlaces),
                                          testing::Values(Tier::Quick, Tier::Llvm)),
                         [](const auto& test) {
                           return fmt::format("{}_in_{}_{}", std::get<0>(test.param).name, std::get<1>(test.param).name,
                                              name_of(std::get<2>(test.param)));
                         });

}  // namespace
}  // namespace shoal
