test(
  'regexp',
  executable('regexp_test', files('regexp_test.cpp'), dependencies: [regexp_dep, gtest_dep]),
  protocol: 'gtest',
)
