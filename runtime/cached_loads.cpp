// Caches for reading and testing named properties.
#include "runtime/cache_sites.h"
#include "runtime/globals.h"
#include "runtime/inline_cache.h"
#include "runtime/own_properties.h"
#include "runtime/prototypes.h"
#include "runtime/state.h"
#include "runtime/typed_array.h"

namespace shoal::cached {
namespace {

CacheEntry constant_entry(const Shape* shape, Value value, Assumption* condition = nullptr) {
  return {.shape = shape->id, .action = Action::Constant, .condition = condition, .operand = value};
}

CacheEntry getter_entry(Runtime& rt, Shape* shape, Value pair, Assumption* condition, bool is_receiver) {
  const Value getter = pair.as<AccessorPair>()->getter;
  if (getter.is_undefined()) return generic_entry(shape);
  const auto* native = getter.try_as<NativeFunction>();
  if (native && native->known == Known::TypedArrayLength && is_receiver && condition &&
      is_typed(shape->elements_kind) && rt.is_intact(Protector::NoDetachedBuffers)) {
    return {.shape = shape->id,
            .action = Action::TypedArrayLength,
            .elements_kind = shape->elements_kind,
            .condition = Assumption::both(rt, condition, rt.protector(Protector::NoDetachedBuffers))};
  }
  return {.shape = shape->id, .action = Action::CallGetter, .condition = condition, .operand = getter};
}

CacheEntry plan_own_load(Runtime& rt, Shape* shape, Property* property, Object* object) {
  if (!rely_on_presence(shape)) return generic_entry(shape);
  if (object && property->lazy_row) read_property(rt, object, property);
  if (property->attributes.is_accessor()) {
    // Objects that share a shape need not share their getters.
    if (!object || !shape->is_dictionary) return generic_entry(shape);
    return getter_entry(rt, shape, slot_of(object, *property), nullptr, false);
  }
  if (property->storage <= Storage::Overflow) {
    const Action action = property->storage == Storage::Inline ? Action::LoadInline : Action::LoadOverflow;
    return {.shape = shape->id, .slot = property->slot, .action = action};
  }
  if (shape->object_kind == CellKind::Array && property->key == rt.names.length)
    return {.shape = shape->id, .action = Action::ArrayLength, .elements_kind = shape->elements_kind, .is_array = true};
  return generic_entry(shape);
}

// `object` is one that has the shape, or null. `is_receiver` says whether a getter's `this` has the shape too.
CacheEntry plan(Runtime& rt, FunctionInfo* owner, Shape* shape, PropertyKey name, Object* object, bool is_receiver) {
  if (shape->id == kNullishShape || name.is_index() || intercepts(shape, name)) return generic_entry(shape);
  if (shape->id == kStringShape && name == rt.names.length) return {.shape = shape->id, .action = Action::StringLength};
  if (Property* own = shape->find(name)) return plan_own_load(rt, shape, own, object);
  if (name.is_private()) return generic_entry(shape);

  const auto [condition, holder, property] = find_inherited(rt, owner, shape, name);
  if (!condition || (holder && property->storage != Storage::Overflow)) return generic_entry(shape);
  if (!holder) return constant_entry(shape, Value::undefined(), condition);
  const Value value = slot_of(holder, *property);
  if (property->attributes.is_accessor()) return getter_entry(rt, shape, value, condition, is_receiver);
  if (property->field.is_constant) return constant_entry(shape, value, condition);
  return {.shape = shape->id,
          .slot = property->slot,
          .action = Action::LoadFromHolder,
          .condition = condition,
          .operand = holder};
}

SHOAL_INLINE Result<Value> execute(Runtime& rt, const CacheEntry& entry, Value object, PropertyKey name,
                                   Value receiver) {
  switch (entry.action) {
    case Action::LoadInline:
      return object.as<Object>()->word(entry.slot);
    case Action::LoadOverflow:
      return object.as<Object>()->overflow->data()[entry.slot];
    case Action::LoadFromHolder:
      return entry.operand.as<Object>()->overflow->data()[entry.slot];
    case Action::Constant:
      return entry.operand;
    case Action::CallGetter:
      return call(rt, entry.operand, receiver);
    case Action::ArrayLength:
      return Value::number(object.as<Array>()->length);
    case Action::StringLength:
      return Value::number(object.as<String>()->length);
    case Action::TypedArrayLength:
      return Value::number(object.as<TypedArray>()->fixed_length);
    default:
      return object.is_object() ? get(rt, object.as<Object>(), name, receiver) : get(rt, object, name);
  }
}

// A dictionary is its own table; and with several realms, a primitive's shape does not tell its prototype.
bool may_share(Runtime& rt, const Shape* shape, Value object) {
  return !shape->is_dictionary && (object.is_object() || rt.state().realm_count == 1);
}

// Null if the object's shape can have none.
const CacheEntry* shared_entry(Runtime& rt, Value object, PropertyKey name) {
  Shape* shape = rt.shape(object.shape_id());
  if (!may_share(rt, shape, object) || shape->is_deprecated || name.is_index()) return nullptr;
  SharedCache& cache = rt.state().load_cache;
  if (const CacheEntry* entry = cache.find(shape->id, name)) [[likely]]
    return entry;
  share_entry(rt, cache, name, plan(rt, nullptr, shape, name, object.try_as<Object>(), true));
  return cache.find(shape->id, name);
}

[[gnu::noinline]] Result<Value> load_after_miss(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object,
                                                PropertyKey name, Value receiver, bool is_super) {
  Shape* shape = current_shape(rt, site, object);
  if (object.is_nullish()) {
    // Without an entry, compiled code would take the site for one that never ran.
    add_entry(rt, owner, site, generic_entry(shape), name);
    return get(rt, object, name);
  }
  const bool is_shareable = !is_super && may_share(rt, shape, object);
  if (is_megamorphic(site) && !is_shareable) return execute(rt, generic_entry(shape), object, name, receiver);

  const CacheEntry entry = plan(rt, owner, shape, name, object.try_as<Object>(), !is_super);
  add_entry(rt, owner, site, entry, name);
  if (is_megamorphic(site) && is_shareable) share_entry(rt, rt.state().load_cache, name, entry);
  return execute(rt, entry, object, name, receiver);
}

[[gnu::noinline]] Result<Value> load_through_entry(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object,
                                                   PropertyKey name) {
  const ShapeId shape = object.shape_id();
  const CacheEntry* entry = is_megamorphic(site) ? rt.state().load_cache.find(shape, name) : find_entry(site, shape);
  if (!entry) return load_after_miss(rt, owner, site, object, name, object, false);
  return execute(rt, *entry, object, name, object);
}

}  // namespace

CacheEntry plan_load(Runtime& rt, FunctionInfo* owner, Shape* shape, PropertyKey name) {
  return plan(rt, owner, shape, name, nullptr, true);
}

// The usual answers come first, and need no frame.
Result<Value> load_named(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object, PropertyKey name) {
  if (is_megamorphic(site) && object.is_cell()) {
    if (const CacheEntry* entry = rt.state().load_cache.find(object.cell()->shape_id, name)) {
      if (entry->action == Action::LoadInline) return object.as<Object>()->word(entry->slot);
      if (entry->action == Action::Constant) return entry->operand;
      if (entry->action == Action::LoadOverflow) return object.as<Object>()->overflow->data()[entry->slot];
    }
  }
  SHOAL_TAIL_CALL return load_through_entry(rt, owner, site, object, name);
}

Result<Value> load_shared(Runtime& rt, Value object, PropertyKey name) {
  const CacheEntry* entry = shared_entry(rt, object, name);
  return entry ? execute(rt, *entry, object, name, object) : get(rt, object, name);
}

bool surely_lacks(Runtime& rt, Value object, PropertyKey name) {
  const CacheEntry* entry = shared_entry(rt, object, name);
  return entry && entry->action == Action::Constant && entry->operand.is_undefined();
}

Result<Value> load_super(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value start, PropertyKey name,
                         Value receiver) {
  const CacheEntry* entry = find_entry(site, start.shape_id());
  return entry ? execute(rt, *entry, start, name, receiver)
               : load_after_miss(rt, owner, site, start, name, receiver, true);
}

Result<Value> has_named(Runtime& rt, FunctionInfo* owner, PropertySite& site, Object* object, PropertyKey name) {
  if (const CacheEntry* entry = find_entry(site, object->shape_id)) {
    if (entry->action == Action::Constant) return entry->operand;
  } else if (!is_megamorphic(site)) {
    Shape* shape = current_shape(rt, site, object);
    CacheEntry planned = generic_entry(shape);
    if (intercepts(shape, name)) {
      // Only the full semantics will do.
    } else if (shape->find(name)) {
      if (rely_on_presence(shape)) planned = constant_entry(shape, Value::boolean(true));
    } else if (const Inherited found = find_inherited(rt, owner, shape, name); found.condition) {
      planned = constant_entry(shape, Value::boolean(found.holder && !name.is_private()), found.condition);
    }
    add_entry(rt, owner, site, planned, name);
  }
  return Value::boolean(TRY(has_property(rt, object, name)));
}

Value load_prototype(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object) {
  Shape* shape = current_shape(rt, site, object);
  const Value prototype = shape->prototype ? Value(shape->prototype) : Value::null();
  if (!is_megamorphic(site) && !find_entry(site, shape->id))
    add_entry(rt, owner, site, rely_on_presence(shape) ? constant_entry(shape, prototype) : generic_entry(shape));
  return prototype;
}

Value test_array_iterable(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value iterable) {
  const CacheEntry* entry = find_entry(site, iterable.shape_id());
  if (entry && entry->action == Action::Constant) return entry->operand;
  Shape* shape = current_shape(rt, site, iterable);
  const bool is_indexed = iterable.is<Array>() || iterable.is<TypedArray>();
  const bool answer = is_indexed && has_builtin_array_iterator(rt, shape);
  if (!entry && !is_megamorphic(site)) {
    // False is always safe, so it needs no condition.
    CacheEntry planned = constant_entry(shape, Value::boolean(answer));
    if (answer) {
      Assumption* chain = rely_on_absence(shape) ? prototype_chain_unchanged(rt, shape) : nullptr;
      if (chain) planned.condition = Assumption::both(rt, chain, rt.protector(Protector::ArrayIteration));
      if (!chain) planned = generic_entry(shape);
    }
    add_entry(rt, owner, site, planned);
  }
  return Value::boolean(answer);
}

Result<Value> load_iteration_length(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value array) {
  if (!is_megamorphic(site) && !find_entry(site, array.shape_id())) {
    const Shape* shape = current_shape(rt, site, array);
    CacheEntry entry{.shape = shape->id, .action = Action::Generic, .elements_kind = shape->elements_kind};
    if (array.is<Array>()) {
      entry.action = Action::ArrayLength;
      entry.is_array = true;
    } else if (is_typed(shape->elements_kind) && rt.is_intact(Protector::NoDetachedBuffers)) {
      entry.action = Action::TypedArrayLength;
      entry.condition = rt.protector(Protector::NoDetachedBuffers);
    }
    add_entry(rt, owner, site, entry);
  }
  if (array.is<Array>()) return Value::number(array.as<Array>()->length);
  if (const auto length = array.as<TypedArray>()->current_length()) return Value::number(*length);
  return throw_type_error(rt, "Cannot iterate over a typed array that is detached or out of bounds");
}

Result<Value> load_global(Runtime& rt, FunctionInfo* owner, GlobalSite& site, PropertyKey name, bool is_inside_typeof) {
  if (!site.cell || site.cell->value.is_hole()) {
    site.cell = find_global_cell(rt, *owner->realm, name);
    rt.heap.write_barrier(owner);
  }
  if (site.cell && !site.cell->value.is_hole()) return site.cell->value;
  return shoal::load_global(rt, *owner->realm, name, is_inside_typeof);
}

}  // namespace shoal::cached
