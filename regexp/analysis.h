// Finds out what a program can match next, so that matchers skip attempts and choices that are bound to fail.
#pragma once

#include "regexp/program.h"

namespace shoal::regexp {

// Fills in the program's filters and prefix, and marks its runs.
void analyze(Program& program, bool has_back_references);

}  // namespace shoal::regexp
