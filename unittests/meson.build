gtest_dep = dependency('gtest', main: true)

subdir('base')
subdir('gc')
subdir('frontend')
subdir('bytecode')
subdir('regexp')
subdir('ir')
subdir('engine')
subdir('explorer')
subdir('fuzz')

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

foreach script : ['bench/bench', 'docs/docs', 'labs/labs', 'shell/endings', 'shell/installed', 'shell/limits']
  arguments = ['-B', files(script + '_test.py'), meson.project_build_root()]
  test(script.split('/')[1], python, args: arguments, protocol: 'tap', timeout: 900)
endforeach
