// Module records, and the runtime functions of `import`.
#include "runtime/module.h"

#include <algorithm>

#include "base/unicode.h"
#include "runtime/allocation.h"
#include "runtime/conversions.h"
#include "runtime/promise.h"
#include "runtime/properties.h"
#include "runtime/runtime_functions.h"
#include "runtime/scripts.h"

namespace shoal {
namespace {

Module* make_module(Runtime& rt, std::shared_ptr<const frontend::ModuleDescription> description) {
  auto* module = allocate_fixed<Module>(rt);
  module->local_exports = std::make_unique<decltype(module->local_exports)::element_type>();
  for (const frontend::LocalExport& entry : description->local_exports)
    module->local_exports->emplace(entry.name, &entry);
  module->description = std::move(description);
  return module;
}

// The second argument of import(), ECMA-262 13.3.10.2.
Result<void> read_attributes(Runtime& rt, Value options, frontend::ModuleRequest& request) {
  if (options.is_undefined()) return {};
  if (!options.is_object()) return throw_type_error(rt, "The second argument of import() must be an object");
  const Value attributes = TRY(get(rt, options, PropertyKey::from_text(rt, "with")));
  if (attributes.is_undefined()) return {};
  if (!attributes.is_object()) return throw_type_error(rt, "The 'with' option must be an object");
  KeyList keys(rt.heap);
  TRY(own_enumerable_string_keys(rt, attributes.as<Object>(), keys));
  for (const PropertyKey key : keys) {
    const Value value = TRY(get(rt, attributes, key));
    if (!value.is_string()) return throw_type_error(rt, "Import attribute '{}' must be a string", {key.describe()});
    request.attributes.push_back(
        {key.to_value(rt).as<String>()->view(rt).to_utf16(), value.as<String>()->view(rt).to_utf16()});
  }
  std::ranges::sort(request.attributes);
  return {};
}

struct DynamicImport : Cell {
  static constexpr CellKind kKind = CellKind::Record;

  Promise* promise;
  Module* module;
};

Result<void> settle_import(Runtime& rt, Value state, Value result, Value is_rejected) {
  const auto* import = state.as<DynamicImport>();
  if (is_rejected.is_true()) {
    import->promise->reject(rt, result);
  } else if (const Result<Object*> object = import->module->namespace_object(rt)) {
    import->promise->resolve(rt, *object);
  } else {
    import->promise->reject(rt, rt.take_exception());
  }
  return {};
}

// In a job of its own, so that it never starts in the middle of another module's evaluation.
Result<void> run_imported(Runtime& rt, Value state, Value, Value) {
  const auto* import = state.as<DynamicImport>();
  const Result<Promise*> evaluated = import->module->run(rt);
  evaluated ? when_settled(rt, *evaluated, settle_import, state) : import->promise->reject(rt, rt.take_exception());
  return {};
}

Result<Module*> load_imported(Runtime& rt, Script* referrer, Value specifier, Value options) {
  frontend::ModuleRequest request{.specifier = TRY(to_string(rt, specifier))->view(rt).to_utf16()};
  TRY(read_attributes(rt, options, request));
  return load_module(rt, referrer->origin != nullptr ? referrer->origin : referrer, request);
}

}  // namespace

Result<Module*> load_module(Runtime& rt, Script* referrer, const frontend::ModuleRequest& request) {
  for (const frontend::ImportAttribute& attribute : request.attributes) {
    if (attribute.key == u"type") continue;
    return throw_error(rt, ErrorType::SyntaxError, "Import attribute '{}' is not supported",
                       {utf16_to_utf8(attribute.key)});
  }
  if (rt.module_host == nullptr) return throw_type_error(rt, "This engine cannot load modules");
  return rt.module_host->load(referrer, request);
}

// The context is made at once. No program can tell, and so every module that linking meets has one.
Result<Module*> Module::parse(Runtime& rt, Script* script) {
  Function* setup = TRY(compile_module(rt, script));
  Module* module = make_module(rt, setup->info()->description->code->module);
  auto* body = TRY(call(rt, setup, Value::undefined(), {module})).as<Function>();
  module->script = script;
  module->body = body;
  module->variables = body->context;
  rt.heap.write_barrier(module);
  return module;
}

Result<Module*> Module::from_exports(Runtime& rt, Object* exports) {
  KeyList keys(rt.heap);
  TRY(own_enumerable_string_keys(rt, exports, keys));
  auto description = std::make_shared<frontend::ModuleDescription>();
  ValueArray* values = ValueArray::make(rt, keys.size());
  for (uint32_t i = 0; i < keys.size(); ++i) {
    values->set(rt, i, TRY(get(rt, exports, keys[i])));
    description->local_exports.push_back({keys[i].to_value(rt).as<String>()->view(rt).to_utf16(), i});
  }
  Module* module = make_module(rt, std::move(description));
  module->variables = values;
  rt.heap.write_barrier(module);
  return module;
}

Result<Promise*> Module::run(Runtime& rt) {
  TRY(load_and_link(rt, this));
  return evaluate(rt, this);
}

Value* Module::variable(uint32_t slot) const {
  return (body != nullptr ? variables->as<Context>()->slots() : variables->as<ValueArray>()->data()) + slot;
}

void Module::trace(gc::Visitor& visitor) {
  visitor.visit(script);
  visitor.visit(body);
  visitor.visit(variables);
  visitor.visit(namespace_cache);
  visitor.visit(meta);
  visitor.visit(promise);
  visitor.visit(cycle_root);
  visitor.visit_word(reinterpret_cast<uint64_t&>(error));
  // Whatever a binding refers to is reachable through the requests.
  for (Module*& other : requested) visitor.visit(other);
  for (Module*& other : async_parents) visitor.visit(other);
}

namespace runtime_functions {

Result<Value> load_import(Runtime& rt, Arguments arguments) {
  auto* module = arguments[0].as<Module>();
  const uint32_t slot = arguments[1].as_int32();
  const auto [exporter, variable] = module->imports[slot];
  const Value value = variable != nullptr ? *exporter->variable(variable->slot) : TRY(exporter->namespace_object(rt));
  if (value.is_hole()) return throw_uninitialized(rt, PropertyKey::from_text(rt, std::u16string_view(variable->name)));
  const bool may_change = variable != nullptr && (variable->is_assigned || (variable->is_var && value.is_undefined()));
  if (!may_change) rt.store(module->variables, *module->variable(slot), value);
  return value;
}

Result<Value> import_module(Runtime& rt, Arguments arguments) {
  Promise* promise = Promise::make(rt);
  const Result<Module*> module =
      load_imported(rt, arguments[0].as<Function>()->info()->script, arguments[1], arguments[2]);
  if (!module) {
    promise->reject(rt, rt.take_exception());
    return promise;
  }
  auto* import = allocate_cell<DynamicImport>(rt);
  import->promise = promise;
  import->module = *module;
  rt.enqueue_job(run_imported, import);
  return promise;
}

Result<Value> load_import_meta(Runtime& rt, Arguments arguments) {
  auto* module = arguments[0].as<Module>();
  if (module->meta == nullptr) {
    Object* meta = make_object(rt, static_cast<Object*>(nullptr));
    if (rt.module_host != nullptr) TRY(rt.module_host->fill_import_meta(module, meta));
    module->meta = meta;
    rt.heap.write_barrier(module);
  }
  return module->meta;
}

}  // namespace runtime_functions
}  // namespace shoal
