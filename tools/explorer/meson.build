node = find_program('node', version: '>= 26')
find_program('npm')
install_npm_packages = [python, '-B', files('../../support/npm_packages.py')]

page_packages = custom_target(
  'explorer-packages',
  input: 'page/package-lock.json',
  output: 'package-lock.json',
  command: [install_npm_packages, meson.current_source_dir() / 'page', '@OUTDIR@', '--omit=dev'],
)
page_template = custom_target(
  'explorer-page',
  input: ['page/bundle.mjs', page_packages],
  output: 'page_template.cpp',
  depfile: 'page_template.cpp.d',
  command: [node, '@INPUT0@', meson.current_build_dir() / 'node_modules', '@OUTPUT@'],
)

# Linked statically, because loading each shared library delays every start.
explorer_needs = [engine_dep, dependency('threads'), dependency('nlohmann_json')]
foreach name : ['z', 'absl_strings', 'absl_strings_internal', 'absl_raw_logging_internal', 'absl_throw_delegate']
  explorer_needs += cpp.find_library(name, static: true)
endforeach

explorer_lib = static_library(
  'explorer',
  files(
    'exports.cpp',
    'page_data.cpp',
    'page_writer.cpp',
    'profiler.cpp',
    'recorder.cpp',
    'run.cpp',
    'sampler.cpp',
    'session.cpp',
  ),
  page_template,
  # Debian's Abseil includes a header that warns of its own retirement.
  cpp_args: '-Wno-cpp',
  dependencies: explorer_needs,
  override_options: ['optimization=s'],
)
explorer_dep = declare_dependency(link_with: explorer_lib, dependencies: explorer_needs)
