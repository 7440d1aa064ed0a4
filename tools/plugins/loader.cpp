#include "tools/plugins/loader.h"

#include <dlfcn.h>

#include <cstring>

#include "tools/plugins/script_plugin.h"
#include "tools/shell/files.h"

namespace shoal::plugins {
namespace {

// It stays loaded until the process ends.
tl::expected<void, std::string> load_library(const std::string& file, ir::Plugin& plugin) {
  // Lazily, so that one for another release is told so, rather than what it cannot find.
  void* library = dlopen(shell::real_path(file).c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!library) return tl::make_unexpected(dlerror());
  auto* version = reinterpret_cast<const char* (*)()>(dlsym(library, "shoal_plugin_version"));
  auto* define = reinterpret_cast<void (*)(ir::Plugin&)>(dlsym(library, "shoal_register_plugin"));
  if (!version || !define) return tl::make_unexpected("it has no SHOAL_PLUGIN");
  if (std::strcmp(version(), SHOAL_PLUGIN_VERSION) != 0) {
    return tl::make_unexpected(
        fmt::format("it was built for version {}, and this is {}; build it again", version(), SHOAL_PLUGIN_VERSION));
  }
  define(plugin);
  return {};
}

template <typename Question>
void chain(std::function<bool(const Question&)>& earlier, std::function<bool(const Question&)> later) {
  if (!later) return;
  earlier = [earlier, later = std::move(later)](Question question) {
    if (earlier) question.verdict = earlier(question);
    return later(question);
  };
}

tl::expected<void, std::string> add(const std::string& file, ir::PassTable& passes, ir::Policies& policies) {
  ir::Plugin plugin{
      .fail = [file](const std::string& why) { end_process(fmt::format("the plugin {}: {}", file, why)); }};
  if (!file.ends_with(".so") && !file.ends_with(".js")) return tl::make_unexpected("its name must end in .so or .js");
  TRY(file.ends_with(".so") ? load_library(file, plugin) : load_script(file, plugin));
  if (plugin.passes.empty() && !plugin.policies.tiering && !plugin.policies.inlining)
    return tl::make_unexpected("it defines no pass and no policy");
  for (ir::Pass& pass : plugin.passes) {
    if (!pass.run) return tl::make_unexpected(fmt::format("its pass '{}' has nothing to run", pass.name));
    pass.plugin = file;
    pass.is_required = false;
    TRY(passes.add(std::move(pass)));
  }
  chain(policies.tiering, std::move(plugin.policies.tiering));
  chain(policies.inlining, std::move(plugin.policies.inlining));
  return {};
}

}  // namespace

tl::expected<void, std::string> load(const std::string& file, ir::PassTable& passes, ir::Policies& policies) {
  return add(file, passes, policies).map_error([&](const std::string& why) {
    return fmt::format("cannot load the plugin {}: {}", file, why);
  });
}

void end_process(const std::string& message) {
  std::fflush(stdout);
  fmt::print(stderr, "{}: {}\n", program_invocation_short_name, message);
  std::_Exit(1);
}

}  // namespace shoal::plugins
