#include "tools/shell/module_loader.h"

#include <algorithm>

#include "base/unicode.h"
#include "runtime/promise.h"
#include "runtime/scripts.h"
#include "tools/shell/files.h"
#include "tools/shell/globals.h"
#include "tools/shell/shell.h"

namespace shoal::shell {
namespace {

constexpr std::string_view kBuiltinPrefix = "node:";
constexpr std::u16string_view kParameters[] = {u"exports", u"require", u"module", u"__filename", u"__dirname"};

Result<Value> global_named(Runtime& rt, std::string_view name) {
  return get(rt, rt.realm().global_object(), key(rt, name));
}

struct BuiltinModule {
  std::string_view name;
  Result<Value> (*make)(Runtime& rt);
};

constexpr BuiltinModule kBuiltinModules[] = {
    {"assert", [](Runtime& rt) -> Result<Value> { return make_assert_module(rt); }},
    {"assert/strict",
     [](Runtime& rt) -> Result<Value> {
       return option(rt, TRY(Shell::of(rt).modules.require("assert", "/")), "strict");
     }},
    {"fs", [](Runtime& rt) -> Result<Value> { return make_fs_module(rt); }},
    {"os", [](Runtime& rt) -> Result<Value> { return make_os_module(rt); }},
    {"path", [](Runtime& rt) -> Result<Value> { return make_path_module(rt); }},
    {"process", [](Runtime& rt) { return global_named(rt, "process"); }},
    {"perf_hooks",
     [](Runtime& rt) -> Result<Value> {
       Object* exports = make_object(rt);
       put(rt, exports, "performance", TRY(global_named(rt, "performance")));
       return exports;
     }},
    {"util",
     [](Runtime& rt) -> Result<Value> {
       Object* exports = make_util_module(rt);
       for (const char* name : {"TextEncoder", "TextDecoder"}) put(rt, exports, name, TRY(global_named(rt, name)));
       return exports;
     }},
};

const BuiltinModule* find_builtin(std::string_view name) {
  if (name.starts_with(kBuiltinPrefix)) name.remove_prefix(kBuiltinPrefix.size());
  const auto* found = std::ranges::find(kBuiltinModules, name, &BuiltinModule::name);
  return found == std::end(kBuiltinModules) ? nullptr : found;
}

// `require` and `require.resolve` capture their module's folder.
Result<Value> require_function(Runtime& rt, const CallInfo& call) {
  return Shell::of(rt).modules.require(TRY(text_argument(rt, call[0], "id")),
                                       TRY(to_text(rt, call.callee->captured()[0])));
}

Result<Value> resolve_function(Runtime& rt, const CallInfo& call) {
  const std::string folder = TRY(to_text(rt, call.callee->captured()[0]));
  return text_value(
      rt, TRY(Shell::of(rt).modules.resolve(TRY(text_argument(rt, call[0], "request")), folder, LoadStyle::Require)));
}

PropertyKey path_key(Runtime& rt, const std::string& path) {
  return PropertyKey::from_string(rt, make_string_from_utf8(rt, path));
}

// The values of kParameters.
std::array<Value, std::size(kParameters)> module_variables(Runtime& rt, Object* module) {
  const auto field = [&](std::string_view name) { return own_data_value(rt, module, key(rt, name)); };
  return {field("exports"), field("require"), module, field("filename"), field("path")};
}

}  // namespace

Object* ModuleLoader::cache() {
  if (!cache_) cache_ = make_object(rt_, static_cast<Object*>(nullptr));
  return cache_;
}

Object* ModuleLoader::make_module_object(const std::string& path) {
  const Value folder = text_value(rt_, directory_of(path));
  Object* require = make_function(rt_, "require", require_function, 1, {folder});
  put(rt_, require, "resolve", make_function(rt_, "resolve", resolve_function, 1, {folder}));
  put(rt_, require, "cache", cache());
  if (main_) put(rt_, require, "main", main_.get());

  Object* module = make_object(rt_);
  const Value filename = text_value(rt_, path);
  put(rt_, module, "id", filename);
  put(rt_, module, "path", folder);
  put(rt_, module, "exports", make_object(rt_));
  put(rt_, module, "filename", filename);
  put(rt_, module, "loaded", Value::boolean(false));
  put(rt_, module, "require", require, kNotEnumerable);
  put(rt_, cache(), path, module);
  return module;
}

void ModuleLoader::install_require(const std::string& path) {
  main_ = make_module_object(path);
  put(rt_, main_, "id", text_value(rt_, "."));
  const auto variables = module_variables(rt_, main_);
  put(rt_, variables[1].as<Object>(), "main", main_.get());
  for (size_t index = 0; index < variables.size(); ++index)
    put_global(rt_, utf16_to_utf8(kParameters[index]), variables[index]);
}

Result<Module*> ModuleLoader::parse_module(Source source) {
  const std::string path = source.name;
  Module* module = TRY(Module::parse(rt_, rt_.make_script(std::move(source))));
  modules_.try_emplace(path, rt_.heap, module);
  return module;
}

// A file that neither its name nor its package says is a module is one only if its syntax says so.
Result<ModuleLoader::Compiled> ModuleLoader::compile(const std::string& path) {
  if (const auto found = modules_.find(path); found != modules_.end()) return Compiled{.module = found->second};
  const auto bytes = read_file(path);
  if (!bytes) return throw_system_error(rt_, bytes.error(), "open", path);
  const bool is_commonjs = path.ends_with(".cjs");
  const bool is_module =
      path.ends_with(".mjs") || Shell::of(rt_).shell_options.test262 || TRY(resolver_.is_in_module_package(path));
  if (is_commonjs || !is_module) {
    Script* script = rt_.make_script(decode_source(path, *bytes));
    const Result<Function*> body = compile_function_body(rt_, script, kParameters);
    if (body) return Compiled{.commonjs = *body};
    if (is_commonjs || !has_module_syntax(rt_, script->source)) return Failure(Thrown{});
    rt_.take_exception();
  }
  return Compiled{.module = TRY(parse_module(decode_source(path, *bytes)))};
}

Result<Value> ModuleLoader::run_commonjs(const std::string& path, Function* body) {
  Object* module = make_module_object(path);
  const auto variables = module_variables(rt_, module);
  if (!call(rt_, body, variables[0], variables)) {
    // The next attempt starts afresh.
    static_cast<void>(delete_property(rt_, cache(), path_key(rt_, path), OnRefusal::ReturnFalse));
    return Failure(Thrown{});
  }
  put(rt_, module, "loaded", Value::boolean(true));
  return option(rt_, module, "exports");
}

Result<Value> ModuleLoader::ready_exports(const std::string& path) {
  if (const BuiltinModule* builtin = find_builtin(path)) {
    if (!builtins_.contains(path)) builtins_.try_emplace(path, rt_.heap, TRY(builtin->make(rt_)));
    return builtins_.at(path).get();
  }
  if (const Value module = own_data_value(rt_, cache(), path_key(rt_, path)); !module.is_hole())
    return option(rt_, module, "exports");
  if (!path.ends_with(".json")) return Value::hole();
  const Value value = TRY(read_json_file(rt_, path));
  put(rt_, make_module_object(path), "exports", value);
  return value;
}

Result<std::string> ModuleLoader::resolve(const std::string& specifier, const std::string& folder, LoadStyle style) {
  if (const BuiltinModule* builtin = find_builtin(specifier)) return std::string(builtin->name);
  return resolver_.resolve(specifier, folder, style);
}

Result<Value> ModuleLoader::require_module(Module* module) {
  if (module->status == Module::Status::Evaluating)
    return throw_coded_error(rt_, ErrorType::Error, "ERR_REQUIRE_CYCLE_MODULE",
                             "Cannot require " + module->script->name + " in a cycle");
  Promise* promise = TRY(module->run(rt_));
  if (promise->state() == Promise::State::Fulfilled) return TRY(module->namespace_object(rt_));
  if (promise->state() == Promise::State::Pending) {
    return throw_coded_error(rt_, ErrorType::Error, "ERR_REQUIRE_ASYNC_MODULE",
                             "Cannot require " + module->script->name + ", which uses top-level await: use import()");
  }
  promise->boxed_is_handled = Value::boolean(true);
  return throw_value(rt_, promise->result);
}

Result<Value> ModuleLoader::require(const std::string& specifier, const std::string& folder) {
  const std::string path = TRY(resolve(specifier, folder, LoadStyle::Require));
  if (const Value exports = TRY(ready_exports(path)); !exports.is_hole()) return exports;
  const Compiled compiled = TRY(compile(path));
  return compiled.module ? require_module(compiled.module) : run_commonjs(path, compiled.commonjs);
}

// A CommonJS module runs as soon as it is loaded, since only that tells what it exports.
Result<Module*> ModuleLoader::load(Script* referrer, const frontend::ModuleRequest& request) {
  const std::string folder = referrer ? directory_of(real_path(referrer->name)) : current_directory();
  const std::string path = TRY(resolve(utf16_to_utf8(request.specifier), folder, LoadStyle::Import));
  const auto type = std::ranges::find(request.attributes, u"type", &frontend::ImportAttribute::key);
  const bool is_json = path.ends_with(".json");
  if (type != request.attributes.end() && (type->value != u"json" || !is_json))
    return throw_type_error(rt_, "Module {} is not of type \"{}\"", {path, utf16_to_utf8(type->value)});
  if (const auto found = modules_.find(path); found != modules_.end()) return found->second.get();

  Value value = TRY(ready_exports(path));
  if (value.is_hole()) {
    const Compiled compiled = TRY(compile(path));
    if (compiled.module) return compiled.module;
    value = TRY(run_commonjs(path, compiled.commonjs));
  }
  Object* exports = make_object(rt_, static_cast<Object*>(nullptr));
  if (!is_json && value.is_object()) TRY(copy_data_properties(rt_, exports, value));
  put(rt_, exports, "default", value);
  return modules_.try_emplace(path, rt_.heap, TRY(Module::from_exports(rt_, exports))).first->second.get();
}

Result<void> ModuleLoader::fill_import_meta(Module* module, Object* meta) {
  const std::string& path = module->script->name;
  std::string url = "file://";
  for (const unsigned char byte : path) {
    constexpr std::string_view kHex = "0123456789ABCDEF";
    const bool is_plain = byte > ' ' && byte < 0x7f &&
                          std::string_view("\"#%<>?[\\]^`{|}").find(static_cast<char>(byte)) == std::string_view::npos;
    url += is_plain ? std::string(1, static_cast<char>(byte)) : std::string{'%', kHex[byte >> 4], kHex[byte & 15]};
  }
  put(rt_, meta, "dirname", text_value(rt_, directory_of(path)));
  put(rt_, meta, "filename", text_value(rt_, path));
  put(rt_, meta, "url", text_value(rt_, url));
  return {};
}

}  // namespace shoal::shell
