// The test hooks of --allow-natives-syntax. The parser turns %Name(...) into a call of the global "%Name".
#include <fmt/core.h>

#include "runtime/compiler.h"
#include "runtime/function_info.h"
#include "tools/shell/globals.h"
#include "tools/shell/inspect.h"
#include "tools/shell/shell.h"

namespace shoal::shell {
namespace {

Result<Function*> function_argument(Runtime& rt, const CallInfo& call) {
  if (call[0].is<Function>()) return call[0].as<Function>();
  return throw_type_error(rt, "{} needs a function written in JavaScript, not {}",
                          {call.callee->name->to_utf8(rt), describe(rt, call[0])});
}

// A function gathers feedback from its first call on, so there is nothing to do but check the argument.
Result<Value> prepare(Runtime& rt, const CallInfo& call) {
  TRY(function_argument(rt, call));
  return Value::undefined();
}

template <void (Compiler::*kHook)(Function*)>
Result<Value> tell_compiler(Runtime& rt, const CallInfo& call) {
  Function* function = TRY(function_argument(rt, call));
  if (rt.compiler) (rt.compiler->*kHook)(function);
  return Value::undefined();
}

Result<Value> optimize_osr(Runtime& rt, const CallInfo& /*call*/) {
  FunctionInfo* caller = nullptr;
  walk_stack(rt, [&](const FrameSummary& frame) { return !(caller = frame.function); });
  if (rt.compiler && caller) rt.compiler->optimize_running_loop(caller);
  return Value::undefined();
}

Result<Value> current_tier(Runtime& rt, const CallInfo& /*call*/) {
  return text_value(rt, name_of(rt.compiler ? rt.compiler->current_tier() : Tier::Interpreter));
}

Result<Value> have_same_shape(Runtime& /*rt*/, const CallInfo& call) {
  return Value::boolean(call[0].shape_id() == call[1].shape_id());
}

std::string describe_shape(Shape* shape) {
  constexpr std::string_view kStorages[] = {"inline", "overflow", "cell", "computed"};
  std::string text = fmt::format("  shape {}{}{}{}\n  elements: {}\n", shape->id,
                                 shape->is_dictionary ? ", dictionary" : "", shape->is_deprecated ? ", deprecated" : "",
                                 shape->is_extensible ? "" : ", not extensible", name_of(shape->elements_kind));
  for (uint32_t index = 0; index < shape->property_count; ++index) {
    const Property& property = *shape->at(index);
    if (property.key.is_empty()) continue;
    text += fmt::format("  {}: {}", property.key.describe(), kStorages[static_cast<size_t>(property.storage)]);
    if (property.storage <= Storage::Overflow)
      text += fmt::format(" {}, {}{}", property.slot, property.field.is_constant ? "constant " : "",
                          to_string(property.field.type.types));
    text += '\n';
  }
  return text;
}

Result<Value> debug_print(Runtime& rt, const CallInfo& call) {
  std::string text = fmt::format("{}: {}\n", to_string(call[0].type()), TRY(inspect(rt, call[0], 0)));
  if (call[0].is_object()) text += describe_shape(rt.shape_of(call[0].cell()));
  Shell::of(rt).write(Stream::Output, text);
  return call[0];
}

constexpr Row kNatives[] = {
    function_row("%PrepareFunctionForOptimization", prepare),
    function_row("%OptimizeFunctionOnNextCall", tell_compiler<&Compiler::optimize_on_next_call>),
    function_row("%DeoptimizeFunction", tell_compiler<&Compiler::deoptimize>),
    function_row("%NeverOptimizeFunction", tell_compiler<&Compiler::never_optimize>),
    function_row("%OptimizeOsr", optimize_osr, 0),
    function_row("%CurrentTier", current_tier, 0),
    function_row("%HaveSameMap", have_same_shape, 2),
    function_row("%DebugPrint", debug_print),
};

}  // namespace

void install_natives(Runtime& rt) { put_global_functions(rt, kNatives); }

}  // namespace shoal::shell
