bytecode_lib = static_library(
  'bytecode',
  files(
    'analysis.cpp',
    'emitter.cpp',
    'function_code.cpp',
    'generate_assignments.cpp',
    'generate_calls.cpp',
    'generate_classes.cpp',
    'generate_control.cpp',
    'generate_expressions.cpp',
    'generate_functions.cpp',
    'generate_iteration.cpp',
    'generate_literals.cpp',
    'generate_statements.cpp',
    'generate_suspensions.cpp',
    'generate_variables.cpp',
    'opcodes.cpp',
    'printer.cpp',
  ),
  dependencies: [frontend_dep],
)
bytecode_dep = declare_dependency(link_with: bytecode_lib, dependencies: [frontend_dep])
