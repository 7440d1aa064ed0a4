#include "runtime/feedback.h"

#include "runtime/function_info.h"
#include "runtime/runtime.h"

namespace shoal {

void CallSite::record(Runtime& rt, FunctionInfo* owner, Callable* callee) {
  if (state == State::Uninitialized) {
    state = State::OneTarget;
    target = callee;
    rt.heap.write_barrier(owner);
  } else if (state != State::Megamorphic && callee != target) {
    if (state == State::StandIn && callee == target->as<Function>()->info()->stands_in_for) return;
    const bool is_same_function = callee->is<Function>() && callee->executable == target->executable;
    state = is_same_function ? State::OneFunction : State::Megamorphic;
    if (!is_same_function) target = nullptr;
  }
}

void trace(CallSite& site, gc::Visitor& visitor) { visitor.visit(site.target); }

void trace(ConstructSite& site, gc::Visitor& visitor) {
  visitor.visit(site.new_target);
  visitor.visit(site.initial_shape);
  visitor.visit(site.prototype_unchanged);
}

void trace(GlobalSite& site, gc::Visitor& visitor) { visitor.visit(site.cell); }

void trace(LiteralSite& site, gc::Visitor& visitor) { visitor.visit(site.shape); }

void trace(PropertySite& site, gc::Visitor& visitor) {
  for (uint32_t index = 0; index < site.entry_count; ++index) {
    CacheEntry& entry = site.entry(index);
    visitor.visit_word(reinterpret_cast<uint64_t&>(entry.operand));
    if (!visitor.is_major()) continue;
    visitor.visit_shape(entry.shape);
    visitor.visit_shape(entry.type.shape);
    visitor.visit(entry.condition);
  }
  visitor.visit_word(reinterpret_cast<uint64_t&>(site.key));
}

void release(PropertySite& site) { delete[] std::exchange(site.rest, nullptr); }

}  // namespace shoal
