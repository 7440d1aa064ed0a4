// The operations on objects (ECMA-262 7.3), and descriptors as objects (6.2.6).
#include <algorithm>

#include "runtime/array.h"
#include "runtime/conversions.h"
#include "runtime/inline_cache.h"
#include "runtime/own_properties.h"

namespace shoal {
namespace {

// Whether all that the object has is named data properties, which can be read without running anything.
bool is_plain_record(Shape* shape) {
  if (shape->elements_kind != ElementsKind::None) return false;
  for (uint32_t index = 0; index < shape->property_count; ++index) {
    const Property& property = *shape->at(index);
    if (property.attributes.is_accessor() || property.key.is_empty() || property.key.is_symbol()) return false;
  }
  return true;
}

Result<void> copy_each_property(Runtime& rt, Object* target, Object* from, std::span<const PropertyKey> excluded) {
  const auto is_wanted = [&](PropertyKey key) { return std::ranges::find(excluded, key) == excluded.end(); };

  if (Shape* shape = rt.shape_of(from); is_plain_record(shape) && !target->is<Proxy>() && target != from) {
    for (uint32_t index = 0; index < shape->property_count; ++index) {
      Property* property = shape->at(index);
      if (property->attributes.is_enumerable() && is_wanted(property->key))
        TRY(create_data_property(rt, target, property->key, read_property(rt, from, property)));
    }
    return {};
  }
  KeyList keys(rt.heap);
  TRY(own_keys(rt, from, keys));
  for (const PropertyKey key : keys) {
    if (!is_wanted(key)) continue;
    const std::optional<PropertyDescriptor> descriptor = TRY(get_own_property(rt, from, key));
    if (descriptor && *descriptor->enumerable) TRY(create_data_property(rt, target, key, TRY(get(rt, from, key))));
  }
  return {};
}

// The hole if the descriptor lacks the field.
Result<Value> read_field(Runtime& rt, Object* descriptor, PropertyKey name) {
  return TRY(has_property(rt, descriptor, name)) ? get(rt, descriptor, name) : Value::hole();
}

Result<std::optional<bool>> read_flag(Runtime& rt, Object* descriptor, PropertyKey name) {
  const Value value = TRY(read_field(rt, descriptor, name));
  return value.is_hole() ? std::nullopt : std::optional(to_boolean(value));
}

Result<Value> read_function(Runtime& rt, Object* descriptor, PropertyKey name, std::string_view role) {
  const Value value = TRY(read_field(rt, descriptor, name));
  if (value.is_hole() || value.is_undefined() || value.is_callable()) return value;
  return throw_type_error(rt, "{} must be a function: {}", {role, describe(rt, value)});
}

}  // namespace

Result<void> list_from_array_like(Runtime& rt, Value array_like, ValueList& values) {
  auto* object = array_like.try_as<Object>();
  if (!object) return throw_type_error(rt, "CreateListFromArrayLike called on non-object");
  const uint64_t length = TRY(length_of_array_like(rt, object));
  if (length > kMaxArguments) return throw_range_error(rt, "Too many arguments in function call");
  values.reserve(values.size() + length);
  for (uint32_t index = 0; index < length; ++index) {
    const Value own = is_dense(elements_kind(rt, object)) ? find_element(object, index).value : Value::hole();
    values.push_back(own.is_hole() ? TRY(get(rt, object, PropertyKey::from_index(index))) : own);
  }
  return {};
}

Result<bool> create_data_property(Runtime& rt, Object* object, PropertyKey key, Value value, OnRefusal on_refusal) {
  Shape* shape = rt.shape_of(object);
  if (shape->elements_kind < ElementsKind::Exotic &&
      (key.is_index() ? is_dense(shape->elements_kind) || shape->elements_kind == ElementsKind::None
                      : !shape->find(key))) {
    return add_own(rt, object, key, {value, kDefaultAttributes}, on_refusal);
  }
  return define_own_property(rt, object, key, PropertyDescriptor::data(value, kDefaultAttributes), on_refusal);
}

void add_property(Runtime& rt, Object* object, PropertyKey key, Value value, Attributes attributes) {
  if (key.is_index()) return put_element(rt, object, key.index(), {value, attributes});
  append_property(rt, object, key, value, attributes);
}

Value own_data_value(Runtime& rt, Object* object, PropertyKey key) {
  if (object->kind() == CellKind::ModuleNamespace && !key.is_symbol()) return Value::hole();
  const OwnProperty property = *find_own(rt, object, key);
  return property.attributes.is_accessor() ? Value::hole() : property.value;
}

Result<Value> get_method(Runtime& rt, Value base, PropertyKey key) {
  const Value method = TRY(cached::load_shared(rt, base, key));
  if (method.is_nullish()) return Value::undefined();
  if (method.is_callable()) return method;
  return throw_type_error(rt, "{} is not a function, but is the '{}' of {}",
                          {describe(rt, method), key.describe(), describe(rt, base)});
}

Result<Value> invoke(Runtime& rt, Value base, PropertyKey key, std::initializer_list<Value> arguments) {
  const Value method = TRY(cached::load_shared(rt, base, key));
  if (!method.is_callable())
    return throw_type_error(rt, "{}.{} is not a function", {describe(rt, base), key.describe()});
  return call(rt, method, base, arguments);
}

Result<uint64_t> length_of_array_like(Runtime& rt, Object* object) {
  if (auto* array = object->try_as<Array>()) return array->length;
  return to_length(rt, TRY(cached::load_shared(rt, object, rt.names.length)));
}

Result<void> copy_data_properties(Runtime& rt, Object* target, Value source, std::span<const PropertyKey> excluded) {
  if (source.is_nullish()) return {};
  Object* from = TRY(to_object(rt, source));
  const auto one_by_one = [&] { return copy_each_property(rt, target, from, excluded); };
  return excluded.empty() ? cached::copy_properties(rt, target, from, std::cref(one_by_one)) : one_by_one();
}

Result<void> set_integrity_level(Runtime& rt, Object* object, IntegrityLevel level) {
  const bool freezes = level == IntegrityLevel::Frozen;
  if (freezes) prepare_to_freeze(rt, object);
  TRY(prevent_extensions(rt, object));
  if (elements_kind(rt, object) < ElementsKind::Exotic) {
    const uint8_t bits = Attributes::kConfigurable | (freezes ? Attributes::kWritable : 0);
    restrict_elements(rt, object, bits);
    restrict_properties(rt, object, bits);
    return {};
  }
  KeyList keys(rt.heap);
  TRY(own_keys(rt, object, keys));
  for (const PropertyKey key : keys) {
    PropertyDescriptor change{.configurable = false};
    if (freezes) {
      const std::optional<PropertyDescriptor> current = TRY(get_own_property(rt, object, key));
      if (!current) continue;
      if (!current->is_accessor()) change.writable = false;
    }
    TRY(define_own_property(rt, object, key, change));
  }
  return {};
}

Result<bool> test_integrity_level(Runtime& rt, Object* object, IntegrityLevel level) {
  if (TRY(is_extensible(rt, object))) return false;
  KeyList keys(rt.heap);
  TRY(own_keys(rt, object, keys));
  for (const PropertyKey key : keys) {
    const std::optional<PropertyDescriptor> current = TRY(get_own_property(rt, object, key));
    if (current && (*current->configurable || (level == IntegrityLevel::Frozen && current->writable == true)))
      return false;
  }
  return true;
}

Result<PropertyDescriptor> to_property_descriptor(Runtime& rt, Value value) {
  auto* object = value.try_as<Object>();
  if (!object) return throw_type_error(rt, "Property description must be an object: {}", {describe(rt, value)});
  PropertyDescriptor descriptor;
  descriptor.enumerable = TRY(read_flag(rt, object, rt.names.enumerable));
  descriptor.configurable = TRY(read_flag(rt, object, rt.names.configurable));
  descriptor.value = TRY(read_field(rt, object, rt.names.value));
  descriptor.writable = TRY(read_flag(rt, object, rt.names.writable));
  descriptor.getter = TRY(read_function(rt, object, rt.names.get, "Getter"));
  descriptor.setter = TRY(read_function(rt, object, rt.names.set, "Setter"));
  if (descriptor.is_accessor() && descriptor.is_data()) {
    return throw_type_error(
        rt, "Invalid property descriptor. Cannot both specify accessors and a value or writable attribute");
  }
  return descriptor;
}

Value from_property_descriptor(Runtime& rt, const std::optional<PropertyDescriptor>& descriptor) {
  if (!descriptor) return Value::undefined();
  Object* object = make_object(rt);
  const auto add = [&](PropertyKey name, Value value) {
    if (!value.is_hole()) add_property(rt, object, name, value);
  };
  const auto flag = [](std::optional<bool> value) { return value ? Value::boolean(*value) : Value::hole(); };
  add(rt.names.value, descriptor->value);
  add(rt.names.writable, flag(descriptor->writable));
  add(rt.names.get, descriptor->getter);
  add(rt.names.set, descriptor->setter);
  add(rt.names.enumerable, flag(descriptor->enumerable));
  add(rt.names.configurable, flag(descriptor->configurable));
  return object;
}

Result<Object*> prototype_from_constructor(Runtime& rt, Value new_target, Intrinsic fallback) {
  if (new_target.is_undefined()) return rt.intrinsic(fallback);
  const Value prototype = TRY(get(rt, new_target, rt.names.prototype));
  if (prototype.is_object()) return prototype.as<Object>();
  return TRY(realm_of(rt, new_target.as<Object>()))->intrinsic(fallback);
}

Result<Value> species_constructor(Runtime& rt, Object* object, Intrinsic fallback) {
  const Value constructor = TRY(get(rt, object, rt.names.constructor));
  if (constructor.is_undefined()) return rt.intrinsic(fallback);
  if (!constructor.is_object()) return throw_type_error(rt, "The .constructor property is not an object");
  const Value species = TRY(get(rt, constructor, rt.symbols.species));
  if (species.is_nullish()) return rt.intrinsic(fallback);
  if (!is_constructor(species)) return throw_type_error(rt, "object.constructor[Symbol.species] is not a constructor");
  return species;
}

}  // namespace shoal
