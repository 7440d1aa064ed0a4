#include "tools/shell/resolver.h"

#include "tools/shell/files.h"
#include "tools/shell/globals.h"

namespace shoal::shell {
namespace {

std::optional<std::string> find_file(const std::string& path) {
  for (const char* extension : {"", ".js", ".json"}) {
    if (is_file(path + extension)) return path + extension;
  }
  return std::nullopt;
}

bool is_path(std::string_view specifier) {
  return specifier.starts_with('/') || specifier.starts_with("./") || specifier.starts_with("../") ||
         specifier == "." || specifier == "..";
}

}  // namespace

Result<Value> read_json_file(Runtime& rt, const std::string& path) {
  const auto bytes = read_file(path);
  if (!bytes) return throw_system_error(rt, bytes.error(), "open", path);
  const Result<Value> value =
      call_json(rt, "parse", make_string(rt, std::u16string_view(decode_source(path, *bytes).text)));
  if (value) return value;
  const Value message = TRY(get(rt, rt.take_exception(), rt.names.message));
  return throw_error(rt, ErrorType::SyntaxError, "{}: {}", {path, TRY(to_text(rt, message))});
}

Result<Value> Resolver::package_field(const std::string& folder, std::string_view name) {
  auto entry = packages_.find(folder);
  if (entry == packages_.end()) {
    const std::string path = resolve_path(folder, "package.json");
    entry = packages_.try_emplace(folder, rt_.heap, is_file(path) ? TRY(read_json_file(rt_, path)) : Value::undefined())
                .first;
  }
  return option(rt_, entry->second, name);
}

Resolver::Found Resolver::nearest_package(std::string folder) const {
  for (; !is_file(folder + "/package.json"); folder = directory_of(folder)) {
    if (folder == "/") return std::nullopt;
  }
  return folder;
}

Result<bool> Resolver::is_in_module_package(const std::string& path) {
  const Found package = nearest_package(directory_of(path));
  return package && TRY(to_text(rt_, TRY(package_field(*package, "type")))) == "module";
}

Result<Resolver::Found> Resolver::find_file_or_folder(const std::string& path) {
  if (Found file = find_file(path)) return file;
  if (const Value main = TRY(package_field(path, "main")); main.is_string()) {
    const std::string entry = resolve_path(path, TRY(to_text(rt_, main)));
    if (Found file = find_file(entry)) return file;
    if (Found file = find_file(entry + "/index")) return file;
  }
  return find_file(path + "/index");
}

// A target is a path, a list of alternatives, or an object from conditions to targets.
Result<Resolver::Found> Resolver::select_target(const std::string& package, Value target, const std::string& wildcard,
                                                LoadStyle style) {
  TRY(rt_.check_stack());
  if (target.is_string()) {
    std::string path = TRY(to_text(rt_, target));
    for (size_t star = 0; (star = path.find('*', star)) != std::string::npos; star += wildcard.size())
      path.replace(star, 1, wildcard);
    return is_path(path) ? find_file(resolve_path(package, path)) : find_package(path, package, style);
  }
  if (!target.is_object()) return std::nullopt;
  KeyList conditions(rt_.heap);
  TRY(own_enumerable_string_keys(rt_, target.as<Object>(), conditions));
  for (const PropertyKey condition : conditions) {
    const std::string name = condition.describe();
    if (!condition.is_index() && name != "default" && name != "node" &&
        name != (style == LoadStyle::Import ? "import" : "require"))
      continue;
    if (Found found = TRY(select_target(package, TRY(get(rt_, target, condition)), wildcard, style))) return found;
  }
  return std::nullopt;
}

// An exact key wins; then the pattern with the longest part before its star.
Result<Resolver::Found> Resolver::find_in_map(const std::string& package, Value map, const std::string& subpath,
                                              LoadStyle style) {
  KeyList keys(rt_.heap);
  if (map.is_object()) TRY(own_enumerable_string_keys(rt_, map.as<Object>(), keys));
  if (keys.empty() || keys[0].describe().find_first_of(".#") != 0)
    return subpath == "." ? select_target(package, map, "", style) : Found();

  PropertyKey best;
  size_t best_star = 0;
  std::string wildcard;
  for (const PropertyKey candidate : keys) {
    const std::string pattern = candidate.describe();
    if (pattern == subpath) return select_target(package, TRY(get(rt_, map, candidate)), "", style);
    const size_t star = pattern.find('*');
    if (star == std::string::npos || star < best_star || subpath.size() < pattern.size()) continue;
    if (!subpath.starts_with(pattern.substr(0, star)) || !subpath.ends_with(pattern.substr(star + 1))) continue;
    best = candidate;
    best_star = star;
    wildcard = subpath.substr(star, subpath.size() - pattern.size() + 1);
  }
  return best.is_empty() ? Found() : select_target(package, TRY(get(rt_, map, best)), wildcard, style);
}

Result<Resolver::Found> Resolver::find_package(const std::string& specifier, std::string folder, LoadStyle style) {
  const size_t name_end =
      std::min(specifier.find('/', specifier.starts_with('@') ? specifier.find('/') + 1 : 0), specifier.size());
  for (;; folder = directory_of(folder)) {
    const std::string package = resolve_path(folder, "node_modules/" + specifier.substr(0, name_end));
    const Value exports = TRY(package_field(package, "exports"));
    if (!exports.is_nullish()) return find_in_map(package, exports, "." + specifier.substr(name_end), style);
    if (Found found = TRY(find_file_or_folder(normalize_path(package + specifier.substr(name_end))))) return found;
    if (folder == "/") return std::nullopt;
  }
}

Result<std::string> Resolver::resolve(const std::string& specifier, const std::string& folder, LoadStyle style) {
  constexpr std::string_view kFileScheme = "file://";
  Found found;
  if (specifier.starts_with(kFileScheme)) {
    const Value path = TRY(invoke(rt_, rt_.realm().global_object(), key(rt_, "decodeURIComponent"),
                                  {text_value(rt_, specifier.substr(kFileScheme.size()))}));
    found = find_file(TRY(to_text(rt_, path)));
  } else if (is_path(specifier)) {
    const bool names_folder = specifier.ends_with('/') || specifier.ends_with('.');
    found = TRY(find_file_or_folder(resolve_path(folder, specifier) + (names_folder ? "/" : "")));
  } else if (specifier.starts_with('#')) {
    if (const Found package = nearest_package(folder))
      found = TRY(find_in_map(*package, TRY(package_field(*package, "imports")), specifier, style));
  } else if (!specifier.empty()) {
    found = TRY(find_package(specifier, folder, style));
  }
  if (found && found->find('\0') == std::string::npos) return real_path(*found);
  return throw_coded_error(rt_, ErrorType::Error,
                           style == LoadStyle::Import ? "ERR_MODULE_NOT_FOUND" : "MODULE_NOT_FOUND",
                           "Cannot find module '" + specifier + "' from " + folder);
}

}  // namespace shoal::shell
