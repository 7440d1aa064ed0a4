#include "engine/engine.h"

#include "builtins/builtins.h"
#include "interpreter/interpreter.h"
#include "jit/jit.h"
#include "runtime/scripts.h"

namespace shoal {

Engine::Engine(Options engine_options) : OwnedOptions{std::move(engine_options)}, Runtime(owned_options) {
  interpreter_entry = interpreter::enter;
  install_builtins(*this);
  Realm::make(*this);
  if (options.max_tier != Tier::Interpreter && !options.jitless) owned_compiler_ = jit::make_compiler(*this);
  compiler = owned_compiler_.get();
}

Engine::~Engine() = default;

Script* Engine::make_script(Source source) {
  return Script::make(*this, std::move(source.name), std::move(source.text));
}

Result<Value> Engine::run_script(Source source) {
  const StackScope scope(*this);
  return shoal::run_script(*this, make_script(std::move(source)));
}

}  // namespace shoal
