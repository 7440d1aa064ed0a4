test(
  'bytecode',
  executable(
    'bytecode_test',
    files(
      'code_cache_test.cpp',
      'generator_test.cpp',
      'reference_test.cpp',
    ),
    cpp_args: '-DSHOAL_BYTECODE_PAGE="@0@"'.format(meson.project_source_root() / 'docs' / 'bytecode.md'),
    dependencies: [bytecode_dep, gtest_dep],
  ),
  protocol: 'gtest',
)
