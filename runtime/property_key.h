// The name of a property: an array index, an interned string or a symbol. Keys are equal when their bits are, and
// their cells never move.
#pragma once

#include <optional>

#include "runtime/js_string.h"

namespace shoal {

struct Symbol : Cell {
  static constexpr CellKind kKind = CellKind::Symbol;

  enum class Role : uint8_t {
    Ordinary,
    Registered,   // By Symbol.for.
    PrivateName,  // A class's #name or brand.
    Hidden,       // A slot of the engine's own. Like a private name it is never listed, inherited or trapped.
  };

  bool is_private() const { return role >= Role::PrivateName; }

  Value description;  // A string or undefined.
  Role role;
};

Symbol* make_symbol(Runtime& rt, Value description, Symbol::Role role = Symbol::Role::Ordinary);

// The number that the text spells, if that is how an array index is written.
std::optional<uint32_t> parse_array_index(StringView text);

class PropertyKey {
 public:
  static constexpr uint32_t kMaxIndex = UINT32_MAX - 1;

  // No key.
  constexpr PropertyKey() = default;
  PropertyKey(Symbol* symbol) : value_(symbol) {}

  static constexpr PropertyKey from_index(uint32_t index) {
    return PropertyKey(Value::int32(static_cast<int32_t>(index)));
  }
  // The string must be interned and not an array index.
  static PropertyKey from_name(FlatString* name) { return PropertyKey(Value(name)); }
  static PropertyKey from_string(Runtime& rt, String* string) {
    const bool is_name = (string->flags & (String::kInterned | String::kArrayIndex)) == String::kInterned;
    return is_name ? from_name(string->as<FlatString>()) : from_other_string(rt, string);
  }
  static PropertyKey from_text(Runtime& rt, StringView text);
  // Any integer up to 2^53 - 1.
  static PropertyKey from_integer(Runtime& rt, uint64_t integer) {
    return integer <= kMaxIndex ? from_index(integer) : from_large_integer(rt, integer);
  }

  bool is_empty() const { return value_.is_hole(); }
  bool is_index() const { return value_.is_int32(); }
  bool is_string() const { return value_.is_string(); }
  bool is_symbol() const { return value_.is_symbol(); }
  bool is_private() const { return is_symbol() && symbol()->is_private(); }

  uint32_t index() const { return value_.as_int32(); }
  FlatString* string() const { return value_.as<FlatString>(); }
  Symbol* symbol() const { return value_.as<Symbol>(); }
  Cell* cell() const { return value_.cell(); }
  uint64_t bits() const { return value_.bits(); }

  // A string or a symbol.
  Value to_value(Runtime& rt) const;
  // For messages and traces.
  std::string describe() const;

  bool operator==(const PropertyKey&) const = default;

 private:
  explicit constexpr PropertyKey(Value value) : value_(value) {}
  static PropertyKey from_other_string(Runtime& rt, String* string);
  static PropertyKey from_large_integer(Runtime& rt, uint64_t integer);

  Value value_;
};

}  // namespace shoal
