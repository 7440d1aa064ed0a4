// Date objects.
#pragma once

#include "runtime/object.h"

namespace shoal {

struct DateObject : Object {
  static constexpr CellKind kKind = CellKind::Date;

  Value time;  // A number: see calendar.h.
};

}  // namespace shoal
