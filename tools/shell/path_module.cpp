// Node's `path`, for POSIX.
#include "tools/shell/files.h"
#include "tools/shell/globals.h"

namespace shoal::shell {
namespace {

Result<std::string> path_of(Runtime& rt, Value value) { return text_argument(rt, value, "path"); }

std::string base_name(std::string_view path) {
  path = path.substr(0, path.find_last_not_of('/') + 1);
  return std::string(path.substr(path.rfind('/') + 1));
}

std::string extension_of(std::string_view path) {
  const std::string name = base_name(path);
  const size_t dot = name.rfind('.');
  return dot == std::string::npos || dot == 0 || name == ".." ? "" : name.substr(dot);
}

Result<Value> join(Runtime& rt, const CallInfo& call) {
  std::string joined;
  for (const Value argument : call.arguments()) {
    const std::string part = TRY(path_of(rt, argument));
    joined += (joined.empty() || part.empty() ? "" : "/") + part;
  }
  return text_value(rt, normalize_path(joined));
}

Result<Value> resolve(Runtime& rt, const CallInfo& call) {
  std::string path = current_directory();
  for (const Value argument : call.arguments()) path = resolve_path(path, TRY(path_of(rt, argument)));
  return text_value(rt, path);
}

Result<Value> relative(Runtime& rt, const CallInfo& call) {
  const auto as_folder = [](const std::string& path) {
    return normalize_path(resolve_path(current_directory(), path) + "/");
  };
  std::string from = as_folder(TRY(path_of(rt, call[0])));
  const std::string to = as_folder(TRY(path_of(rt, call[1])));
  std::string route;
  for (; !to.starts_with(from); route += "../") from = as_folder(directory_of(from));
  route += to.substr(from.size());
  return text_value(rt, route.substr(0, route.size() - 1));
}

Result<Value> normalize(Runtime& rt, const CallInfo& call) {
  return text_value(rt, normalize_path(TRY(path_of(rt, call[0]))));
}
Result<Value> dirname(Runtime& rt, const CallInfo& call) {
  return text_value(rt, directory_of(TRY(path_of(rt, call[0]))));
}
Result<Value> extname(Runtime& rt, const CallInfo& call) {
  return text_value(rt, extension_of(TRY(path_of(rt, call[0]))));
}
Result<Value> is_absolute(Runtime& rt, const CallInfo& call) {
  return Value::boolean(TRY(path_of(rt, call[0])).starts_with('/'));
}

Result<Value> basename(Runtime& rt, const CallInfo& call) {
  std::string name = base_name(TRY(path_of(rt, call[0])));
  const std::string suffix = call[1].is_undefined() ? "" : TRY(text_argument(rt, call[1], "suffix"));
  if (name.ends_with(suffix) && name != suffix) name.resize(name.size() - suffix.size());
  return text_value(rt, name);
}

Result<Value> parse(Runtime& rt, const CallInfo& call) {
  const std::string path = TRY(path_of(rt, call[0]));
  const std::string name = base_name(path);
  const std::string extension = extension_of(path);
  const std::string folder = directory_of(path);
  Object* parts = make_object(rt);
  put(rt, parts, "root", text_value(rt, path.starts_with('/') ? "/" : ""));
  put(rt, parts, "dir", text_value(rt, folder == "." && !path.starts_with("./") ? "" : folder));
  put(rt, parts, "base", text_value(rt, name));
  put(rt, parts, "ext", text_value(rt, extension));
  put(rt, parts, "name", text_value(rt, name.substr(0, name.size() - extension.size())));
  return parts;
}

Result<Value> format(Runtime& rt, const CallInfo& call) {
  const auto part = [&](std::string_view name) -> Result<std::string> {
    const Value value = TRY(get(rt, call[0], key(rt, name)));
    return to_boolean(value) ? to_text(rt, value) : "";
  };
  const std::string root = TRY(part("root"));
  const std::string folder = TRY(part("dir"));
  const std::string extension = TRY(part("ext"));
  std::string name = TRY(part("base"));
  if (name.empty()) name = TRY(part("name")) + (extension.empty() || extension.starts_with('.') ? "" : ".") + extension;
  return text_value(rt, folder.empty() || folder == root ? root + name : folder + "/" + name);
}

constexpr Row kPath[] = {
    function_row("join", join, 0),
    function_row("resolve", resolve, 0),
    function_row("relative", relative, 2),
    function_row("normalize", normalize),
    function_row("dirname", dirname),
    function_row("basename", basename, 2),
    function_row("extname", extname),
    function_row("isAbsolute", is_absolute),
    function_row("parse", parse),
    function_row("format", format),
    Row::string("sep", "/", kDefaultAttributes),
    Row::string("delimiter", ":", kDefaultAttributes),
};

}  // namespace

Object* make_path_module(Runtime& rt) {
  Object* path = make_host_object(rt, kPath);
  put(rt, path, "posix", path);
  return path;
}

}  // namespace shoal::shell
