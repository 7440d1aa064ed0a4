#include "jit/code.h"

#include "base/event_log.h"
#include "jit/code_registry.h"
#include "runtime/shape_tree.h"

namespace shoal::jit {
namespace {

template <typename Site>
const Site* site_at(const std::vector<Site>& sites, ptrdiff_t offset) {
  const auto site = std::ranges::lower_bound(sites, offset, {}, &Site::return_offset);
  return site != sites.end() && site->return_offset == offset ? &*site : nullptr;
}

}  // namespace

Code::~Code() { registry_->forget(*this); }

void Code::invalidate(std::string_view reason) { registry_->invalidate(*this, reason); }

event::Place Code::place() const { return function()->place_of(loop_header.value_or(0)); }

void Code::trace(gc::Visitor& visitor) const {
  for (Cell* cell : constants) visitor.visit_pinned(cell);
}

void Code::trace_weakly(gc::Visitor& visitor) const {
  if (!visitor.is_major()) return trace(visitor);
  for (Cell* cell : constants) {
    if (cell->is<Shape>()) {
      visit_mentioned_shape(visitor, cell);
    } else if (cell->is<Object>() || cell->is<Context>()) {
      visitor.visit_weak(cell);
    } else {
      visitor.visit_pinned(cell);
    }
  }
}

void Code::prune(gc::WeakVisitor& visitor) {
  if (!std::ranges::all_of(constants, [&](Cell* cell) { return visitor.update(cell); }))
    invalidate("an object or a shape that it names has died");
}

const ExitSite* Code::exit_at(const void* return_address) const {
  return site_at(machine.exit_sites, static_cast<const uint8_t*>(return_address) - machine.entry);
}

const CallReturn* Code::call_at(const void* return_address) const {
  return site_at(machine.call_returns, static_cast<const uint8_t*>(return_address) - machine.entry);
}

std::vector<FrameSummary> Code::frames_at(ir::Origin origin) const {
  std::vector<FrameSummary> frames;
  for (;; origin = call_sites[origin.inlining]) {
    frames.push_back({functions[origin.inlining], nullptr, origin.offset});
    if (origin.inlining == 0) return frames;
  }
}

}  // namespace shoal::jit
