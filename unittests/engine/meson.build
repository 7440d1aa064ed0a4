test(
  'engine',
  executable('engine_test', files('deoptimization_test.cpp', 'engine_test.cpp'), dependencies: [engine_dep, gtest_dep]),
  protocol: 'gtest',
  timeout: 300,
)
test(
  'embedding',
  executable('embed_test', 'embed_test.cpp', link_with: embed_lib, dependencies: [engine_dep, gtest_dep]),
  protocol: 'gtest',
)
# So that it is linted. The test of the installed copy runs it.
static_library('embedding_example', '../../examples/embedding/main.cpp', include_directories: '../../engine/embed')
