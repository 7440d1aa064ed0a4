project(
  'shoal',
  'cpp',
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: [
    'buildtype=release',
    'cpp_eh=none',
    'warning_level=2',
    'werror=true',
    'b_ndebug=if-release',
    'pkgconfig.relocatable=true',
  ],
)

cpp = meson.get_compiler('cpp')
# Clang is for the sanitized build, since libFuzzer needs it.
if not cpp.version().version_compare(cpp.get_id() == 'gcc' ? '>= 16' : '>= 22')
  error('Shoal needs GCC 16')
endif

add_project_arguments(
  # Debian's Meson does not know this standard.
  '-std=c++23',
  # Stack walks follow the frame pointer chain through C++ and generated code alike.
  '-fno-omit-frame-pointer',
  '-momit-leaf-frame-pointer',
  # JavaScript rounds after every operation.
  '-ffp-contract=off',
  '-fno-math-errno',
  # Cells change type in place, and generated code reads them by offset.
  '-fno-strict-aliasing',
  '-Wno-invalid-offsetof',
  '-Wno-missing-field-initializers',
  '-fvisibility=hidden',
  '-ffunction-sections',
  '-fdata-sections',
  language: 'cpp',
)
add_project_link_arguments('-Wl,--gc-sections', language: 'cpp')

python = find_program('python3')
root_include = include_directories('.')

# Each folder defines NAME_dep, and may add GoogleTest sources to unittests/NAME/.
subdir('base')
subdir('gc')
subdir('frontend')
subdir('bytecode')
subdir('regexp')
subdir('ir')
subdir('runtime')
subdir('interpreter')
subdir('builtins')
subdir('jit')
subdir('engine')
subdir('tools')

# Declared here, so that they are built at the top of the build folder.
shoal = executable('shoal', dependencies: [shell_dep], install: true)
shoal_opt = executable('shoal-opt', dependencies: [opt_dep], install: true)
shoal_blame = executable('shoal-blame', dependencies: [blame_dep], install: true)
shoal_bench = custom_target(
  'shoal-bench',
  output: 'shoal-bench',
  command: [python, files('support/zip_program.py'), meson.project_source_root() / 'tools/bench', 'shoal_bench.main:main', '@OUTPUT@'],
  depend_files: bench_sources,
  install: true,
  install_dir: get_option('bindir'),
)
alias_target('commands', shoal, shoal_opt, shoal_blame, shoal_bench, plugin_lib, embed_lib)

subdir('unittests')
subdir('bench')
