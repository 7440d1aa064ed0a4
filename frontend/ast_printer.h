// The tree as indented text, with the location of each variable: what --print-ast shows.
#pragma once

#include <string>

#include "base/listings.h"
#include "frontend/ast.h"

namespace shoal::frontend {

// Inner functions appear by name only, since each is printed when it is compiled.
std::string print_ast(const FunctionLiteral& function);
// The same lines, each with its depth and its position in the source.
std::vector<listing::SyntaxNode> list_ast(const FunctionLiteral& function);

// As a string literal on one line.
std::string quote(Text text);

}  // namespace shoal::frontend
