// Which of a function's parameters optimized code passes as raw numbers.
//
// A function gets its signature from its feedback when optimized code first calls it without inlining it, and keeps it.
// So callers never have to be told of a change: whenever the function's own code does not take raw numbers, its unboxed
// entry is an adapter that boxes them again.
#pragma once

#include <algorithm>
#include <array>

#include "ir/op.h"
#include "runtime/function_info.h"

namespace shoal::jit {

struct Signature {
  // A parameter is raw if the function has only ever computed with it as a number, and never asks what type it has.
  static Signature choose(const FunctionInfo* function);

  bool operator==(const Signature&) const = default;
  bool is_boxed() const { return *this == Signature(); }

  std::array<ir::Rep, kDirectParameters> reps = {ir::Rep::Tagged, ir::Rep::Tagged, ir::Rep::Tagged, ir::Rep::Tagged};
};

}  // namespace shoal::jit
