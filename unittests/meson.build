gtest_dep = dependency('gtest', main: true)

subdir('base')
subdir('gc')
subdir('frontend')
subdir('bytecode')
subdir('regexp')
subdir('ir')
subdir('engine')
subdir('explorer')

test('shell', python, args: ['-B', files('shell/commands_test.py'), shoal], protocol: 'tap', timeout: 600)
test(
  'language',
  python,
  args: ['-B', files('../support/language_tests.py'), '--shell', shoal],
  protocol: 'tap',
  timeout: 1800,
)
test(
  'generated programs',
  python,
  args: ['-B', files('../support/compare_tiers.py'), '--shell', shoal],
  protocol: 'tap',
  timeout: 1800,
)
subdir('plugins')

foreach name : ['bench', 'docs', 'labs']
  script = files(name / name + '_test.py')
  test(name, python, args: ['-B', script, meson.project_build_root()], protocol: 'tap', timeout: 900)
endforeach
