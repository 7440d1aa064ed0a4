// From a syntax tree to bytecode.
#pragma once

#include <functional>

#include "bytecode/function_code.h"
#include "frontend/parse.h"

namespace shoal::bytecode {

struct GenerateOptions {
  uintptr_t stack_limit = 0;
  // Sees each function that gets bytecode, with the name that it goes by.
  std::function<void(const frontend::FunctionLiteral&, const FunctionDescription&)> observe;
};

// Describes the tree's function. It has its code, and so has every inner function that was parsed and not skipped.
// Fails for a function that is nested too deeply or needs too many registers.
tl::expected<std::shared_ptr<FunctionDescription>, frontend::SyntaxError> generate(frontend::SyntaxTree& tree,
                                                                                   const GenerateOptions& options);

// Parses a function that was skipped, and generates its code.
tl::expected<std::shared_ptr<const FunctionCode>, frontend::SyntaxError> compile_skipped(
    const FunctionDescription& function, std::u16string_view source, const frontend::ParseOptions& parse_options,
    const GenerateOptions& options);

}  // namespace shoal::bytecode
