// The little of Node's `os` that packages ask for as they load.
#include <cstdlib>

#include "tools/shell/globals.h"
#include "tools/shell/host.h"

namespace shoal::shell {
namespace {

Value variable_or(Runtime& rt, const char* name, const char* otherwise) {
  const char* value = std::getenv(name);
  return text_value(rt, value && *value ? value : otherwise);
}

constexpr Row kOs[] = {
    Row::string("EOL", "\n", kDefaultAttributes),
    function_row(
        "arch", [](Runtime& rt, const CallInfo&) -> Result<Value> { return text_value(rt, "x64"); }, 0),
    function_row(
        "platform", [](Runtime& rt, const CallInfo&) -> Result<Value> { return text_value(rt, "linux"); }, 0),
    function_row(
        "homedir", [](Runtime& rt, const CallInfo&) -> Result<Value> { return variable_or(rt, "HOME", "/"); }, 0),
    function_row(
        "tmpdir", [](Runtime& rt, const CallInfo&) -> Result<Value> { return variable_or(rt, "TMPDIR", "/tmp"); }, 0),
};

}  // namespace

Object* make_os_module(Runtime& rt) { return make_host_object(rt, kOs); }

}  // namespace shoal::shell
