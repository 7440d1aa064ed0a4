test_packages = custom_target(
  'explorer-test-packages',
  input: 'package-lock.json',
  output: 'package-lock.json',
  command: [install_npm_packages, meson.current_source_dir(), '@OUTDIR@'],
  build_by_default: true,
)

foreach name : ['files', 'page']
  test(
    'explorer ' + name,
    node,
    args: ['--test-reporter=tap', files(name + '_test.cjs'), shoal],
    env: {'NODE_PATH': meson.current_build_dir() / 'node_modules'},
    depends: test_packages,
    protocol: 'tap',
    timeout: 600,
  )
endforeach
