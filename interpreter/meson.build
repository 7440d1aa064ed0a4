interpreter_lib = static_library(
  'interpreter',
  files(
    'arithmetic.cpp',
    'calls.cpp',
    'control.cpp',
    'interpreter.cpp',
    'properties.cpp',
    'variables.cpp',
  ),
  dependencies: [runtime_dep],
)
interpreter_dep = declare_dependency(link_with: interpreter_lib, dependencies: [runtime_dep])
