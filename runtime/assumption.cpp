#include "runtime/assumption.h"

#include <utility>

#include "runtime/allocation.h"

namespace shoal {

Assumption* Assumption::make(Runtime& rt) { return allocate_fixed<Assumption>(rt); }

Assumption* Assumption::both(Runtime& rt, Assumption* a, Assumption* b) {
  Assumption* both = make(rt);
  both->is_broken = a->is_broken || b->is_broken;
  a->consequences.push_back(both);
  b->consequences.push_back(both);
  return both;
}

void Assumption::add_dependent(const std::shared_ptr<Dependent>& dependent) {
  if (dependents.size() == dependents.capacity())
    std::erase_if(dependents, [](const std::weak_ptr<Dependent>& entry) { return entry.expired(); });
  dependents.push_back(dependent);
}

void Assumption::invalidate(std::string_view reason) {
  // A worklist, because a prototype chain may be longer than the stack is deep.
  std::vector<Assumption*> pending;
  for (Assumption* broken = this;; broken = pending.back(), pending.pop_back()) {
    broken->is_broken = true;
    for (const std::weak_ptr<Dependent>& entry : std::exchange(broken->dependents, {})) {
      if (const std::shared_ptr<Dependent> dependent = entry.lock()) dependent->invalidate(reason);
    }
    for (Assumption* consequence : std::exchange(broken->consequences, {})) pending.push_back(consequence);
    if (pending.empty()) return;
  }
}

}  // namespace shoal
