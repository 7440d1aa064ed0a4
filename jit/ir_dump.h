// --dump-ir: writes graphs to files, with all that shoal-opt needs to take them further.
#pragma once

#include "jit/compile_job.h"
#include "jit/experiment.h"

namespace shoal::jit {

// For a job whose graph has just been built. Each file is written as soon as its stage is reached, so it outlasts a
// crash. Its name is GRAPH-STEP-FUNCTION-TIER-PASS.ir.
void dump_graphs_of(CompileJob& job, const Experiment& experiment);

}  // namespace shoal::jit
