benchmark_dep = [dependency('benchmark'), cpp.find_library('benchmark_main')]

# Google Benchmark cases: `meson test -C build --benchmark`, or `ninja -C build bench/NAME` for one.
microbenchmarks = {
  'allocation': [gc_dep],
  'compilers': [engine_dep],
  'dispatch': [engine_dep],
  'inline_caches': [engine_dep],
  'parsing': [bytecode_dep],
}
foreach name, needs : microbenchmarks
  benchmark(name, executable(name, name + '.cpp', dependencies: [needs, benchmark_dep], build_by_default: false))
endforeach
