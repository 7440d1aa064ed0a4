// Loads ECMAScript modules, CommonJS modules, JSON files and built-in modules, by `import` or by `require`.
#pragma once

#include <map>

#include "engine/engine.h"
#include "runtime/module.h"
#include "tools/shell/resolver.h"

namespace shoal::shell {

class ModuleLoader final : public ModuleHost {
 public:
  explicit ModuleLoader(Engine& engine) : rt_(engine), resolver_(engine), cache_(engine.heap), main_(engine.heap) {}

  // Gives the main script the globals `require`, `module`, `exports`, `__filename` and `__dirname`.
  void install_require(const std::string& path);

  // The source's name must be a real path.
  Result<Module*> parse_module(Source source);

  Result<Value> require(const std::string& specifier, const std::string& folder);
  // A path, or the name of a built-in module.
  Result<std::string> resolve(const std::string& specifier, const std::string& folder, LoadStyle style);

  Result<Module*> load(Script* referrer, const frontend::ModuleRequest& request) override;
  Result<void> fill_import_meta(Module* module, Object* meta) override;

 private:
  // What a file turned out to be: exactly one of these.
  struct Compiled {
    Module* module = nullptr;
    Function* commonjs = nullptr;
  };

  Result<Compiled> compile(const std::string& path);
  Object* make_module_object(const std::string& path);
  Result<Value> run_commonjs(const std::string& path, Function* body);
  Result<Value> require_module(Module* module);
  // Of anything but JavaScript that is still to be compiled; else the hole.
  Result<Value> ready_exports(const std::string& path);
  Object* cache();

  Engine& rt_;
  Resolver resolver_;
  // require.cache: from paths to module objects.
  gc::Rooted<Object*> cache_;
  gc::Rooted<Object*> main_;
  std::map<std::string, gc::Rooted<Value>> builtins_;
  std::map<std::string, gc::Rooted<Module*>> modules_;
};

}  // namespace shoal::shell
