// The header for a plugin in C++. docs/writing-a-pass.md shows its use.
//
// A plugin links a copy of the graph's library, and works on Shoal's graphs with that. So Shoal exports nothing, and
// starts no slower for having plugins; but both must have been built from the same headers, which loading checks.
#pragma once

#include <exception>

#include "ir/aliasing.h"
#include "ir/editor.h"
#include "ir/pass_table.h"
#include "ir/policies.h"
#include "shoal_plugin_version.h"

namespace shoal::ir {

struct Plugin {
  std::vector<Pass> passes;
  Policies policies;
  // Shoal's. It names the plugin, and ends the process.
  std::function<void(const std::string& why)> fail;
};

#if __cpp_exceptions
// Shoal is built without exceptions, so those of a plugin must not leave it.
template <typename Work, typename Fail>
auto catching(Work work, Fail fail) {
  try {
    return work();
  } catch (const std::exception& error) {
    fail(std::string("threw: ") + error.what());
  } catch (...) {
    fail(std::string("threw an exception"));
  }
  return decltype(work())();
}

inline void register_safely(Plugin& plugin, void (*define)(Plugin&)) {
  catching([&] { define(plugin); }, [&](const std::string& why) { plugin.fail("it " + why); });
  for (Pass& pass : plugin.passes) {
    if (!pass.run) continue;
    pass.run = [run = pass.run](Graph& graph) {
      catching([&] { run(graph); }, [&](const std::string& why) { graph.pass.fail(graph.pass.visited, "it " + why); });
    };
  }
  const auto guard = [&](auto& policy, const std::string& name) {
    if (!policy) return;
    policy = [policy, name, fail = plugin.fail](const auto& question) {
      return catching([&] { return policy(question); }, [&](const std::string& why) { fail(name + why); });
    };
  };
  guard(plugin.policies.tiering, "its tiering policy ");
  guard(plugin.policies.inlining, "its inlining policy ");
}
#else
inline void register_safely(Plugin& plugin, void (*define)(Plugin&)) { define(plugin); }
#endif

}  // namespace shoal::ir

// Opens the function that fills in a plugin's `Plugin`, which it gets under this name.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SHOAL_PLUGIN(plugin)                                                                                    \
  static void shoal_define_plugin(shoal::ir::Plugin& plugin);                                                   \
  extern "C" [[gnu::visibility("default")]] const char* shoal_plugin_version() { return SHOAL_PLUGIN_VERSION; } \
  extern "C" [[gnu::visibility("default")]] void shoal_register_plugin(shoal::ir::Plugin& definitions) {        \
    shoal::ir::register_safely(definitions, shoal_define_plugin);                                               \
  }                                                                                                             \
  static void shoal_define_plugin(shoal::ir::Plugin& plugin)
// NOLINTEND(bugprone-macro-parentheses)
