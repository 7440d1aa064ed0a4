foreach name, source : {
  'faulty': 'faulty.cpp',
  'generated_functions': 'generated_functions.cpp',
  'zero_signs': '../../examples/plugins/zero_signs.cpp',
}
  shared_module(name, source, dependencies: plugin_dep, override_options: ['cpp_eh=default', 'optimization=0'])
endforeach

foreach name : ['blame', 'experiments', 'plugins']
  test(name, python, args: ['-B', files(name + '_test.py'), meson.project_build_root()], protocol: 'tap', timeout: 900)
endforeach
