#include "base/type_set.h"

namespace shoal {
namespace {

struct Name {
  TypeSet set;
  std::string_view text;
};

// Larger sets come first.
constexpr Name kNames[] = {{types::kAny, "any"},
                           {types::kValue, "value"},
                           {types::kCell, "cell"},
                           {types::kNumber, "number"},
#define X(Name, text) {types::k##Name, text},
                           SHOAL_VALUE_TYPES(X)
#undef X
};

}  // namespace

std::string to_string(TypeSet set) {
  std::string result;
  for (const Name& name : kNames) {
    if (!name.set.is(set)) continue;
    set = set - name.set;
    if (!result.empty()) result += '|';
    result += name.text;
  }
  return result.empty() ? "none" : result;
}

std::optional<TypeSet> type_set_named(std::string_view text) {
  for (const Name& name : kNames) {
    if (name.text == text) return name.set;
  }
  return text == "none" ? std::optional(types::kNone) : std::nullopt;
}

}  // namespace shoal
