#include "engine/engine.h"

#include <gtest/gtest.h>

#include <thread>

#include "gc/rooted.h"
#include "runtime/conversions.h"

namespace shoal {
namespace {

std::string evaluate(Engine& engine, std::u16string text) {
  const Result<Value> result = engine.run_script({"test.js", std::move(text)});
  const StackScope scope(engine);
  return (result ? "" : "threw ") + (*to_string(engine, result ? *result : engine.take_exception()))->to_utf8(engine);
}

TEST(EngineTest, KeepsGlobalsBetweenScriptsAndAfterErrors) {
  Engine engine;
  EXPECT_EQ(evaluate(engine, u"let total = 40; total += 2"), "42");
  EXPECT_EQ(evaluate(engine, u"let total"), "threw SyntaxError: Identifier 'total' has already been declared");
  EXPECT_EQ(evaluate(engine, u"total"), "42");
}

TEST(EngineTest, EnginesShareNothing) {
  Engine first;
  Engine second;
  evaluate(first, u"Array.prototype.extra = 1");
  EXPECT_EQ(evaluate(second, u"[].extra"), "undefined");
  EXPECT_EQ(evaluate(first, u"[].extra"), "1");
}

TEST(EngineTest, EnginesRunOnSeveralThreads) {
  std::string results[2];
  const auto work = [](std::string& result) {
    Engine engine({.stack_bytes = 1 << 20});
    result = evaluate(engine, u"let list = null; for (let i = 0; i < 300000; i++) list = { i, list }; list.list.i");
  };
  std::thread other(work, std::ref(results[0]));
  work(results[1]);
  other.join();
  EXPECT_EQ(results[0], "299998");
  EXPECT_EQ(results[1], "299998");
}

TEST(EngineTest, RootedValueSurvivesCollections) {
  Engine engine({.verify = true});
  const auto kept =
      std::make_unique<gc::Rooted<Value>>(engine.heap, *engine.run_script({"test.js", u"['a', 'b'].join('')"}));
  engine.heap.collect(gc::CollectionKind::Scavenge);
  engine.heap.collect(gc::CollectionKind::Major);
  EXPECT_EQ(kept->get().as<String>()->to_utf8(engine), "ab");
}

}  // namespace
}  // namespace shoal
