// Matching a back reference, for the interpreter and for native code.
#pragma once

#include <cstdint>

#include "regexp/program.h"

namespace shoal::regexp {

struct BackReferenceMode {
  bool backward;
  bool ignore_case;
  bool unicode;
};

// The position after consuming the text between bounds[0] and bounds[1], or -1 if other text stands there.
template <typename Char>
int32_t match_back_reference(const Char* text, uint32_t size, int32_t position, const int32_t* bounds,
                             BackReferenceMode mode);

}  // namespace shoal::regexp
