#include "base/type_set.h"

#include <string_view>

namespace shoal {

std::string to_string(TypeSet set) {
  struct Name {
    TypeSet set;
    std::string_view text;
  };
  static constexpr Name kNames[] = {{types::kAny, "any"},
                                    {types::kValue, "value"},
                                    {types::kNumber, "number"},
#define X(Name, text) {types::k##Name, text},
                                    SHOAL_VALUE_TYPES(X)
#undef X
  };
  std::string result;
  for (const Name& name : kNames) {
    if (!name.set.is(set)) continue;
    set = set - name.set;
    if (!result.empty()) result += '|';
    result += name.text;
  }
  return result.empty() ? "none" : result;
}

}  // namespace shoal
