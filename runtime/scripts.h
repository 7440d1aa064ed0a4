// From source text to a closure that is ready to call. A mistake in the text throws a SyntaxError that knows its place.
#pragma once

#include "runtime/function_info.h"

namespace shoal {

// A script of the current realm. Call it with the global object as its receiver; it returns its completion value.
Result<Function*> compile_script(Runtime& rt, Script* script);
Result<Value> run_script(Runtime& rt, Script* script);

// A function whose body is the whole script, as CommonJS has it.
Result<Function*> compile_function_body(Runtime& rt, Script* script, std::span<const std::u16string_view> parameters);

// The function that sets a module up: see Module.
Result<Function*> compile_module(Runtime& rt, Script* script);

// The script is one function, whose parameters must end at the given position.
Result<Function*> compile_dynamic_function(Runtime& rt, Script* script, uint32_t parameters_end);

// With no caller, the eval is indirect.
struct EvalCaller {
  Function* function;
  Context* context;
  uint32_t site;  // In the function's FunctionCode::eval_sites.
};
Result<Function*> compile_eval(Runtime& rt, String* source, const EvalCaller* caller);

// A script made of a string at run time, on behalf of whichever script is running.
Script* make_dynamic_script(Runtime& rt, std::u16string source);

// Gives a skipped function its code.
Result<void> generate_bytecode(Runtime& rt, Script* script, const bytecode::FunctionDescription& function);

// Questions about text that has failed to compile as a script: is it a module, and could more text complete it?
bool has_module_syntax(Runtime& rt, std::u16string_view source);
bool is_incomplete(Runtime& rt, std::u16string_view source);

}  // namespace shoal
