#include "ir/type.h"

namespace shoal::ir {
namespace {

Range from_wide(__int128 min, __int128 max) {
  if (min <= INT64_MIN || max >= INT64_MAX) return {};
  return {static_cast<int64_t>(min), static_cast<int64_t>(max)};
}

__int128 wide(int64_t value) { return value; }

}  // namespace

Range operator+(Range a, Range b) { return from_wide(wide(a.min) + b.min, wide(a.max) + b.max); }
Range operator-(Range a, Range b) { return from_wide(wide(a.min) - b.max, wide(a.max) - b.min); }

Range operator*(Range a, Range b) {
  const auto [min, max] =
      std::minmax({wide(a.min) * b.min, wide(a.min) * b.max, wide(a.max) * b.min, wide(a.max) * b.max});
  return from_wide(min, max);
}

Type Type::operator|(const Type& other) const {
  Type result(set | other.set);
  result.range = range | other.range;
  if (!set.may_be(types::kObject)) {
    result.shape = other.shape;
  } else if (!other.set.may_be(types::kObject) || shape == other.shape) {
    result.shape = shape;
  }
  return result;
}

Type Type::operator&(const Type& other) const {
  Type result(set & other.set, shape ? shape : other.shape);
  // Ranges that exclude each other belong to a path that never runs, where any will do.
  result.range = (range & other.range).is_empty() ? range : range & other.range;
  return result;
}

}  // namespace shoal::ir
