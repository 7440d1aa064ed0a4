gc_sources = files(
  'block_pool.cpp',
  'collector.cpp',
  'compactor.cpp',
  'evacuator.cpp',
  'heap.cpp',
  'heap_state.cpp',
  'major_collection.cpp',
  'marker.cpp',
  'old_space.cpp',
  'reservation.cpp',
  'scavenger.cpp',
  'sizing_policy.cpp',
  'sweeping.cpp',
  'tracer.cpp',
  'verifier.cpp',
  'weak_references.cpp',
  'wholesale_promotion.cpp',
  'workers.cpp',
)
gc_uses = [base_dep, dependency('threads')]
gc_lib = static_library('gc', gc_sources, dependencies: gc_uses)
gc_dep = declare_dependency(link_with: gc_lib, dependencies: gc_uses)
