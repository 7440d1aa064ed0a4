// Sets of the kinds of JavaScript value. Feedback, field types and the optimizer all speak in these.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace shoal {

// Int32 and Double are encodings, not ranges: 1.0 may be boxed as either.
#define SHOAL_VALUE_TYPES(X) \
  X(Int32, "int32")          \
  X(Double, "double")        \
  X(Undefined, "undefined")  \
  X(Null, "null")            \
  X(Boolean, "boolean")      \
  X(String, "string")        \
  X(Symbol, "symbol")        \
  X(BigInt, "bigint")        \
  X(PlainObject, "object")   \
  X(Callable, "function")    \
  X(Hole, "hole")            \
  X(Internal, "internal")

enum class ValueType : uint8_t {
#define X(Name, text) Name,
  SHOAL_VALUE_TYPES(X)
#undef X
};

struct TypeSet {
  uint16_t bits = 0;

  static constexpr TypeSet of(ValueType type) { return {static_cast<uint16_t>(1 << static_cast<int>(type))}; }

  constexpr bool is_empty() const { return bits == 0; }
  constexpr bool is(TypeSet other) const { return (bits & ~other.bits) == 0; }
  constexpr bool may_be(TypeSet other) const { return (bits & other.bits) != 0; }

  constexpr TypeSet operator|(TypeSet other) const { return {static_cast<uint16_t>(bits | other.bits)}; }
  constexpr TypeSet operator&(TypeSet other) const { return {static_cast<uint16_t>(bits & other.bits)}; }
  constexpr TypeSet operator-(TypeSet other) const { return {static_cast<uint16_t>(bits & ~other.bits)}; }
  constexpr TypeSet& operator|=(TypeSet other) { return *this = *this | other; }
  constexpr bool operator==(const TypeSet&) const = default;
};

namespace types {
#define X(Name, text) inline constexpr TypeSet k##Name = TypeSet::of(ValueType::Name);
SHOAL_VALUE_TYPES(X)
#undef X
inline constexpr TypeSet kNone{};
inline constexpr TypeSet kNumber = kInt32 | kDouble;
inline constexpr TypeSet kNullish = kUndefined | kNull;
inline constexpr TypeSet kOddball = kNullish | kBoolean;
inline constexpr TypeSet kObject = kPlainObject | kCallable;
inline constexpr TypeSet kCell = kString | kSymbol | kBigInt | kObject | kInternal;
// Everything that a program can hold.
inline constexpr TypeSet kValue = (kNumber | kOddball | kCell) - kInternal;
inline constexpr TypeSet kAny = kValue | kHole | kInternal;
}  // namespace types

// "int32|string", or a shorter name such as "number" or "any".
std::string to_string(TypeSet set);
// For one such name.
std::optional<TypeSet> type_set_named(std::string_view text);

// A cell's kind byte is ordered so that compiled code can tell these types apart with one comparison.
namespace cell_kinds {
inline constexpr uint8_t kFirstString = 1;
inline constexpr uint8_t kSymbol = 8;
inline constexpr uint8_t kBigInt = 9;
inline constexpr uint8_t kFirstInternal = 10;
inline constexpr uint8_t kFirstObject = 48;
inline constexpr uint8_t kFirstCallable = 120;
inline constexpr uint8_t kEnd = 128;
}  // namespace cell_kinds

constexpr TypeSet type_of_kind(uint8_t kind) {
  if (kind >= cell_kinds::kFirstObject)
    return kind >= cell_kinds::kFirstCallable ? types::kCallable : types::kPlainObject;
  if (kind < cell_kinds::kSymbol) return types::kString;
  if (kind == cell_kinds::kSymbol) return types::kSymbol;
  return kind == cell_kinds::kBigInt ? types::kBigInt : types::kInternal;
}

}  // namespace shoal
