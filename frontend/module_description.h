// A module's imports and exports (ECMA-262 16.2.1.7), with local names turned into slots of its context.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace shoal::frontend {

struct ImportAttribute {
  std::u16string key;
  std::u16string value;

  auto operator<=>(const ImportAttribute&) const = default;
};

struct ModuleRequest {
  std::u16string specifier;
  std::vector<ImportAttribute> attributes;  // Sorted by key.
  uint32_t position = 0;
};

// A binding of another module.
struct ImportedName {
  uint32_t request = 0;
  std::optional<std::u16string> name;  // Nothing stands for the namespace object.
  uint32_t position = 0;
};

struct ImportEntry {
  ImportedName source;
  uint32_t slot = 0;
};

struct LocalExport {
  std::u16string name;
  uint32_t slot = 0;
  bool is_assigned = false;  // Its value may change after it is initialized.
  bool is_var = false;       // It reads as undefined until then.
};

struct IndirectExport {
  std::u16string name;
  ImportedName source;
};

struct ModuleDescription {
  std::vector<ModuleRequest> requests;  // In source order, each one once.
  std::vector<ImportEntry> imports;
  std::vector<LocalExport> local_exports;
  std::vector<IndirectExport> indirect_exports;
  std::vector<uint32_t> star_exports;  // Requests.
  bool has_top_level_await = false;
};

}  // namespace shoal::frontend
