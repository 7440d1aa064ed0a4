gc_tests = files('heap_test.cpp', 'marking_test.cpp', 'random_program_test.cpp')
test('gc', executable('gc_test', gc_tests, dependencies: [gc_dep, gtest_dep]), protocol: 'gtest', timeout: 300)

# ThreadSanitizer goes with no other.
if get_option('b_sanitize') != 'none'
  subdir_done()
endif
sanitize_threads = ['-fsanitize=thread', '-g1']
gc_test_sanitized = executable(
  'gc_test_sanitized',
  gc_tests + gc_sources,
  dependencies: gc_uses + [gtest_dep],
  cpp_args: sanitize_threads,
  link_args: sanitize_threads,
)
# Only the tests with threads at work.
test(
  'gc under ThreadSanitizer',
  gc_test_sanitized,
  args: ['--gtest_filter=*RandomProgram*:*GivesMemoryBack-*NoThreads:*/Verified'],
  protocol: 'gtest',
  timeout: 900,
)
