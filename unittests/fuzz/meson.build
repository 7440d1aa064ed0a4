# ./dev fuzz searches with these in the sanitized build. As tests, they run once on each seed and each earlier finding.
has_libfuzzer = get_option('b_sanitize') != 'none'
fuzz_driver = static_library(
  'fuzz_driver',
  'driver.cpp',
  cpp_args: has_libfuzzer ? '-DSHOAL_LIBFUZZER' : [],
  dependencies: base_dep,
)
foreach name, needs : {
  'code_cache': [bytecode_dep],
  'feedback': [engine_dep, declare_dependency(link_with: shell_lib)],
  'ir_text': [ir_dep],
  'javascript': [bytecode_dep, regexp_dep],
  'json': [engine_dep],
  'pattern': [regexp_dep],
}
  target = executable(
    name + '_fuzzer',
    name + '.cpp',
    cpp_args: '-DSHOAL_FEEDBACK_PROGRAM="@0@"'.format(meson.current_source_dir() / 'feedback_program.js'),
    link_args: has_libfuzzer ? '-fsanitize=fuzzer' : [],
    link_whole: fuzz_driver,
    override_options: ['optimization=1'],
    dependencies: needs,
  )
  test(
    name,
    python,
    args: ['-B', files('../../support/fuzz.py'), name, '--seconds=0', '--build', meson.project_build_root()],
    depends: [target, shoal],
    suite: 'fuzz',
    timeout: 300,
  )
endforeach
