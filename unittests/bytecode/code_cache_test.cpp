#include "bytecode/code_cache.h"

#include <filesystem>
#include <fstream>

#include "bytecode/printer.h"
#include "bytecode/serialization.h"
#include "unittests/bytecode/compile.h"

namespace shoal::bytecode {
namespace {

namespace fs = std::filesystem;
using frontend::Goal;

std::string listing(const FunctionDescription& root) {
  std::string text;
  for_each_function(root,
                    [&](const FunctionDescription& function) { text += print_bytecode(function, *function.code); });
  return text;
}

TEST(Serialization, KeepsEveryFunction) {
  const auto original = compile(kEveryConstruct, Goal::Module);
  const auto copy = deserialize(serialize(*original));
  ASSERT_NE(copy, nullptr);
  EXPECT_EQ(listing(*copy), listing(*original));
  EXPECT_EQ(copy->code->module->requests[1].attributes, original->code->module->requests[1].attributes);
}

TEST(Serialization, NoticesMissingBytes) {
  const std::string bytes = serialize(*compile(u"1 + 2"));
  for (size_t size = 0; size < bytes.size(); ++size) EXPECT_EQ(deserialize(bytes.substr(0, size)), nullptr) << size;
}

class CodeCacheTest : public testing::Test {
 protected:
  static constexpr std::u16string_view kSource = u"{ let a = 1; function f() { return () => a } }";

  void SetUp() override {
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    store();
  }
  void TearDown() override { fs::remove_all(folder_); }

  std::unique_ptr<CodeCache> open() const { return *CodeCache::open(folder_); }
  fs::path only_file() const { return fs::directory_iterator(folder_)->path(); }
  void store() const {
    const auto cache = open();
    cache->add(key_, compile(kSource, Goal::Script, true));
    ASSERT_TRUE(cache->flush());
  }

  std::string folder_ = testing::TempDir() + "shoal-cache-XXXXXX";
  CodeCache::Hash key_ = CodeCache::key_of({.source = kSource}, {});
};

TEST_F(CodeCacheTest, GainsTheFunctionsThatALaterRunCalls) {
  const auto cache = open();
  const FunctionDescription& inner = *cache->find(key_)->code->functions[0];
  ASSERT_EQ(inner.code, nullptr);
  inner.code = *compile_skipped(inner, kSource, {}, {});
  ASSERT_TRUE(cache->flush());
  EXPECT_EQ(listing(*open()->find(key_)->code->functions[0]), listing(inner));
}

TEST_F(CodeCacheTest, TellsSourcesAndGoalsApart) {
  EXPECT_EQ(open()->find(CodeCache::key_of({.source = u"1"}, {})), nullptr);
  EXPECT_EQ(open()->find(CodeCache::key_of({.goal = Goal::Module, .source = kSource}, {})), nullptr);
  EXPECT_EQ(open()->find(CodeCache::key_of({.source = kSource}, {.allows_natives_syntax = true})), nullptr);
}

TEST_F(CodeCacheTest, IgnoresAnyChangedByte) {
  std::fstream file(only_file(), std::ios::in | std::ios::out | std::ios::binary);
  const auto flip = [&](std::streamoff offset) {
    const int byte = file.seekg(offset).get();
    file.seekp(offset).put(static_cast<char>(byte ^ 1)).flush();
  };
  for (std::streamoff offset = 0; offset < static_cast<std::streamoff>(fs::file_size(only_file())); ++offset) {
    flip(offset);
    EXPECT_EQ(open()->find(key_), nullptr) << offset;
    flip(offset);
  }
  EXPECT_NE(open()->find(key_), nullptr);
}

TEST_F(CodeCacheTest, ReplacesATruncatedEntry) {
  for (const uintmax_t size : {fs::file_size(only_file()) - 1, uintmax_t{10}, uintmax_t{0}}) {
    fs::resize_file(only_file(), size);
    EXPECT_EQ(open()->find(key_), nullptr);
    store();
    EXPECT_NE(open()->find(key_), nullptr);
  }
}

TEST_F(CodeCacheTest, RefusesAFileAsItsFolder) {
  const auto cache = CodeCache::open(only_file());
  ASSERT_FALSE(cache);
  EXPECT_NE(cache.error().find("Not a directory"), std::string::npos) << cache.error();
}

}  // namespace
}  // namespace shoal::bytecode
