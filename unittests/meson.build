gtest_dep = dependency('gtest', main: true)

subdir('base')
subdir('gc')
subdir('frontend')
subdir('bytecode')
subdir('regexp')
subdir('ir')
subdir('engine')
