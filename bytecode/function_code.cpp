#include "bytecode/function_code.h"

#include <algorithm>

namespace shoal::bytecode {

uint32_t FunctionCode::position_at(Offset offset) const {
  if (positions.empty()) return 0;
  const auto after = std::ranges::upper_bound(positions, offset, {}, &SourcePosition::offset);
  return after == positions.begin() ? after->position : std::prev(after)->position;
}

}  // namespace shoal::bytecode
