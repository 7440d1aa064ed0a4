// A JavaScript value in 64 bits. base/boxing.h draws the layout.
#pragma once

#include <bit>
#include <cmath>

#include "base/boxing.h"
#include "runtime/cell.h"
#include "runtime/result.h"

namespace shoal {

class Value {
 public:
  // The hole, which is also what fresh heap memory holds.
  constexpr Value() = default;
  Value(const Cell* cell) : bits_(reinterpret_cast<uint64_t>(cell)) {}

  static constexpr Value from_bits(uint64_t bits) { return std::bit_cast<Value>(bits); }
  static constexpr Value hole() { return from_bits(boxing::kHole); }
  static constexpr Value undefined() { return from_bits(boxing::kUndefined); }
  static constexpr Value null() { return from_bits(boxing::kNull); }
  static constexpr Value boolean(bool value) { return from_bits(boxing::kFalse | static_cast<uint64_t>(value)); }
  static constexpr Value int32(int32_t value) { return from_bits(boxing::kInt32Tag | static_cast<uint32_t>(value)); }

  // What an entry point returns in place of a value when it throws.
  static constexpr Value thrown() { return from_bits(boxing::kThrown); }

  // Always encoded as a double. A NaN must have come from arithmetic.
  static constexpr Value from_double(double value) {
    return from_bits(std::bit_cast<uint64_t>(value) + boxing::kDoubleOffset);
  }

  // Encoded as an int32 if it is one.
  static Value number(double value) {
    if (value >= INT32_MIN && value <= INT32_MAX) {
      const auto truncated = static_cast<int32_t>(value);
      if (std::bit_cast<uint64_t>(static_cast<double>(truncated)) == std::bit_cast<uint64_t>(value)) {
        return int32(truncated);
      }
    }
    return from_double(value);
  }

  template <std::integral T>
  static constexpr Value number(T value) {
    return std::in_range<int32_t>(value) ? int32(static_cast<int32_t>(value)) : from_double(static_cast<double>(value));
  }

  // For a double whose bits a program chose, such as one read from a typed array.
  static Value from_untrusted_double(double value) { return std::isnan(value) ? nan() : from_double(value); }
  static constexpr Value nan() { return from_bits(boxing::kCanonicalNaN + boxing::kDoubleOffset); }

  constexpr uint64_t bits() const { return bits_; }

  constexpr bool is_hole() const { return bits_ == boxing::kHole; }
  constexpr bool is_thrown() const { return bits_ == boxing::kThrown; }
  constexpr bool is_undefined() const { return bits_ == boxing::kUndefined; }
  constexpr bool is_null() const { return bits_ == boxing::kNull; }
  constexpr bool is_nullish() const { return (bits_ & ~boxing::kUndefinedBit) == boxing::kNull; }
  constexpr bool is_boolean() const { return (bits_ & ~uint64_t{1}) == boxing::kFalse; }
  constexpr bool is_true() const { return bits_ == boxing::kTrue; }
  constexpr bool is_false() const { return bits_ == boxing::kFalse; }
  constexpr bool is_int32() const { return bits_ >= boxing::kInt32Tag; }
  constexpr bool is_number() const { return (bits_ & boxing::kInt32Tag) != 0; }
  constexpr bool is_double() const { return is_number() && !is_int32(); }

  // True for the hole too, so this and the tests below must not be asked of one.
  constexpr bool is_cell() const { return (bits_ & boxing::kNotCellMask) == 0; }
  bool is_string() const { return is_cell() && cell()->shape_id == kStringShape; }
  bool is_symbol() const { return is_cell() && cell()->kind() == CellKind::Symbol; }
  bool is_bigint() const { return is_cell() && cell()->kind() == CellKind::BigInt; }
  bool is_object() const { return is_cell() && cell()->raw_kind >= cell_kinds::kFirstObject; }
  bool is_callable() const { return is_cell() && cell()->raw_kind >= cell_kinds::kFirstCallable; }

  constexpr int32_t as_int32() const { return static_cast<int32_t>(bits_); }
  constexpr double as_double() const { return std::bit_cast<double>(bits_ - boxing::kDoubleOffset); }
  constexpr double as_number() const { return is_int32() ? as_int32() : as_double(); }
  Cell* cell() const { return reinterpret_cast<Cell*>(bits_); }

  template <typename T>
  bool is() const {
    return is_cell() && cell()->is<T>();
  }
  template <typename T>
  T* as() const {
    return cell()->as<T>();
  }
  template <typename T>
  T* try_as() const {
    return is<T>() ? as<T>() : nullptr;
  }

  // A set with one member.
  TypeSet type() const {
    if (is_number()) return is_int32() ? types::kInt32 : types::kDouble;
    if (is_cell()) return is_hole() ? types::kHole : type_of_kind(cell()->raw_kind);
    if (is_boolean()) return types::kBoolean;
    return is_null() ? types::kNull : types::kUndefined;
  }

  ShapeId shape_id() const {
    if (is_cell()) [[likely]]
      return cell()->shape_id;
    return is_number() ? kNumberShape : is_boolean() ? kBooleanShape : kNullishShape;
  }

  // The same bits. See operators.h for the language's equalities.
  constexpr bool operator==(const Value&) const = default;

 private:
  uint64_t bits_ = boxing::kHole;
};

// Entry points and compiled code pass a result as a plain word, which has the same bits.
inline Value to_word(Result<Value> result) { return *result; }
inline Result<Value> from_word(Value word) { return word; }

}  // namespace shoal
