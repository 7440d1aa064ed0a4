engine_needs = [builtins_dep, jit_dep]
engine_lib = static_library('engine', files('engine.cpp'), dependencies: engine_needs)
engine_dep = declare_dependency(link_with: engine_lib, dependencies: engine_needs)
