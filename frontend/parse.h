// The front end's entry point: source text in, a tree with resolved variables or a syntax error out.
//
// Inner functions are only pre-parsed, unless they look about to be called. Such a function has no body in the tree,
// and is parsed by itself, with Goal::SkippedFunction, when it is first needed.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/result.h"
#include "frontend/ast.h"
#include "frontend/function_summaries.h"
#include "frontend/module_description.h"
#include "frontend/scope_description.h"
#include "frontend/syntax_error.h"

namespace shoal::frontend {

enum class Goal : uint8_t {
  Script,
  Module,
  Eval,             // Direct if ParseRequest::outer_scope is set.
  FunctionBody,     // The whole source is the body of a function, as in CommonJS.
  DynamicFunction,  // The whole source is a function that the Function constructor or one of its kin put together.
  SkippedFunction,
};

// Returns the message of a regular expression literal's error, if it has one.
using RegExpValidator = std::optional<std::string> (*)(std::u16string_view pattern, std::u16string_view flags);

struct ParseOptions {
  bool is_lazy = true;
  bool allows_natives_syntax = false;
  RegExpValidator validate_regexp = nullptr;
  uintptr_t stack_limit = 0;  // The lowest address that the native stack may reach.
};

struct ParseRequest {
  Goal goal = Goal::Script;
  std::u16string_view source;  // The whole script, whatever the goal. It must outlive the tree.

  // FunctionBody
  std::span<const std::u16string_view> parameter_names;

  // DynamicFunction: the position of the parenthesis that must close the parameters.
  uint32_t parameters_end = 0;

  // SkippedFunction: the function. Direct eval: its caller, of which only strictness and permissions count.
  FunctionHeader header;
  std::u16string_view name;
  const ScopeDescription* outer_scope = nullptr;
  std::shared_ptr<const FunctionSummaries> summaries;
};

struct SyntaxTree {
  Arena arena;
  NameTable names{arena};
  FunctionLiteral* function = nullptr;  // A script, a module and eval code are functions too.
  std::shared_ptr<const FunctionSummaries> summaries;
  std::shared_ptr<ModuleDescription> module;
};

tl::expected<std::unique_ptr<SyntaxTree>, SyntaxError> parse(const ParseRequest& request, const ParseOptions& options);

}  // namespace shoal::frontend
