// The front end on one large script: parser against pre-parser, and compiling against the code cache.
// The script is the file that SHOAL_BENCH_SCRIPT names, or else a made-up one.
#include <benchmark/benchmark.h>
#include <malloc.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "base/unicode.h"
#include "bytecode/code_cache.h"
#include "bytecode/generate.h"

namespace shoal {
namespace {

constexpr std::string_view kSample = R"(
  // Finds the entries that match, nearest first.
  function search@(table, key, options = {}) {
    const results = [];
    for (let index = 0; index < table.entries.length; index++) {
      const { name, weight } = table.entries[index];
      if (name.startsWith(key) && weight >= (options.minimum ?? 0.5)) results.push({ name, distance: index * 2 + 1 });
    }
    return results.sort((a, b) => a.distance - b.distance).map((entry) => `${entry.name}: found`);
  }
)";

std::u16string load_script() {
  std::string text;
  if (const char* path = std::getenv("SHOAL_BENCH_SCRIPT")) {
    std::ifstream file(path, std::ios::binary);
    SHOAL_CHECK(file.is_open());
    text.assign(std::istreambuf_iterator<char>(file), {});
  } else {
    for (int i = 0; i < 5000; ++i) text += std::string(kSample).replace(kSample.find('@'), 1, std::to_string(i));
  }
  return utf8_to_utf16(text);
}

// A process that reads its script once has to get each page of the tree from the system. A benchmark's loop would not.
enum class Memory : bool { Fresh, Reused };

// Times step(), in code units a second.
void measure(benchmark::State& state, const std::u16string& source, const auto& step, Memory memory = Memory::Fresh) {
  for ([[maybe_unused]] auto iteration : state) {
    if (memory == Memory::Fresh) {
      state.PauseTiming();
      malloc_trim(0);
      state.ResumeTiming();
    }
    SHOAL_CHECK(step());
  }
  state.SetItemsProcessed(state.iterations() * static_cast<int64_t>(source.size()));
}

void parse_everything(benchmark::State& state, Memory memory) {
  const std::u16string source = load_script();
  measure(state, source, [&] { return frontend::parse({.source = source}, {.is_lazy = false}).has_value(); }, memory);
}

// Inside a function that is skipped, all of the script is pre-parsed.
void preparse_everything(benchmark::State& state, Memory memory) {
  const std::u16string source = u"function skipped() {" + load_script() + u"\n}";
  measure(state, source, [&] { return frontend::parse({.source = source}, {}).has_value(); }, memory);
}

std::shared_ptr<bytecode::FunctionDescription> compile(std::u16string_view source, bool is_lazy) {
  return *bytecode::generate(**frontend::parse({.source = source}, {.is_lazy = is_lazy}), {});
}

void compile_script(benchmark::State& state, bool is_lazy) {
  const std::u16string source = load_script();
  measure(state, source, [&] { return compile(source, is_lazy) != nullptr; });
}

// Hashes the source, then reads, checks and unpacks what compile_script makes.
void load_from_cache(benchmark::State& state, bool is_lazy) {
  using bytecode::CodeCache;
  const std::u16string source = load_script();
  std::string folder = std::filesystem::temp_directory_path() / "shoal-bench-XXXXXX";
  SHOAL_CHECK(mkdtemp(folder.data()) != nullptr);
  const auto writer = *CodeCache::open(folder);
  writer->add(CodeCache::key_of({.source = source}, {}), compile(source, is_lazy));
  SHOAL_CHECK(writer->flush());
  measure(state, source,
          [&] { return (*CodeCache::open(folder))->find(CodeCache::key_of({.source = source}, {})) != nullptr; });
  std::filesystem::remove_all(folder);
}

BENCHMARK_CAPTURE(parse_everything, in_fresh_memory, Memory::Fresh)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(preparse_everything, in_fresh_memory, Memory::Fresh)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(parse_everything, in_reused_memory, Memory::Reused)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(preparse_everything, in_reused_memory, Memory::Reused)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(compile_script, lazily, true)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(load_from_cache, lazily, true)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(compile_script, every_function, false)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(load_from_cache, every_function, false)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace shoal
