// eval, and the constructors of the four kinds of function (ECMA-262 19.2.1, 20.2.1, 27.3, 27.4, 27.7).
#include "builtins/support.h"
#include "runtime/scripts.h"

namespace shoal {
namespace {

// A direct eval never gets here.
Result<Value> indirect_eval(Runtime& rt, const CallInfo& info) {
  if (!info[0].is_string()) return info[0];
  return call(rt, TRY(compile_eval(rt, info[0].as<String>(), nullptr)), rt.realm().global_object());
}

// 20.2.1.1.1 CreateDynamicFunction
Result<Value> create_function(Runtime& rt, const CallInfo& info, std::string_view keywords,
                              Intrinsic default_prototype) {
  StringBuilder text(rt);
  text.append(keywords);
  text.append(" anonymous(");
  for (uint32_t i = 0; i + 1 < info.count; ++i) {
    if (i != 0) text.append(u',');
    text.append(TRY(to_string(rt, info[i])));
  }
  text.append(u'\n');
  const auto parameters_end = static_cast<uint32_t>(text.length());
  text.append(") {\n");
  if (info.count != 0) text.append(TRY(to_string(rt, info[info.count - 1])));
  text.append("\n}");

  Script* script = make_dynamic_script(rt, TRY(text.finish())->view(rt).to_utf16());
  Function* function = TRY(compile_dynamic_function(rt, script, parameters_end));
  TRY(set_prototype(rt, function, TRY(prototype_from_constructor(rt, info.new_target, default_prototype))));
  return function;
}

Result<Value> create_plain(Runtime& rt, const CallInfo& info) {
  return create_function(rt, info, "function", Intrinsic::FunctionPrototype);
}

Result<Value> create_generator(Runtime& rt, const CallInfo& info) {
  return create_function(rt, info, "function*", Intrinsic::GeneratorFunctionPrototype);
}

Result<Value> create_async(Runtime& rt, const CallInfo& info) {
  return create_function(rt, info, "async function", Intrinsic::AsyncFunctionPrototype);
}

Result<Value> create_async_generator(Runtime& rt, const CallInfo& info) {
  return create_function(rt, info, "async function*", Intrinsic::AsyncGeneratorFunctionPrototype);
}

constexpr Row kFunctionRows[] = {prototype_row(Intrinsic::FunctionPrototype)};
constexpr Row kGeneratorRows[] = {prototype_row(Intrinsic::GeneratorFunctionPrototype)};
constexpr Row kAsyncRows[] = {prototype_row(Intrinsic::AsyncFunctionPrototype)};
constexpr Row kAsyncGeneratorRows[] = {prototype_row(Intrinsic::AsyncGeneratorFunctionPrototype)};

constexpr BuiltinObject kTables[] = {
    function_table(Intrinsic::Eval, "eval", indirect_eval, 1),
    constructor_table(Intrinsic::Function, "Function", create_plain, 1, kFunctionRows),
    constructor_table(Intrinsic::GeneratorFunction, "GeneratorFunction", create_generator, 1, kGeneratorRows,
                      Intrinsic::Function),
    constructor_table(Intrinsic::AsyncFunction, "AsyncFunction", create_async, 1, kAsyncRows, Intrinsic::Function),
    constructor_table(Intrinsic::AsyncGeneratorFunction, "AsyncGeneratorFunction", create_async_generator, 1,
                      kAsyncGeneratorRows, Intrinsic::Function),
};

}  // namespace

void install_dynamic_code(Runtime& rt) { rt.add_builtins(kTables); }

}  // namespace shoal
