test(
  'frontend',
  executable(
    'frontend_test',
    files(
      'parser_test.cpp',
      'scope_test.cpp',
    ),
    dependencies: [frontend_dep, gtest_dep],
  ),
  protocol: 'gtest',
)
