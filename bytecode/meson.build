bytecode_lib = static_library(
  'bytecode',
  files(
    'analysis.cpp',
    'function_code.cpp',
    'opcodes.cpp',
  ),
  dependencies: [base_dep],
)
bytecode_dep = declare_dependency(link_with: bytecode_lib, dependencies: [base_dep])
