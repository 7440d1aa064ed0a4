// Sites that make objects: `new`, and literals.
#include <algorithm>

#include "runtime/array.h"
#include "runtime/function_info.h"
#include "runtime/inline_cache.h"
#include "runtime/runtime.h"
#include "runtime/shape_tree.h"

namespace shoal::cached {
namespace {

// What `{}` leaves room for.
constexpr uint32_t kEmptyLiteralCapacity = 4;
// CallSite has 23 bits for one.
constexpr size_t kMaxAllocationSites = 1 << 23;

uint32_t make_allocation_site(Runtime& rt) {
  if (rt.allocation_sites.size() == kMaxAllocationSites) return 0;
  rt.allocation_sites.push_back(ElementsKind::PackedInt32);
  return rt.allocation_sites.size() - 1;
}

// The kind for the site's next array, which must include `needed`.
ElementsKind learn_kind(Runtime& rt, uint32_t site, ElementsKind needed) {
  if (site == 0) return needed;
  return rt.allocation_sites[site] = join(rt.allocation_sites[site], needed);
}

// Null if a field does not admit its value.
Object* try_to_fill(Runtime& rt, TreeShape* shape, std::span<const Value> values) {
  Object* object = make_object(rt, shape);
  for (size_t index = 0; index < values.size(); ++index) {
    Value value = values[index];
    if (!shape->table->entries()[index].property->field.type.admit(value)) return nullptr;
    object->word(Object::kFirstInlineSlot + index) = value;
  }
  return object;
}

}  // namespace

Result<Value> create_this(Runtime& rt, FunctionInfo* owner, ConstructSite& site, Value callee, Value new_target) {
  if (callee.is<Function>() && callee.as<Function>()->info()->is_base_constructor() && new_target.is<Function>()) {
    const Instances instances = instances_of(rt, new_target.as<Function>());
    if (instances.initial_shape) {
      site = {new_target.as<Function>(), instances.initial_shape, instances.prototype_unchanged};
      rt.heap.write_barrier(owner);
      return make_object(rt, instances.initial_shape);
    }
  }
  return shoal::create_this(rt, callee, new_target);
}

Object* create_object_literal(Runtime& rt, FunctionInfo* owner, LiteralSite& site, uint32_t first_name,
                              std::span<const Value> values, uint32_t capacity) {
  if (site.shape && !site.shape->is_deprecated) [[likely]] {
    if (Object* object = try_to_fill(rt, tree_shape(site.shape), values)) return object;
  }
  capacity = std::max<uint32_t>(capacity, values.empty() ? kEmptyLiteralCapacity : values.size());
  TreeShape* shape = TreeShape::root_for(rt, CellKind::Ordinary, owner->realm->intrinsic(Intrinsic::ObjectPrototype),
                                         ElementsKind::None, capacity);
  for (uint32_t index = 0; index < values.size(); ++index) {
    Value value = values[index];
    shape = shape->with_property(rt, owner->name_at(first_name + index), kDefaultAttributes, value);
  }
  site.shape = shape;
  rt.heap.write_barrier(owner);
  return try_to_fill(rt, shape, values);
}

Array* create_array_literal(Runtime& rt, FunctionInfo* owner, LiteralSite& site, std::span<const Value> values) {
  if (!site.shape) site.allocation_site = make_allocation_site(rt);
  const ElementsKind kind = learn_kind(rt, site.allocation_site, kind_for(values, ElementsKind::PackedInt32));
  site.shape = owner->realm->array_shape(kind);
  rt.heap.marking_barrier(site.shape);
  Array* array = make_array(rt, site.shape, values);
  array->allocation_site = site.allocation_site;
  return array;
}

Array* create_array_of_length(Runtime& rt, CallSite& site, uint32_t length) {
  if (!site.allocation_site) site.allocation_site = make_allocation_site(rt);
  Array* array = make_array(
      rt, learn_kind(rt, site.allocation_site, length ? ElementsKind::HoleyInt32 : ElementsKind::PackedInt32), length);
  array->length = length;
  array->allocation_site = site.allocation_site;
  return array;
}

}  // namespace shoal::cached
