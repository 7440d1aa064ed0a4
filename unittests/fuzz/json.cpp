// Any text as JSON. What JSON.parse accepts must mean the same as JavaScript, with a reviver, and when written again.
#include "engine/engine.h"
#include "gc/rooted.h"
#include "runtime/function.h"
#include "unittests/fuzz/target.h"

namespace shoal {
namespace {

constexpr std::u16string_view kCheck =
    uR"js(text => {
  const show = JSON.stringify;
  try {
    var value = JSON.parse(text);
  } catch (error) {
    return error instanceof SyntaxError;
  }
  const shown = show(value);
  return show(JSON.parse(shown)) === shown && show(JSON.parse(show(value, null, 1))) === shown &&
      show(JSON.parse(text, (key, item) => item)) === shown &&
      (shown.includes('__proto__') || show((0, eval)(`(${text})`)) === shown);
})js";

}  // namespace

void fuzz(std::string_view input) {
  static Engine engine({.jitless = true, .predictable = true});
  static const gc::Rooted<Value> check(engine.heap, *engine.run_script({"check.js", std::u16string(kCheck)}));
  const StackScope scope(engine);
  const Result<Value> verdict = call(engine, check.get(), Value::undefined(), {make_string_from_utf8(engine, input)});
  SHOAL_CHECK(verdict && *verdict == Value::boolean(true));
}

}  // namespace shoal

// The engine outlasts each input, and LeakSanitizer cannot follow the pointers in its heap.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] int __lsan_is_turned_off() { return 1; }
