ir_test = executable(
  'ir_test',
  files('property_test.cpp', 'text_test.cpp'),
  dependencies: [ir_dep, gtest_dep, cpp.find_library('rapidcheck')],
  # Debian's RapidCheck uses std::aligned_storage.
  cpp_args: '-Wno-deprecated-declarations',
  # RapidCheck reports by throwing.
  override_options: ['cpp_eh=default', 'optimization=0'],
)
test('ir', ir_test, protocol: 'gtest', timeout: 300)

check_pass = find_program('check_pass.sh')
file_check = find_program('FileCheck-22')
foreach name : [
  'carry_loads',
  'dead_paths',
  'eliminate_allocations',
  'eliminate_allocations_in_cycles',
  'eliminate_allocations_in_loops',
  'eliminate_allocations_in_phis',
  'eliminate_guards',
  'eliminate_loads',
  'eliminate_loads_in_buffers',
  'eliminate_stores',
  'fold_allocations',
  'fold_arithmetic',
  'fold_division',
  'fold_values',
  'hoist',
  'hoist_branches',
  'if_convert',
  'integer_phis',
  'lower',
  'predicate_loops',
  'remove_stack_check',
  'unbox_phis',
]
  test(name, check_pass, args: [shoal_opt, file_check.full_path(), files('passes' / name + '.ir')], suite: 'passes')
endforeach
