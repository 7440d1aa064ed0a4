// What is known of a node's result. Passes only ever narrow it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "base/type_set.h"

namespace shoal::ir {

using ShapeId = uint32_t;

// For an integer, its signed bounds. A float64 that has a range is an integer in it, and not -0.
struct Range {
  static constexpr Range int32() { return {INT32_MIN, INT32_MAX}; }
  static constexpr Range length() { return {0, INT32_MAX}; }
  static constexpr Range safe_integers() { return {-(int64_t{1} << 53), int64_t{1} << 53}; }

  constexpr bool is_known() const { return *this != Range{}; }
  constexpr bool is_empty() const { return min > max; }
  constexpr bool is(Range other) const { return min >= other.min && max <= other.max; }
  constexpr bool contains(int64_t value) const { return min <= value && value <= max; }

  constexpr Range operator|(Range other) const { return {std::min(min, other.min), std::max(max, other.max)}; }
  constexpr Range operator&(Range other) const { return {std::max(min, other.min), std::min(max, other.max)}; }
  constexpr bool operator==(const Range&) const = default;

  int64_t min = INT64_MIN;
  int64_t max = INT64_MAX;
};

// Exact, or unknown if a bound would overflow.
Range operator+(Range a, Range b);
Range operator-(Range a, Range b);
Range operator*(Range a, Range b);

struct Type {
  constexpr Type() = default;
  constexpr Type(TypeSet set, ShapeId shape = 0) : set(set), shape(shape) {}
  constexpr Type(Range range) : range(range) {}

  // An empty type is that of a value on a path that never runs. Nothing is concluded from one.
  constexpr bool is(TypeSet other) const { return !set.is_empty() && set.is(other); }
  constexpr bool may_be(TypeSet other) const { return set.is_empty() || set.may_be(other); }

  Type operator|(const Type& other) const;
  Type operator&(const Type& other) const;
  constexpr bool operator==(const Type&) const = default;

  // For a tagged value.
  TypeSet set = types::kAny;
  // If not 0, a stable shape that the value has if it is an object.
  ShapeId shape = 0;
  Range range;
};

}  // namespace shoal::ir
