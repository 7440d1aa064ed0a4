xxhash_dep = cpp.find_library('xxhash', static: true)

bytecode_lib = static_library(
  'bytecode',
  files(
    'analysis.cpp',
    'code_cache.cpp',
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
    'serialization.cpp',
  ),
  dependencies: [frontend_dep, xxhash_dep],
)
bytecode_dep = declare_dependency(
  link_with: bytecode_lib,
  dependencies: [frontend_dep],
  # The code cache tells builds apart by it.
  link_args: '-Wl,--build-id',
)
