// Any text as a script and as a module. The parser and the pre-parser must agree on it, and every function that the
// pre-parser lets through must compile later.
#include "base/unicode.h"
#include "bytecode/generate.h"
#include "regexp/regexp.h"
#include "unittests/fuzz/target.h"

namespace shoal {
namespace {

using frontend::SyntaxError;

bool is_too_deep(const auto& outcome) {
  return !outcome && outcome.error().cause == SyntaxError::Cause::NestingTooDeep;
}

void compile_inner_functions(const bytecode::FunctionCode& code, std::u16string_view source,
                             const frontend::ParseOptions& options) {
  for (const auto& inner : code.functions) {
    const auto compiled =
        inner->code ? inner->code
                    : bytecode::compile_skipped(*inner, source, options, {.stack_limit = options.stack_limit});
    if (is_too_deep(compiled)) continue;
    SHOAL_CHECK(compiled.has_value());
    compile_inner_functions(**compiled, source, options);
  }
}

void compile(std::u16string_view source, frontend::Goal goal) {
  frontend::ParseOptions options{.validate_regexp = regexp::check_syntax, .stack_limit = fuzz_stack_limit()};
  const auto lazy = frontend::parse({.goal = goal, .source = source}, options);
  options.is_lazy = false;
  const auto eager = frontend::parse({.goal = goal, .source = source}, options);
  if (is_too_deep(lazy) || is_too_deep(eager)) return;
  SHOAL_CHECK(lazy.has_value() == eager.has_value());
  if (!lazy) return SHOAL_CHECK(lazy.error().message == eager.error().message);

  options.is_lazy = true;
  for (frontend::SyntaxTree* tree : {lazy->get(), eager->get()}) {
    const auto function = bytecode::generate(*tree, {.stack_limit = options.stack_limit});
    if (is_too_deep(function)) continue;
    SHOAL_CHECK(function.has_value());
    compile_inner_functions(*(*function)->code, source, options);
  }
}

}  // namespace

void fuzz(std::string_view input) {
  const std::u16string source = utf8_to_utf16(input);
  compile(source, frontend::Goal::Script);
  compile(source, frontend::Goal::Module);
}

}  // namespace shoal
