#include "runtime/scripts.h"

#include <cstdio>

#include "bytecode/code_cache.h"
#include "bytecode/generate.h"
#include "frontend/ast_printer.h"
#include "runtime/frame.h"
#include "runtime/library.h"
#include "runtime/options.h"
#include "runtime/reporting.h"
#include "runtime/runtime.h"
#include "runtime/state.h"

namespace shoal {
namespace {

using frontend::Goal;
using Cause = frontend::SyntaxError::Cause;

frontend::ParseOptions parse_options(Runtime& rt) {
  return {.allows_natives_syntax = rt.options.allow_natives_syntax,
          .validate_regexp = rt.library ? rt.library->check_regexp : nullptr,
          .stack_limit = rt.stack_limit};
}

bool shows_trees(Runtime& rt) { return rt.options.print_ast || rt.events().wants<event::FunctionParsed>(); }

bytecode::GenerateOptions generate_options(Runtime& rt, Script* script,
                                           const bytecode::FunctionDescription* skipped = nullptr) {
  bytecode::GenerateOptions options{.stack_limit = rt.stack_limit};
  if (!shows_trees(rt)) return options;
  options.observe = [&rt, script, skipped](const frontend::FunctionLiteral& function,
                                           const bytecode::FunctionDescription& description) {
    // A skipped function's own text may not have its name.
    const bool is_skipped = skipped != nullptr && skipped->parameters_begin == description.parameters_begin;
    const bytecode::FunctionDescription& known = is_skipped ? *skipped : description;
    rt.events().report(
        [&] { return event::FunctionParsed{key_of(script), text_key_of(known), frontend::list_ast(function)}; });
    const std::string name = known.display_name();
    if (rt.options.print_ast && rt.options.passes_filter(name))
      std::fputs(("AST of " + name + "\n" + frontend::print_ast(function) + "\n").c_str(), stdout);
  };
  return options;
}

template <typename T>
Result<T> or_throw(Runtime& rt, Script* script, tl::expected<T, frontend::SyntaxError> result) {
  if (result) return std::move(*result);
  if (result.error().cause == Cause::NestingTooDeep) return throw_stack_overflow(rt);
  return throw_syntax_error_at(rt, result.error().message, script, result.error().begin);
}

using Description = std::shared_ptr<const bytecode::FunctionDescription>;

Result<Description> parse_and_generate(Runtime& rt, Script* script, const frontend::ParseRequest& request) {
  const std::unique_ptr<frontend::SyntaxTree> tree =
      TRY(or_throw(rt, script, frontend::parse(request, parse_options(rt))));
  return TRY(or_throw(rt, script, bytecode::generate(*tree, generate_options(rt, script))));
}

// Code that programs make from strings is not cached, and the cache has no trees to print.
Result<Description> describe(Runtime& rt, Script* script, const frontend::ParseRequest& request) {
  const bool is_dynamic = request.goal == Goal::Eval || request.goal == Goal::DynamicFunction;
  if (rt.code_cache == nullptr || is_dynamic || shows_trees(rt)) return parse_and_generate(rt, script, request);
  const bytecode::CodeCache::Hash key = bytecode::CodeCache::key_of(request, parse_options(rt));
  if (Description cached = rt.code_cache->find(key)) return cached;
  Description description = TRY(parse_and_generate(rt, script, request));
  rt.code_cache->add(key, description);
  return description;
}

Result<Function*> compile(Runtime& rt, Script* script, frontend::ParseRequest request,
                          const EvalCaller* caller = nullptr) {
  request.source = script->source;
  FunctionInfo* info = FunctionInfo::make(rt, script, TRY(describe(rt, script, request)));
  return Function::make(rt, info, caller != nullptr ? caller->context : info->realm->empty_context);
}

std::optional<Cause> failure_as_script(Runtime& rt, std::u16string_view source) {
  const auto tree = frontend::parse({.source = source}, parse_options(rt));
  return tree ? std::nullopt : std::optional(tree.error().cause);
}

}  // namespace

Result<void> generate_bytecode(Runtime& rt, Script* script, const bytecode::FunctionDescription& function) {
  function.code = TRY(or_throw(
      rt, script,
      bytecode::compile_skipped(function, script->source, parse_options(rt), generate_options(rt, script, &function))));
  return {};
}

Result<Function*> compile_script(Runtime& rt, Script* script) { return compile(rt, script, {.goal = Goal::Script}); }

Result<Value> run_script(Runtime& rt, Script* script) {
  Function* function = TRY(compile_script(rt, script));
  return call(rt, function, function->info()->realm->global_object());
}

Result<Function*> compile_function_body(Runtime& rt, Script* script, std::span<const std::u16string_view> parameters) {
  return compile(rt, script, {.goal = Goal::FunctionBody, .parameter_names = parameters});
}

Result<Function*> compile_module(Runtime& rt, Script* script) { return compile(rt, script, {.goal = Goal::Module}); }

// The same text from the same script gives another closure of the same function, which is already warm.
Result<Function*> compile_dynamic_function(Runtime& rt, Script* script, uint32_t parameters_end) {
  const size_t hash = std::hash<std::u16string>()(script->source);
  auto& known = rt.state().dynamic_functions;
  if (const auto found = known.find(hash); found != known.end() && found->second.parameters_end == parameters_end) {
    FunctionInfo* info = found->second.info;
    if (info->realm == &rt.realm() && info->script->origin == script->origin && info->script->source == script->source)
      return Function::make(rt, info, info->realm->empty_context);
  }
  Function* function = TRY(compile(rt, script, {.goal = Goal::DynamicFunction, .parameters_end = parameters_end}));
  // Each copy of a tagged template has an array of its own.
  if (script->source.find(u'`') == std::u16string::npos) known[hash] = {function->info(), parameters_end};
  return function;
}

Result<Function*> compile_eval(Runtime& rt, String* source, const EvalCaller* caller) {
  frontend::ParseRequest request{.goal = Goal::Eval};
  if (caller != nullptr) {
    const FunctionInfo& info = *caller->function->info();
    const bytecode::EvalSite& site = info.code->eval_sites[caller->site];
    request.header.permissions = info.description->permissions;
    request.header.is_strict = site.is_strict;
    request.outer_scope = site.scope.get();
  }
  return compile(rt, make_dynamic_script(rt, source->view(rt).to_utf16()), request, caller);
}

Script* make_dynamic_script(Runtime& rt, std::u16string source) {
  Script* script = Script::make(rt, "<anonymous>", std::move(source));
  walk_stack(rt, [&](const FrameSummary& frame) {
    if (frame.function == nullptr) return true;
    Script* running = frame.function->script;
    script->origin = running->origin != nullptr ? running->origin : running;
    rt.heap.write_barrier(script);
    return false;
  });
  return script;
}

bool has_module_syntax(Runtime& rt, std::u16string_view source) {
  const std::optional<Cause> cause = failure_as_script(rt, source);
  if (!cause || cause == Cause::ModuleSyntax) return cause.has_value();
  // A top-level await may come before the first import or export.
  const auto tree = frontend::parse({.goal = Goal::Module, .source = source}, parse_options(rt));
  return tree && !((*tree)->module->requests.empty() && (*tree)->module->local_exports.empty());
}

bool is_incomplete(Runtime& rt, std::u16string_view source) {
  return failure_as_script(rt, source) == Cause::UnexpectedEnd;
}

}  // namespace shoal
