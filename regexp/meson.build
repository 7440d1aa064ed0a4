asmjit_dep = declare_dependency(
  compile_args: ['-DASMJIT_STATIC'],
  dependencies: [cpp.find_library('asmjit', static: true)],
)

regexp_lib = static_library(
  'regexp',
  files(
    'analysis.cpp',
    'back_reference.cpp',
    'case_folding.cpp',
    'class_parser.cpp',
    'compiler.cpp',
    'interpreter.cpp',
    'native_assembler.cpp',
    'native_compiler.cpp',
    'parser.cpp',
    'properties.cpp',
    'regexp.cpp',
  ),
  dependencies: [base_dep, icu_dep, asmjit_dep],
)
regexp_dep = declare_dependency(link_with: regexp_lib, dependencies: [base_dep])
