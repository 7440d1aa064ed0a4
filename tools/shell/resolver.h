// Finds the file that a specifier names, as Node does: relative paths, node_modules, and the `main`, `exports` and
// `imports` of package.json.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "gc/rooted.h"
#include "runtime/value.h"

namespace shoal::shell {

// Selects among a package's conditional exports.
enum class LoadStyle : uint8_t { Require, Import };

class Resolver {
 public:
  explicit Resolver(Runtime& rt) : rt_(rt) {}

  // The file's real path. `folder` is absolute.
  Result<std::string> resolve(const std::string& specifier, const std::string& folder, LoadStyle style);

  // Whether the nearest package.json says "type": "module".
  Result<bool> is_in_module_package(const std::string& path);

 private:
  using Found = std::optional<std::string>;

  // Undefined if the folder has no package.json, or that has no such field.
  Result<Value> package_field(const std::string& folder, std::string_view name);
  Found nearest_package(std::string folder) const;
  Result<Found> find_file_or_folder(const std::string& path);
  Result<Found> find_package(const std::string& specifier, std::string folder, LoadStyle style);
  Result<Found> find_in_map(const std::string& package, Value map, const std::string& subpath, LoadStyle style);
  Result<Found> select_target(const std::string& package, Value target, const std::string& wildcard, LoadStyle style);

  Runtime& rt_;
  std::map<std::string, gc::Rooted<Value>> packages_;
};

// The value in a JSON file. A syntax error names the file.
Result<Value> read_json_file(Runtime& rt, const std::string& path);

}  // namespace shoal::shell
