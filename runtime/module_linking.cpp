// Loading a module's graph, resolving its imports, and making namespace objects.
#include <algorithm>
#include <set>
#include <unordered_set>

#include "base/unicode.h"
#include "runtime/module.h"
#include "runtime/module_namespace.h"
#include "runtime/runtime.h"

namespace shoal {
namespace {

struct Resolution {
  Module::Binding binding;
  bool is_ambiguous = false;
};

// ResolveExport, ECMA-262 16.2.1.7.2.2
class ExportResolver {
 public:
  explicit ExportResolver(Runtime& rt) : rt_(rt) {}

  Result<Resolution> resolve(Module* importer, const frontend::ImportedName& source) {
    Module* exporter = importer->requested[source.request];
    return source.name ? resolve(exporter, *source.name) : Resolution{{exporter, nullptr}};
  }

  Result<Resolution> resolve(Module* module, std::u16string_view name) {
    TRY(rt_.check_stack());
    if (const auto local = module->local_exports->find(name); local != module->local_exports->end()) {
      return Resolution{{module, local->second}};
    }
    if (!visited_.emplace(module, name).second) return Resolution{};
    for (const frontend::IndirectExport& entry : module->description->indirect_exports) {
      if (entry.name == name) return resolve(module, entry.source);
    }
    if (name == u"default") return Resolution{};

    Resolution found;
    for (const uint32_t request : module->description->star_exports) {
      const Resolution other = TRY(resolve(module->requested[request], name));
      if (other.is_ambiguous) return other;
      if (other.binding.module == nullptr) continue;
      if (found.binding.module != nullptr && !is_same(found.binding, other.binding)) return Resolution{{}, true};
      found = other;
    }
    return found;
  }

 private:
  static bool is_same(Module::Binding a, Module::Binding b) {
    if (a.variable == nullptr || b.variable == nullptr) return a.module == b.module && a.variable == b.variable;
    return a.module == b.module && a.variable->slot == b.variable->slot;
  }

  Runtime& rt_;
  std::set<std::pair<Module*, std::u16string_view>> visited_;
};

Result<Module::Binding> resolve_import(Runtime& rt, Module* module, const frontend::ImportedName& source) {
  const Resolution resolution = TRY(ExportResolver(rt).resolve(module, source));
  if (resolution.binding.module != nullptr) return resolution.binding;
  const std::string specifier = utf16_to_utf8(module->description->requests[source.request].specifier);
  const char* problem = resolution.is_ambiguous ? "' contains conflicting star exports for name '"
                                                : "' does not provide an export named '";
  return throw_syntax_error_at(rt, "The requested module '" + specifier + problem + utf16_to_utf8(*source.name) + "'",
                               module->script, source.position);
}

// Appends the unlinked modules of the graph, each after those that it imports.
Result<void> load_graph(Runtime& rt, Module* module, std::unordered_set<Module*>& seen, std::vector<Module*>& order) {
  if (module->status != Module::Status::Unlinked || !seen.insert(module).second) return {};
  TRY(rt.check_stack());
  const std::vector<frontend::ModuleRequest>& requests = module->description->requests;
  for (size_t i = 0; i < requests.size(); ++i) {
    if (i == module->requested.size()) {
      module->requested.push_back(TRY(load_module(rt, module->script, requests[i])));
      rt.heap.write_barrier(module);
    }
    TRY(load_graph(rt, module->requested[i], seen, order));
  }
  order.push_back(module);
  return {};
}

// GetExportedNames
std::set<std::u16string_view> exported_names(Module* root) {
  std::set<std::u16string_view> names;
  std::unordered_set<Module*> seen = {root};
  for (std::vector<Module*> pending = {root}; !pending.empty();) {
    const Module* module = pending.back();
    pending.pop_back();
    for (const frontend::LocalExport& entry : module->description->local_exports) names.insert(entry.name);
    for (const frontend::IndirectExport& entry : module->description->indirect_exports) names.insert(entry.name);
    for (const uint32_t request : module->description->star_exports) {
      if (seen.insert(module->requested[request]).second) pending.push_back(module->requested[request]);
    }
  }
  return names;
}

}  // namespace

// Resolving runs no code, so a graph is linked whole or not at all.
Result<void> load_and_link(Runtime& rt, Module* module) {
  std::unordered_set<Module*> seen;
  std::vector<Module*> order;
  TRY(load_graph(rt, module, seen, order));
  for (Module* member : order) {
    for (const frontend::IndirectExport& entry : member->description->indirect_exports)
      TRY(resolve_import(rt, member, entry.source));
    for (const frontend::ImportEntry& entry : member->description->imports) {
      member->imports.resize(std::max<size_t>(member->imports.size(), entry.slot + 1));
      member->imports[entry.slot] = TRY(resolve_import(rt, member, entry.source));
    }
  }
  for (Module* member : order) member->status = std::max(member->status, Module::Status::Linked);
  return {};
}

Result<Object*> Module::namespace_object(Runtime& rt) {
  if (namespace_cache != nullptr) return namespace_cache;
  std::vector<std::pair<std::u16string_view, Binding>> bindings;
  for (const std::u16string_view name : exported_names(this)) {
    const Binding binding = TRY(ExportResolver(rt).resolve(this, name)).binding;
    if (binding.module != nullptr) bindings.emplace_back(name, binding);
  }
  ModuleNamespace* object = ModuleNamespace::make(rt);
  namespace_cache = object;
  rt.heap.write_barrier(this);
  for (const auto& [name, binding] : bindings) {
    const PropertyKey key = PropertyKey::from_text(rt, name);
    if (binding.variable != nullptr) {
      Cell* holder = binding.module->variables;
      object->add_export(rt, key, holder, binding.module->variable(binding.variable->slot));
      continue;
    }
    const Result<Object*> inner = binding.module->namespace_object(rt);
    if (!inner) {
      namespace_cache = nullptr;
      return inner;
    }
    ValueArray* holder = ValueArray::make(rt, 1);
    holder->set(rt, 0, *inner);
    object->add_export(rt, key, holder, holder->data());
  }
  return object;
}

}  // namespace shoal
