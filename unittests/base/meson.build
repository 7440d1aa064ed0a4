test(
  'base',
  executable(
    'base_test',
    files(
      'arithmetic_test.cpp',
      'number_conversion_test.cpp',
      'unicode_test.cpp',
    ),
    dependencies: [base_dep, gtest_dep],
  ),
  protocol: 'gtest',
)
