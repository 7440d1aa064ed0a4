// The cache for copying one object's properties to another. Its entries are in the shared table of stores, under the
// source's shape in place of a name, and lead straight to the shape that the target ends up with.
#include "runtime/cache_sites.h"
#include "runtime/inline_cache.h"
#include "runtime/named_properties.h"
#include "runtime/shape_tree.h"

namespace shoal::cached {
namespace {

PropertyKey as_key(const Shape* source) { return std::bit_cast<PropertyKey>(source); }

// If a field does not admit its value, the slots filled so far are ones that the full copy fills again.
bool try_copy(Runtime& rt, Object* target, Object* source, TreeShape* from, TreeShape* to) {
  if (to->overflow_count != 0) grow_overflow(rt, target, overflow_capacity_for(to->overflow_count));
  const uint32_t first = to->property_count - from->property_count;
  for (uint32_t i = 0; i < from->property_count; ++i) {
    const Property& property = *to->property_at(first + i);
    Value value = slot_of(source, *from->property_at(i));
    if (!property.field.type.admit(value)) return false;
    store_in_slot(rt, target, property, value);
  }
  rt.store_shape(target, to->id);
  return true;
}

// Whether `after` is `before` plus the source's properties, in order, none of which a prototype has a say in.
bool only_adds(Runtime& rt, Shape* before, Shape* source, Shape* after) {
  if (after->is_dictionary || source->is_dictionary || after->is_deprecated ||
      source->elements_kind != ElementsKind::None || tree_shape(source)->has_unusual_property ||
      after->property_count != before->property_count + source->property_count)
    return false;
  TreeShape* shape = tree_shape(after);
  for (uint32_t i = source->property_count; i-- > 0; shape = shape->parent) {
    const Property& property = *source->at(i);
    if (shape->step != TreeShape::Step::AddProperty || shape->added.key != property.key ||
        shape->added.attributes != kDefaultAttributes || property.storage > Storage::Overflow)
      return false;
    const Inherited inherited = find_inherited(rt, nullptr, shape, property.key);
    if (!inherited.condition || inherited.holder) return false;
  }
  return shape == before;
}

}  // namespace

Result<void> copy_properties(Runtime& rt, Object* target, Object* source,
                             const std::function<Result<void>()>& one_by_one) {
  Shape* before = rt.shape_of(target);
  Shape* from = rt.shape_of(source);
  SharedCache& cache = rt.state().store_cache;
  if (const CacheEntry* entry = cache.find(before->id, as_key(from));
      entry && try_copy(rt, target, source, tree_shape(from), tree_shape(entry->operand.as<Shape>())))
    return {};

  TRY(one_by_one());
  Shape* after = rt.shape_of(target);
  if (after == before || !only_adds(rt, before, from, after)) return {};
  if (Assumption* condition = additions_unchanged(rt, tree_shape(after)->root))
    cache.insert(as_key(from),
                 {.shape = before->id, .action = Action::AddOverflow, .condition = condition, .operand = after});
  return {};
}

}  // namespace shoal::cached
