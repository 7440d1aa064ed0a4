// Caches for keyed sites. A site serves either indices or one name; anything more makes it megamorphic.
#include "runtime/array.h"
#include "runtime/cache_sites.h"
#include "runtime/conversions.h"
#include "runtime/inline_cache.h"
#include "runtime/own_properties.h"
#include "runtime/prototypes.h"
#include "runtime/typed_array.h"

namespace shoal::cached {
namespace {

// Whether the key is a number that is an int32. If so, it is now encoded as one.
SHOAL_INLINE bool make_index(PropertySite& site, Value& key) {
  if (key.is_double()) [[unlikely]] {
    key = Value::number(key.as_double());
    site.saw_double_key |= key.is_int32();
  }
  return key.is_int32();
}

// The shared tables hold only interned strings and symbols.
SHOAL_INLINE bool may_be_shared(Value key) {
  return key.is_cell() && (!key.is_string() || key.as<String>()->is_interned());
}

// Converts a key that is no int32, and leaves the site either about that name or megamorphic.
SHOAL_INLINE Result<PropertyKey> as_name(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value key) {
  const bool is_name =
      key.is_symbol() ||
      (key.is_string() && (key.as<String>()->flags & (String::kInterned | String::kArrayIndex)) == String::kInterned);
  const PropertyKey name = is_name ? std::bit_cast<PropertyKey>(key) : TRY(to_property_key(rt, key));
  if (is_megamorphic(site)) return name;
  if (is_name && site.state == PropertySite::State::Uninitialized) rt.store(owner, site.key, name);
  if (!is_name || site.key != name) make_megamorphic(rt, owner, site, name);
  return name;
}

CacheEntry plan_element(Runtime& rt, Shape* shape, Action action) {
  const bool reads_frozen = shape->elements_kind == ElementsKind::Frozen && action != Action::StoreElement;
  const ElementsKind kind = reads_frozen ? ElementsKind::PackedValues : shape->elements_kind;
  Assumption* condition = nullptr;
  if (shape->id == kStringShape && action == Action::LoadElement) {
    action = Action::LoadCharacter;
    condition = rt.protector(Protector::NoIndexedPrototypes);
  } else if (is_typed(kind)) {
    condition = rt.protector(Protector::NoDetachedBuffers);
  } else if (is_dense(kind) && !(shape->is_prototype && action == Action::StoreElement)) {
    condition = no_inherited_elements(rt, shape);
  }
  if (!condition || !condition->holds() || !rely_on_presence(shape)) return generic_entry(shape);
  return {.shape = shape->id,
          .action = action,
          .elements_kind = kind,
          .is_array = shape->object_kind == CellKind::Array,
          .condition = condition};
}

uint64_t bound_of(Value object) {
  if (auto* string = object.try_as<String>()) return string->length;
  if (auto* array = object.try_as<Array>()) return array->length;
  if (auto* typed = object.try_as<TypedArray>()) return typed->fixed_length;
  return elements_store(object.as<Object>())->as<ElementsStore>()->capacity;
}

// Brings the site up to date with an access that is about to happen. Returns its entry, unless that is generic.
CacheEntry* observe(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object, int32_t index, Action action) {
  if (!site.key.is_empty()) make_megamorphic(rt, owner, site);
  if (is_megamorphic(site)) return nullptr;
  CacheEntry* entry = find_entry(site, object.shape_id());
  if (!entry) {
    add_entry(rt, owner, site, plan_element(rt, current_shape(rt, site, object), action));
    entry = find_entry(site, object.shape_id());
  }
  if (!entry || entry->action == Action::Generic) return nullptr;
  const bool is_typed_array = entry->action != Action::LoadCharacter && is_typed(entry->elements_kind);
  if (index < 0 && !is_typed_array) {
    // It is a name like any other.
    add_entry(rt, owner, site, generic_entry(rt.shape(entry->shape)));
    return nullptr;
  }
  const uint64_t bound = bound_of(object);
  if (index < 0 || static_cast<uint64_t>(index) >= bound) {
    const bool is_append = action == Action::StoreElement && entry->is_array && static_cast<uint64_t>(index) == bound;
    (is_append ? site.saw_append : site.saw_out_of_bounds) = true;
  } else if (!is_typed_array && object.is_object() && find_element(object.as<Object>(), index).value.is_hole()) {
    site.saw_hole = true;
  }
  return entry;
}

Result<PropertyKey> key_of(Runtime& rt, int32_t index) {
  return index >= 0 ? PropertyKey::from_index(index) : to_property_key(rt, Value::int32(index));
}

Result<Value> load_element(Runtime& rt, PropertySite& site, Value object, int32_t index) {
  if (auto* typed = object.try_as<TypedArray>()) {
    if (index < 0 || static_cast<size_t>(index) >= typed->current_length().value_or(0)) return Value::undefined();
    const Value value = read_element(rt, typed->type, typed->data + index * size_of(typed->type));
    if (typed->type == ElementType::Uint32 && !value.is_int32()) site.saw_large_uint32 = true;
    return value;
  }
  if (index >= 0 && object.is_object()) {
    Shape* shape = rt.shape_of(object.cell());
    if (shape->elements_kind < ElementsKind::Exotic) {
      const Element element = find_element(object.as<Object>(), index);
      if (element.value.is_hole() && prototypes_lack_elements(rt, shape)) return Value::undefined();
      if (!element.value.is_hole() && !element.attributes.is_accessor()) return element.value;
    }
  }
  return get(rt, object, TRY(key_of(rt, index)));
}

Result<void> store_element(Runtime& rt, FunctionInfo* owner, Value target, int32_t index, Value value, StoreMode mode) {
  if (auto* object = target.try_as<Object>(); object && index >= 0) {
    Shape* shape = rt.shape_of(object);
    const bool is_plain = is_dense(shape->elements_kind) && !shape->is_prototype;
    if (is_plain && (mode == StoreMode::Define || prototypes_lack_elements(rt, shape))) {
      auto* array = object->try_as<Array>();
      if (array && static_cast<uint32_t>(index) <= array->length) {
        set_dense_element(rt, array, index, value);
      } else {
        put_element(rt, object, index, {value, kDefaultAttributes});
      }
      return {};
    }
    if (mode == StoreMode::Assign && object->is<TypedArray>())
      return set_typed_element(rt, object, PropertyKey::from_index(index), value);
  }
  const PropertyKey key = TRY(key_of(rt, index));
  TRY(mode == StoreMode::Assign ? set(rt, target, key, value, refusal_in(owner))
                                : create_data_property(rt, target.as<Object>(), key, value));
  return {};
}

// An object's conversion would run code, which must not happen before this error.
SHOAL_COLD Failure throw_nullish(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value base, Value key,
                                 bool is_store) {
  add_entry(rt, owner, site, generic_entry(rt.shape(kNullishShape)));
  return throw_nullish_access(rt, base, key.is_object() ? PropertyKey() : *to_property_key(rt, key), is_store);
}

// Only what a shared shape itself has goes into the shared table: keys that come from data would flood it.
Result<Value> load_varying_name(Runtime& rt, FunctionInfo* owner, PropertySite& site, Object* object,
                                PropertyKey name) {
  Shape* shape = rt.shape_of(object);
  const Property* own = shape->elements_kind < ElementsKind::Exotic ? shape->find(name) : nullptr;
  if (!own || own->storage > Storage::Overflow || own->attributes.is_accessor()) return get(rt, object, name, object);
  return shape->is_dictionary ? slot_of(object, *own) : load_named(rt, owner, site, object, name);
}

[[gnu::noinline]] Result<Value> load_at_key(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object,
                                            Value key) {
  if (object.is_nullish()) return throw_nullish(rt, owner, site, object, key, false);
  if (make_index(site, key)) {
    const int32_t index = key.as_int32();
    if (!is_megamorphic(site)) observe(rt, owner, site, object, index, Action::LoadElement);
    return load_element(rt, site, object, index);
  }
  const PropertyKey name = TRY(as_name(rt, owner, site, key));
  if (name.is_index()) return get(rt, object, name);
  if (is_megamorphic(site) && object.is_object()) return load_varying_name(rt, owner, site, object.as<Object>(), name);
  return load_named(rt, owner, site, object, name);
}

// False unless the target is a dictionary with such a plain property.
bool overwrite_in_dictionary(Runtime& rt, Value target, PropertyKey name, Value value) {
  Shape* shape = rt.shape(target.shape_id());
  if (!shape->is_dictionary || shape->elements_kind >= ElementsKind::Exotic || name.is_index()) return false;
  Property* own = shape->find(name);
  if (!own || own->storage > Storage::Overflow || own->attributes != kDefaultAttributes) return false;
  write_property(rt, target.as<Object>(), own, value);
  return true;
}

[[gnu::noinline]] Result<void> store_at_key(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object,
                                            Value key, Value value, StoreMode mode) {
  if (object.is_nullish()) return throw_nullish(rt, owner, site, object, key, true);
  if (!make_index(site, key)) {
    const PropertyKey name = TRY(as_name(rt, owner, site, key));
    if (is_megamorphic(site) && mode == StoreMode::Assign && overwrite_in_dictionary(rt, object, name, value))
      return {};
    return store_name(rt, owner, site, object, name, value, mode, true);
  }

  const int32_t index = key.as_int32();
  CacheEntry* entry = observe(rt, owner, site, object, index, Action::StoreElement);
  if (entry && !entry->is_array && is_typed(entry->elements_kind)) {
    const bool needs_conversion =
        holds_bigints(element_type(entry->elements_kind)) ? !value.is_bigint() : !value.is_number();
    if (needs_conversion || mode == StoreMode::Define)
      add_entry(rt, owner, site, generic_entry(rt.shape(entry->shape)));
  }
  if (!entry || !entry->is_array) return store_element(rt, owner, object, index, value, mode);

  // A dense array runs no code here, so the entry stays where it is.
  auto* array = object.as<Array>();
  if (!entry->operand.is_hole()) widen_elements(rt, array, entry->operand.as<Shape>()->elements_kind);
  TRY(store_element(rt, owner, array, index, value, mode));
  if (Shape* after = rt.shape_of(array);
      after->id != entry->shape && is_dense(after->elements_kind) && !after->is_dictionary) {
    entry->operand = after;
    rt.heap.write_barrier(owner);
  }
  return {};
}

}  // namespace

Result<Value> load_keyed(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object, Value key) {
  if (is_megamorphic(site) && object.is_cell() && may_be_shared(key)) {
    if (const CacheEntry* entry =
            rt.state().load_cache.find(object.cell()->shape_id, std::bit_cast<PropertyKey>(key))) {
      if (entry->action == Action::LoadInline) return object.as<Object>()->word(entry->slot);
      if (entry->action == Action::LoadOverflow) return object.as<Object>()->overflow->data()[entry->slot];
    }
  }
  SHOAL_TAIL_CALL return load_at_key(rt, owner, site, object, key);
}

Result<Value> has_keyed(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object, Value key) {
  if (!object.is_object()) {
    make_megamorphic(rt, owner, site);
    return throw_type_error(rt, "Cannot use 'in' operator to search for {} in {}",
                            {describe(rt, key), describe(rt, object)});
  }
  if (make_index(site, key)) {
    const int32_t index = key.as_int32();
    observe(rt, owner, site, object, index, Action::HasElement);
    if (index >= 0 && rt.shape_of(object.cell())->elements_kind < ElementsKind::Exotic &&
        !find_element(object.as<Object>(), index).value.is_hole())
      return Value::boolean(true);
    return Value::boolean(TRY(has_property(rt, object.as<Object>(), TRY(key_of(rt, index)))));
  }
  return has_named(rt, owner, site, object.as<Object>(), TRY(as_name(rt, owner, site, key)));
}

Result<void> store_keyed(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object, Value key, Value value) {
  if (is_megamorphic(site) && may_be_shared(key) &&
      try_shared_store(rt, object, std::bit_cast<PropertyKey>(key), value))
    return {};
  return store_at_key(rt, owner, site, object, key, value, StoreMode::Assign);
}

Result<void> define_keyed(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object, Value key, Value value) {
  return store_at_key(rt, owner, site, object, key, value, StoreMode::Define);
}

}  // namespace shoal::cached
