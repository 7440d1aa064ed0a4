fmt_dep = dependency('fmt')

# Linked statically, because loading each shared library delays every start.
icu_dep = [
  cpp.find_library('icui18n', static: true),
  cpp.find_library('icuuc', static: true),
  cpp.find_library('icudata', static: true),
]
double_conversion_dep = cpp.find_library('double-conversion', static: true)

base_lib = static_library(
  'base',
  files(
    'arena.cpp',
    'arithmetic.cpp',
    'check.cpp',
    'number_conversion.cpp',
    'output_file.cpp',
    'processors.cpp',
    'type_set.cpp',
    'unicode.cpp',
  ),
  include_directories: root_include,
  dependencies: [double_conversion_dep, icu_dep, fmt_dep],
)
base_dep = declare_dependency(link_with: base_lib, include_directories: root_include, dependencies: [fmt_dep])
