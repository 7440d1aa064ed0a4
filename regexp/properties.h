// The Unicode properties that \p{...} may name.
#pragma once

#include <unicode/uchar.h>
#include <unicode/uniset.h>

#include <optional>
#include <string>

namespace shoal::regexp {

struct Property {
  UProperty property;
  int32_t value;

  // Whether members may be strings, like those of RGI_Emoji.
  bool holds_strings() const;
  icu::UnicodeSet members() const;
};

// Looks up \p{name=value}, or \p{name} if there is no value. Unlike ICU, ECMAScript matches names exactly.
std::optional<Property> find_property(const std::string& name, const std::optional<std::string>& value);

}  // namespace shoal::regexp
