subdir('explorer')

shell_needs = [engine_dep, explorer_dep, dependency('threads'), dependency('dl'), dependency('nlohmann_json')]
shell_args = ['-DSHOAL_VERSION="@0@"'.format(meson.project_version())]

# CLI11 throws. Its code runs once, so it is built small, which is also quick to compile.
command_line_lib = static_library(
  'command_line',
  files('shell/command_line.cpp'),
  cpp_args: shell_args,
  dependencies: [shell_needs, dependency('CLI11')],
  override_options: ['cpp_eh=default', 'optimization=1'],
)

plugin_prelude = custom_target(
  'plugin prelude',
  input: 'plugins/prelude.js',
  output: 'plugin_prelude.inc',
  command: ['sed', '-e', '1s/^/uR"js(/', '-e', '$a)js"', '@INPUT@'],
  capture: true,
)

shell_lib = static_library(
  'shell',
  plugin_prelude,
  plugin_version,
  files(
    'plugins/graph_bindings.cpp',
    'plugins/loader.cpp',
    'plugins/script_plugin.cpp',
    'shell/assert_module.cpp',
    'shell/basic_functions.cpp',
    'shell/console.cpp',
    'shell/deep_equality.cpp',
    'shell/experiment.cpp',
    'shell/feedback_file.cpp',
    'shell/files.cpp',
    'shell/fs_module.cpp',
    'shell/host.cpp',
    'shell/inspect.cpp',
    'shell/main.cpp',
    'shell/module_loader.cpp',
    'shell/natives.cpp',
    'shell/os_module.cpp',
    'shell/path_module.cpp',
    'shell/process.cpp',
    'shell/repl.cpp',
    'shell/resolver.cpp',
    'shell/shell.cpp',
    'shell/test262_hooks.cpp',
    'shell/text_coding.cpp',
    'shell/text_layout.cpp',
    'shell/timers.cpp',
    'shell/traces.cpp',
  ),
  cpp_args: shell_args,
  dependencies: shell_needs,
)
shell_dep = declare_dependency(link_whole: [shell_lib, command_line_lib], dependencies: shell_needs)

opt_lib = static_library(
  'opt',
  files('opt/main.cpp'),
  dependencies: [ir_dep, dependency('CLI11')],
  override_options: ['cpp_eh=default', 'optimization=1'],
)
opt_dep = declare_dependency(link_whole: opt_lib, link_with: shell_lib, dependencies: shell_needs)

blame_lib = static_library(
  'blame',
  files(
    'blame/investigation.cpp',
    'blame/ir_diff.cpp',
    'blame/main.cpp',
    'blame/outline.cpp',
    'blame/runner.cpp',
    'blame/shrinker.cpp',
  ),
  dependencies: [base_dep, dependency('CLI11')],
  override_options: ['cpp_eh=default', 'optimization=1'],
)
blame_dep = declare_dependency(link_whole: blame_lib, dependencies: [base_dep])

bench_sources = files(
  'bench/shoal_bench/__init__.py',
  'bench/shoal_bench/configurations.py',
  'bench/shoal_bench/driver.js',
  'bench/shoal_bench/html_report.py',
  'bench/shoal_bench/inference.py',
  'bench/shoal_bench/main.py',
  'bench/shoal_bench/process.py',
  'bench/shoal_bench/programs.py',
  'bench/shoal_bench/results.py',
  'bench/shoal_bench/study.py',
  'bench/shoal_bench/summary.py',
  'bench/shoal_bench/text_reports.py',
)
