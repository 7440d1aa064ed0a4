# Meson does not know this version's name for the tool.
llvm_config = find_program('llvm-config-22')
llvm_dep = declare_dependency(
  compile_args: ['-isystem', run_command(llvm_config, '--includedir', check: true).stdout().strip()],
  link_args: run_command(llvm_config, '--ldflags', '--libs', '--link-shared', check: true).stdout().split(),
)

llvm_module = shared_module(
  'shoal-llvm',
  files(
    'llvm/ir_writer.cpp',
    'llvm/linker.cpp',
    'llvm/llvm_backend.cpp',
    'llvm/node_tracking.cpp',
    'llvm/stack_maps.cpp',
    'llvm/translate.cpp',
    'llvm/vector_loop.cpp',
  ),
  dependencies: [base_dep, llvm_dep],
  install: true,
  install_dir: 'lib/shoal',
)

disassembler_module = shared_module(
  'shoal-disassembler',
  files('x64/disassembler.cpp'),
  dependencies: [base_dep, cpp.find_library('Zydis')],
  install: true,
  install_dir: 'lib/shoal',
)

jit_lib = static_library(
  'jit',
  files(
    'baseline/arithmetic.cpp',
    'baseline/baseline.cpp',
    'baseline/control.cpp',
    'baseline/properties.cpp',
    'baseline/variables.cpp',
    'builder/allocation.cpp',
    'builder/arithmetic.cpp',
    'builder/calls.cpp',
    'builder/comparisons.cpp',
    'builder/control.cpp',
    'builder/data_views.cpp',
    'builder/elements.cpp',
    'builder/entry.cpp',
    'builder/for_in.cpp',
    'builder/generators.cpp',
    'builder/guards.cpp',
    'builder/heap_view.cpp',
    'builder/inlining.cpp',
    'builder/intrinsics.cpp',
    'builder/iterators.cpp',
    'builder/paths.cpp',
    'builder/properties.cpp',
    'builder/remainders.cpp',
    'builder/runtime_calls.cpp',
    'builder/strings.cpp',
    'builder/unrolling.cpp',
    'builder/variables.cpp',
    'code.cpp',
    'code_listing.cpp',
    'code_registry.cpp',
    'evictor.cpp',
    'function_record.cpp',
    'code_space.cpp',
    'compile_job.cpp',
    'deopt/deoptimizer.cpp',
    'deopt/exit_story.cpp',
    'deopt/exit_table.cpp',
    'helpers.cpp',
    'ir_dump.cpp',
    'jit.cpp',
    'modules.cpp',
    'optimizer.cpp',
    'quick/emitter.cpp',
    'quick/instructions.cpp',
    'quick/linear_scan.cpp',
    'quick/operands.cpp',
    'quick/selection.cpp',
    'saved_feedback.cpp',
    'tiering_policy.cpp',
    'worker.cpp',
    'x64/stubs.cpp',
  ),
  dependencies: [asmjit_dep, interpreter_dep, ir_dep, xxhash_dep],
)
# Whatever links the compiler also has its modules built.
jit_dep = declare_dependency(
  link_with: jit_lib,
  dependencies: [asmjit_dep, interpreter_dep, ir_dep, dependency('threads')],
  sources: custom_target(
    'modules',
    output: 'modules.stamp',
    command: ['touch', '@OUTPUT@'],
    depends: [llvm_module, disassembler_module],
  ),
)
