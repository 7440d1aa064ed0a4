#include "bytecode/code_cache.h"

#include <fmt/core.h>
#include <link.h>
#include <unistd.h>
#include <xxhash.h>

#include <cstdio>
#include <cstring>
#include <filesystem>

#include "base/output_file.h"
#include "bytecode/serialization.h"

namespace shoal::bytecode {
namespace {

using Hash = CodeCache::Hash;

constexpr uint64_t kFormatVersion = 1;

struct Header {
  std::array<char, 8> magic = {'S', 'h', 'o', 'a', 'l', 'B', 'C', '\n'};
  uint64_t version = kFormatVersion;
  Hash build;
  Hash key;
  Hash checksum;

  bool operator==(const Header&) const = default;
};

Hash hash_of(const void* data, size_t size, uint64_t seed = 0) {
  return std::bit_cast<Hash>(XXH3_128bits_withSeed(data, size, seed));
}

// Of the notes of the binary that holds this code. One of them is the build id, so any change to the engine shows.
Hash hash_of_build() {
  Hash hash{};
  const auto visit_binary = [](dl_phdr_info* binary, size_t, void* result) {
    const uintptr_t here = reinterpret_cast<uintptr_t>(&hash_of_build) - binary->dlpi_addr;
    Hash notes{};
    bool is_this_one = false;
    for (const ElfW(Phdr) & segment : std::span(binary->dlpi_phdr, binary->dlpi_phnum)) {
      is_this_one |= segment.p_type == PT_LOAD && here - segment.p_vaddr < segment.p_memsz;
      if (segment.p_type != PT_NOTE) continue;
      notes = hash_of(reinterpret_cast<const void*>(binary->dlpi_addr + segment.p_vaddr), segment.p_memsz, notes[0]);
    }
    if (is_this_one) *static_cast<Hash*>(result) = notes;
    return static_cast<int>(is_this_one);
  };
  dl_iterate_phdr(visit_binary, &hash);
  return hash;
}

Header header_for(const Hash& key, std::string_view payload) {
  return {.build = hash_of_build(), .key = key, .checksum = hash_of(payload.data(), payload.size())};
}

size_t count_compiled(const FunctionDescription& function) {
  if (function.code == nullptr) return 0;
  size_t count = 1;
  for (const auto& inner : function.code->functions) count += count_compiled(*inner);
  return count;
}

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

}  // namespace

tl::expected<std::unique_ptr<CodeCache>, std::string> CodeCache::open(std::string folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  // The program may change the working directory.
  if (!error) folder = std::filesystem::absolute(folder, error);
  if (error) return tl::make_unexpected(fmt::format("cannot use '{}' as a code cache: {}", folder, error.message()));
  return std::unique_ptr<CodeCache>(new CodeCache(std::move(folder)));
}

Hash CodeCache::key_of(const frontend::ParseRequest& request, const frontend::ParseOptions& options) {
  uint64_t seed = static_cast<uint64_t>(request.goal) * 2 + options.allows_natives_syntax;
  for (const std::u16string_view name : request.parameter_names)
    seed = hash_of(name.data(), name.size() * sizeof name[0], seed)[0];
  return hash_of(request.source.data(), request.source.size() * sizeof request.source[0], seed);
}

std::string CodeCache::path_of(const Hash& key) const {
  return fmt::format("{}/{:016x}{:016x}.bytecode", folder_, key[0], key[1]);
}

std::shared_ptr<const FunctionDescription> CodeCache::find(const Hash& key) {
  for (const Entry& entry : entries_) {
    if (entry.key == key) return entry.function;
  }
  const File file(std::fopen(path_of(key).c_str(), "rb"), std::fclose);
  Header header;
  if (!file || std::fread(&header, sizeof header, 1, file.get()) != 1) return nullptr;
  // A file that is foreign to begin with is not worth reading.
  if (header != Header{.build = hash_of_build(), .key = key, .checksum = header.checksum}) return nullptr;
  std::fseek(file.get(), 0, SEEK_END);
  const size_t size = std::ftell(file.get()) - sizeof header;
  std::fseek(file.get(), sizeof header, SEEK_SET);
  const auto buffer = std::make_unique_for_overwrite<char[]>(size);
  const std::string_view payload(buffer.get(), std::fread(buffer.get(), 1, size, file.get()));
  if (header != header_for(key, payload)) return nullptr;

  std::shared_ptr<const FunctionDescription> function = deserialize(payload);
  if (function != nullptr) entries_.push_back({key, function, count_compiled(*function)});
  return function;
}

void CodeCache::add(const Hash& key, std::shared_ptr<const FunctionDescription> function) {
  entries_.push_back({key, std::move(function), 0});
}

tl::expected<void, std::string> CodeCache::flush() {
  for (Entry& entry : entries_) {
    const size_t compiled = count_compiled(*entry.function);
    if (std::exchange(entry.stored_functions, compiled) == compiled) continue;
    const std::string payload = serialize(*entry.function);
    const Header header = header_for(entry.key, payload);
    TRY(write_whole(path_of(entry.key), std::string(reinterpret_cast<const char*>(&header), sizeof header) + payload));
  }
  return {};
}

}  // namespace shoal::bytecode
