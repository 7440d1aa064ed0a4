// Turns a pattern's tree into a program.
#pragma once

#include "regexp/program.h"

namespace shoal::regexp {

struct Pattern;

// `wide` selects UTF-16 subjects over Latin-1 ones.
Program compile(const Pattern& pattern, bool wide);

}  // namespace shoal::regexp
