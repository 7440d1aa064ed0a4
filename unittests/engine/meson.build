test(
  'engine',
  executable('engine_test', files('deoptimization_test.cpp', 'engine_test.cpp'), dependencies: [engine_dep, gtest_dep]),
  protocol: 'gtest',
  timeout: 300,
)
