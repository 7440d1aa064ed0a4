#include "jit/modules.h"

#include <dlfcn.h>

#include <filesystem>

namespace shoal::jit {

tl::expected<void*, std::string> load_from_module(std::string_view name, const char* symbol) {
  constexpr int kLevels = 3;
  const std::string file = "libshoal-" + std::string(name) + ".so";
  std::error_code ignored;
  std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe", ignored);
  for (int level = 0; level < kLevels; ++level) {
    folder = folder.parent_path();
    for (const char* place : {"jit", "lib/shoal"}) {
      const std::filesystem::path path = folder / place / file;
      if (!std::filesystem::exists(path, ignored)) continue;
      void* module = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
      void* address = module ? dlsym(module, symbol) : nullptr;
      if (!address) return tl::make_unexpected(dlerror());
      return address;
    }
  }
  return tl::make_unexpected(file + " was not found");
}

}  // namespace shoal::jit
