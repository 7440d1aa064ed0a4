test('gc', executable('gc_test', files('heap_test.cpp'), dependencies: [gc_dep, gtest_dep]), protocol: 'gtest')
