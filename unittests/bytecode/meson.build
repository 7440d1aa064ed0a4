test(
  'bytecode',
  executable(
    'bytecode_test',
    files(
      'code_cache_test.cpp',
      'generator_test.cpp',
    ),
    dependencies: [bytecode_dep, gtest_dep],
  ),
  protocol: 'gtest',
)
