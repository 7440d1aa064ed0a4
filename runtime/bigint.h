// Integers of any size, as a sign and GMP limbs. operators.h has their arithmetic.
#pragma once

#include <optional>

#include "runtime/js_string.h"

namespace shoal {

struct BigInt : Cell {
  static constexpr CellKind kKind = CellKind::BigInt;
  static constexpr uint64_t kMaxBits = uint64_t{1} << 30;

  static BigInt* from_int64(Runtime& rt, int64_t value);
  static BigInt* from_uint64(Runtime& rt, uint64_t value);
  // The double must be an integer.
  static BigInt* from_double(Runtime& rt, double value);
  static BigInt* from_digits(Runtime& rt, std::string_view digits, int radix);
  // StringToBigInt. Null if the text is not one.
  static BigInt* parse(Runtime& rt, StringView text);

  bool is_zero() const { return limb_count == 0; }
  uint64_t* limbs() { return reinterpret_cast<uint64_t*>(this + 1); }

  // Modulo 2^64.
  uint64_t to_uint64();
  double to_double();
  std::string to_string(int radix);
  uint32_t hash();
  Result<BigInt*> as_int_n(Runtime& rt, uint64_t bits);
  Result<BigInt*> as_uint_n(Runtime& rt, uint64_t bits);

  uint32_t limb_count;  // The top limb is never 0.
  bool is_negative;
};

}  // namespace shoal
