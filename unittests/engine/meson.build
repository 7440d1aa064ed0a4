test(
  'engine',
  executable('engine_test', files('engine_test.cpp'), dependencies: [engine_dep, gtest_dep]),
  protocol: 'gtest',
)
