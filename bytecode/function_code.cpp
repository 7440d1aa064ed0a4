#include "bytecode/function_code.h"

#include <algorithm>

#include "base/unicode.h"

namespace shoal::bytecode {

std::string FunctionDescription::display_name() const {
  if (!name.empty() || !inferred_name.empty()) return utf16_to_utf8(name.empty() ? inferred_name : name);
  using enum frontend::FunctionKind;
  return kind == Script ? "<script>" : kind == Module ? "<module>" : kind == Eval ? "<eval>" : "<anonymous>";
}

uint32_t FunctionCode::position_at(Offset offset) const {
  if (positions.empty()) return 0;
  const auto after = std::ranges::upper_bound(positions, offset, {}, &SourcePosition::offset);
  return after == positions.begin() ? after->position : std::prev(after)->position;
}

}  // namespace shoal::bytecode
