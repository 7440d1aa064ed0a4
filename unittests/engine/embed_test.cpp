#include <gtest/gtest.h>

#include "engine/embed/shoal.h"

namespace shoal::embed {
namespace {

std::string text_of(const Result& result) { return result ? std::get<std::string>(*result) : result.error().message; }

TEST(Embedding, PassesEachKindOfValueBothWays) {
  Engine engine;
  const Value describe = *engine.evaluate("(...values) => values.map((v) => `${typeof v} ${v}`).join()");
  EXPECT_EQ(text_of(engine.call(describe, {Undefined(), nullptr, true, 1.5, "é", *engine.make_array({1.0, "a"})})),
            "undefined undefined,object null,boolean true,number 1.5,string é,object 1,a");
  const Value list = *engine.evaluate("[null, false, 7]");
  EXPECT_TRUE(std::holds_alternative<std::nullptr_t>(*engine.get(list, 0.0)));
  EXPECT_FALSE(std::get<bool>(*engine.get(list, 1.0)));
  EXPECT_EQ(std::get<double>(*engine.get(list, "2")), 7);
}

TEST(Embedding, ReferencesSurviveCollectionsAndTheirEngine) {
  std::vector<Value> objects;
  {
    Engine engine;
    objects.push_back(engine.make_object());
    ASSERT_TRUE(engine.set(objects[0], "name", "kept"));
    ASSERT_TRUE(engine.evaluate("for (let i = 0, all = []; i < 3e6; i++) all[i % 1e6] = { i };"));
    EXPECT_EQ(text_of(engine.get(objects[0], "name")), "kept");
  }
  EXPECT_TRUE(text_of(Engine().get(objects[0], "name")).starts_with("TypeError: This reference is not one of"));
}

TEST(Embedding, ErrorsCrossInBothDirections) {
  Engine engine;
  const auto relay = [&](std::span<const Value> arguments) -> Result {
    return arguments.empty() ? tl::make_unexpected(Error{"nothing to call {}"}) : engine.call(arguments[0]);
  };
  ASSERT_TRUE(engine.set(engine.global(), "relay", engine.make_function("relay", relay)));
  EXPECT_EQ(text_of(engine.evaluate("try { relay() } catch (error) { error.message }")), "nothing to call {}");
  EXPECT_EQ(text_of(engine.evaluate("try { relay(() => { throw 'mine' }) } catch (error) { error }")), "mine");
  EXPECT_TRUE(text_of(engine.evaluate("\nnull.x", "a.js")).ends_with("at a.js:2:6"));
  EXPECT_TRUE(text_of(engine.evaluate("1 +")).starts_with("SyntaxError"));
  EXPECT_TRUE(text_of(engine.call(1.0)).starts_with("TypeError"));
  EXPECT_TRUE(text_of(engine.evaluate("(function again() { relay(again) })()")).starts_with("RangeError"));
}

TEST(Embedding, RunsTheJobsOfPromises) {
  Engine engine;
  ASSERT_TRUE(engine.evaluate("var state = 'waiting'; Promise.resolve().then(() => state = 'done')"));
  EXPECT_EQ(text_of(engine.get(engine.global(), "state")), "done");
}

}  // namespace
}  // namespace shoal::embed
