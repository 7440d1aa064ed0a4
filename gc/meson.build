gc_lib = static_library(
  'gc',
  files(
    'block_pool.cpp',
    'collector.cpp',
    'heap.cpp',
    'marker.cpp',
    'old_space.cpp',
    'reservation.cpp',
    'scavenger.cpp',
    'sizing_policy.cpp',
    'verifier.cpp',
    'wholesale_promotion.cpp',
  ),
  dependencies: [base_dep],
)
gc_dep = declare_dependency(link_with: gc_lib, dependencies: [base_dep])
