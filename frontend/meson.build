frontend_lib = static_library(
  'frontend',
  files(
    'ast_printer.cpp',
    'names.cpp',
    'parse_classes.cpp',
    'parse_expressions.cpp',
    'parse_functions.cpp',
    'parse_literals.cpp',
    'parse_modules.cpp',
    'parse_patterns.cpp',
    'parse_statements.cpp',
    'parser.cpp',
    'scanner.cpp',
    'scanner_literals.cpp',
    'scope_builder.cpp',
    'scope_description.cpp',
    'syntax_error.cpp',
  ),
  dependencies: [base_dep],
)
frontend_dep = declare_dependency(link_with: frontend_lib, dependencies: [base_dep])
