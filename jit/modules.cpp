#include "jit/modules.h"

#include <dlfcn.h>

#include <filesystem>

namespace shoal::jit {
namespace {

// Near the executable, as it is built or installed. An embedder's is elsewhere, and has a run path for dlopen to
// search.
std::string path_of_module(std::string_view name) {
  constexpr int kLevels = 3;
  std::string file = "libshoal-" + std::string(name) + ".so";
  std::error_code ignored;
  std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", ignored);
  for (int level = 0; level < kLevels; ++level) {
    folder = folder.parent_path();
    for (const char* place : {"jit", "lib/shoal"}) {
      const std::filesystem::path path = folder / place / file;
      if (std::filesystem::exists(path, ignored)) return path;
    }
  }
  return file;
}

}  // namespace

tl::expected<void*, std::string> load_from_module(std::string_view name, const char* symbol) {
  void* module = dlopen(path_of_module(name).c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = module ? dlsym(module, symbol) : nullptr;
  if (!address) return tl::make_unexpected(dlerror());
  return address;
}

}  // namespace shoal::jit
