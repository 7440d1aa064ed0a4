shoal_opt = executable(
  'shoal-opt',
  'main.cpp',
  dependencies: [ir_dep],
  # CLI11 reports bad usage by throwing.
  override_options: ['cpp_eh=default'],
  install: true,
)
