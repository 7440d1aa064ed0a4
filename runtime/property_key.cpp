#include "runtime/property_key.h"

#include "base/unicode.h"
#include "runtime/allocation.h"
#include "runtime/conversions.h"

namespace shoal {

Symbol* make_symbol(Runtime& rt, Value description, Symbol::Role role) {
  // Flat, so that describing a key needs no runtime.
  if (description.is_string() && !description.is<FlatString>())
    description = make_string(rt, description.as<String>()->view(rt));
  auto* symbol = allocate_fixed<Symbol>(rt, kSymbolShape);
  symbol->description = description;
  symbol->role = role;
  return symbol;
}

std::optional<uint32_t> parse_array_index(StringView text) {
  constexpr uint32_t kMaxDigits = 10;
  if (text.length() == 0 || text.length() > kMaxDigits || (text[0] == '0' && text.length() > 1)) return std::nullopt;
  uint64_t index = 0;
  for (uint32_t i = 0; i < text.length(); ++i) {
    if (!is_ascii_digit(text[i])) return std::nullopt;
    index = index * 10 + (text[i] - '0');
  }
  return index <= PropertyKey::kMaxIndex ? std::optional<uint32_t>(index) : std::nullopt;
}

PropertyKey PropertyKey::from_other_string(Runtime& rt, String* string) {
  if (const StringView text = string->view(rt); text.length() != 0 && is_ascii_digit(text[0])) {
    if (const auto index = parse_array_index(text)) return from_index(*index);
  }
  return from_name(intern(rt, string));
}

PropertyKey PropertyKey::from_text(Runtime& rt, StringView text) {
  if (const auto index = parse_array_index(text)) return from_index(*index);
  return from_name(intern(rt, text));
}

PropertyKey PropertyKey::from_large_integer(Runtime& rt, uint64_t integer) {
  return from_string(rt, number_to_string(rt, static_cast<double>(integer)));
}

Value PropertyKey::to_value(Runtime& rt) const { return is_index() ? number_to_string(rt, index()) : value_; }

std::string PropertyKey::describe() const {
  if (is_index()) return std::to_string(index());
  if (is_string()) return string()->view().to_utf8();
  const Value description = symbol()->description;
  std::string text = description.is_string() ? description.as<FlatString>()->view().to_utf8() : "";
  return is_private() ? text : "Symbol(" + text + ")";
}

}  // namespace shoal
