// A fact that caches and compiled code rely on without checking it each time. It breaks once and stays broken;
// whoever owned it makes a new one for the new state of affairs. It never moves.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "runtime/cell.h"

namespace shoal {

class Dependent {
 public:
  virtual ~Dependent() = default;
  // Must neither run JavaScript nor allocate cells.
  virtual void invalidate(std::string_view reason) = 0;
};

struct Assumption : Cell {
  static constexpr CellKind kKind = CellKind::Assumption;

  static Assumption* make(Runtime& rt);

  // Breaks when either does.
  static Assumption* both(Runtime& rt, Assumption* a, Assumption* b);

  bool holds() const { return !is_broken; }
  void add_dependent(const std::shared_ptr<Dependent>& dependent);
  void invalidate(std::string_view reason);

  bool is_broken;
  std::vector<std::weak_ptr<Dependent>> dependents;
  // These break along with this one, which does not keep them alive.
  std::vector<Assumption*> consequences;
};

}  // namespace shoal
