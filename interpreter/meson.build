handlers = files(
  'arithmetic.cpp',
  'calls.cpp',
  'control.cpp',
  'properties.cpp',
  'variables.cpp',
)
interpreter_lib = static_library('interpreter', handlers, files('interpreter.cpp'), dependencies: [runtime_dep])
steps_lib = static_library('steps', handlers, cpp_args: '-DSHOAL_SINGLE_STEP', dependencies: [runtime_dep])
interpreter_dep = declare_dependency(link_with: [interpreter_lib, steps_lib], dependencies: [runtime_dep])
