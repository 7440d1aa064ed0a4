// Module records, and their loading, linking and evaluation (ECMA-262 16.2.1).
//
// A module's variables are slots of its context. An import has a slot of its own, which stays the hole for as long as
// the exporter's variable may still change; until then, reading it goes through LoadImport.
#pragma once

#include <unordered_map>

#include "frontend/module_description.h"
#include "runtime/function_info.h"

namespace shoal {

struct Module;
struct Promise;

// What the embedder decides.
class ModuleHost {
 public:
  virtual ~ModuleHost() = default;

  // Finds and parses a module, but not those that it imports. The same module must be the same record every time.
  virtual Result<Module*> load(Script* referrer, const frontend::ModuleRequest& request) = 0;

  virtual Result<void> fill_import_meta(Module* module, Object* meta) = 0;
};

// Never moves.
struct Module : Cell {
  static constexpr CellKind kKind = CellKind::Module;

  enum class Status : uint8_t { Unlinked, Linked, Evaluating, EvaluatingAsync, Evaluated };

  // Where an imported name comes to rest.
  struct Binding {
    Module* module = nullptr;
    const frontend::LocalExport* variable = nullptr;  // Null for the module's namespace object.
  };

  static Result<Module*> parse(Runtime& rt, Script* script);

  // A module with no code, such as a JSON file. It exports the object's own enumerable properties as they are now.
  static Result<Module*> from_exports(Runtime& rt, Object* exports);

  // Loads and links all that the module imports, and starts to evaluate them. Throws if the first two fail.
  Result<Promise*> run(Runtime& rt);

  // The module must be linked.
  Result<Object*> namespace_object(Runtime& rt);

  Value* variable(uint32_t slot) const;
  void trace(gc::Visitor& visitor);

  Script* script;  // Null if there is no code, and then so is the body.
  Function* body;
  Cell* variables;  // A Context, or a ValueArray.
  Object* namespace_cache;
  Object* meta;
  std::shared_ptr<const frontend::ModuleDescription> description;
  std::vector<Module*> requested;  // For each request that has been loaded.
  std::vector<Binding> imports;    // By slot.
  std::unique_ptr<std::unordered_map<std::u16string_view, const frontend::LocalExport*>> local_exports;

  // The state of evaluation.
  Status status;
  uint32_t search_index;
  uint32_t ancestor_index;
  uint32_t pending_dependencies;
  uint64_t async_order;  // Zero unless it is being evaluated asynchronously.
  Module* cycle_root;
  std::vector<Module*> async_parents;
  Promise* promise;
  Value error;  // The hole if there is none.
};

// Asks the host, after checking the attributes.
Result<Module*> load_module(Runtime& rt, Script* referrer, const frontend::ModuleRequest& request);

// module_linking.cpp
Result<void> load_and_link(Runtime& rt, Module* module);

// module_evaluation.cpp
Promise* evaluate(Runtime& rt, Module* module);

}  // namespace shoal
