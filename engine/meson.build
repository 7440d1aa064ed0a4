engine_needs = [builtins_dep, jit_dep]
engine_lib = static_library('engine', files('engine.cpp'), dependencies: engine_needs)
engine_dep = declare_dependency(link_with: engine_lib, dependencies: engine_needs)

# One archive for embedders, who link the libraries below as shared ones.
install_headers('embed/shoal.h')
embed_lib = static_library(
  'shoal',
  files('embed/embed.cpp'),
  link_whole: [
    engine_lib,
    jit_lib,
    builtins_lib,
    interpreter_lib,
    steps_lib,
    runtime_lib,
    ir_lib,
    regexp_lib,
    bytecode_lib,
    frontend_lib,
    gc_lib,
    base_lib,
  ],
  include_directories: root_include,
  install: true,
  install_dir: 'lib',
)
import('pkgconfig').generate(
  name: 'shoal',
  description: 'The Shoal JavaScript engine',
  libraries: ['-L${prefix}/lib', '-lshoal', '-Wl,-rpath,${prefix}/lib/shoal', '-lasmjit', '-ldouble-conversion', '-pthread'],
  requires: ['fmt', 'gmp', 'icu-i18n', 'icu-uc', 'libxxhash'],
  extra_cflags: '-std=c++23',
  install_dir: 'lib/pkgconfig',
)
