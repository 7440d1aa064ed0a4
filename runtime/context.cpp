#include "runtime/context.h"

#include <algorithm>

#include "runtime/allocation.h"

namespace shoal {

Context* Context::make(Runtime& rt, ScopeInfo* scope, Context* parent) {
  if (scope->context_count < 2) [[unlikely]] {
    if (++scope->context_count == 2 && scope->has_one_context) scope->has_one_context->invalidate("a scope ran again");
  }
  auto* context = allocate_cell<Context>(rt, 0, sizeof(Context) + scope->slot_count * sizeof(Value));
  context->parent = parent;
  context->scope = scope;
  if (scope->context_count == 1 || scope->only_context) [[unlikely]]
    rt.store(scope, scope->only_context, scope->context_count == 1 ? context : nullptr);
  return context;
}

Context* Context::clone(Runtime& rt, Context* original) {
  Context* copy = make(rt, original->scope, original->parent);
  std::copy_n(original->slots(), original->scope->slot_count, copy->slots());
  return copy;
}

}  // namespace shoal
