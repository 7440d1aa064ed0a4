#include "runtime/feedback.h"

#include <algorithm>

#include "runtime/function_info.h"
#include "runtime/runtime.h"
#include "runtime/shape_tree.h"

namespace shoal {
namespace {

bool changes_shape(const CacheEntry& entry) {
  using enum CacheEntry::Action;
  return entry.action == AddInline || entry.action == AddOverflow ||
         (entry.action == StoreElement && boxing::points_to_cell(entry.operand.bits()));
}

// False if the site has become megamorphic.
bool add_target(Runtime& rt, CallSite& site, Callable* callee) {
  using enum CallSite::State;
  constexpr uint32_t kWatchedCalls = 128;
  if (!callee->is<Function>() || site.state == StandIn || (site.target && !site.target->is<Function>())) return false;
  if (site.target) {
    site.several = {model_of(rt, std::exchange(site.target, nullptr)->as<Function>())};
    site.state = Polymorphic;
    site.polymorphic_since = site.count;
  }
  Function* model = model_of(rt, callee->as<Function>());
  if (std::ranges::count(site.several, model) == 0) {
    const auto free = std::ranges::find(site.several, nullptr);
    if (free == site.several.end()) return false;
    *free = model;
  }
  if (site.count - site.polymorphic_since >= kWatchedCalls) site.state = Settled;
  return true;
}

}  // namespace

void CallSite::record(Runtime& rt, FunctionInfo* owner, Callable* callee) {
  if (!is_watching() || callee == target) return;
  if (state == State::StandIn && callee == target->as<Function>()->info()->stands_in_for) return;
  if (state == State::Uninitialized && !(has_lost_target && callee->is<Function>())) {
    state = State::OneTarget;
    target = callee;
  } else if (state != State::Polymorphic && callee->is<Function>() &&
             (!target || callee->executable == target->executable)) {
    if (state == State::OneFunction) return;
    state = State::OneFunction;
    target = model_of(rt, callee->as<Function>());
  } else if (!add_target(rt, *this, callee)) {
    state = State::Megamorphic;
    target = nullptr;
    several = {};
  }
  rt.heap.write_barrier(owner);
}

void trace(CallSite& site, gc::Visitor& visitor) {
  site.state == CallSite::State::StandIn ? visitor.visit(site.target) : visitor.visit_weak(site.target);
}

// A model never moves, so tracing can skip those.
void prune(CallSite& site, gc::WeakVisitor& visitor) {
  for (Function*& model : site.several) {
    if (model && !visitor.update(model)) model = nullptr;
  }
  if (!site.target || visitor.update(site.target)) return;
  site.target = nullptr;
  site.state = CallSite::State::Uninitialized;
  site.has_lost_target = true;
}

void trace(ConstructSite& site, gc::Visitor& visitor) {
  visitor.visit_weak(site.new_target);
  if (visitor.is_major()) visit_mentioned_shape(visitor, site.initial_shape);
  visitor.visit(site.prototype_unchanged);
}

void prune(ConstructSite& site, gc::WeakVisitor& visitor) {
  if (site.new_target && !(visitor.update(site.new_target) && visitor.update(site.initial_shape))) site = {};
}

void trace(GlobalSite& site, gc::Visitor& visitor) { visitor.visit(site.cell); }

void trace(LiteralSite& site, gc::Visitor& visitor) { visitor.visit(site.shape); }

void trace(PropertySite& site, gc::Visitor& visitor) {
  for (uint32_t index = 0; index < site.entry_count; ++index) {
    CacheEntry& entry = site.entry(index);
    visitor.visit_weak_word(reinterpret_cast<uint64_t&>(entry.operand));
    if (!visitor.is_major()) continue;
    visit_mentioned_shape(visitor, visitor.shape(entry.shape));
    visit_mentioned_shape(visitor, visitor.shape(entry.type.shape));
    if (changes_shape(entry)) visit_mentioned_shape(visitor, entry.operand.cell());
    visitor.visit(entry.condition);
  }
  visitor.visit_word(reinterpret_cast<uint64_t&>(site.key));
}

// An entry may be in use across this collection, so none moves, and one whose shape lives on stays usable.
void prune(PropertySite& site, gc::WeakVisitor& visitor) {
  for (uint32_t index = 0; index < site.entry_count; ++index) {
    CacheEntry& entry = site.entry(index);
    if (!visitor.is_shape_alive(entry.shape) || !visitor.update_word(reinterpret_cast<uint64_t&>(entry.operand))) {
      entry = {.shape = kDeadShape, .action = CacheEntry::Action::Generic};
    } else if (entry.type.shape && !visitor.is_shape_alive(entry.type.shape)) {
      entry.type = {entry.type.types - types::kObject};
    }
  }
}

void release(PropertySite& site) { delete[] std::exchange(site.rest, nullptr); }

}  // namespace shoal
