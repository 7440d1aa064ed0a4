// The tree as indented text, with the location of each variable: what --print-ast shows.
#pragma once

#include <string>

#include "frontend/ast.h"

namespace shoal::frontend {

// Inner functions appear by name only, since each is printed when it is compiled.
std::string print_ast(const FunctionLiteral& function);

// As a string literal on one line.
std::string quote(Text text);

}  // namespace shoal::frontend
