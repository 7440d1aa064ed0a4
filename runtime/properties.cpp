// The internal methods (ECMA-262 10.1), which hand over to proxy.cpp for a proxy.
#include "runtime/properties.h"

#include "runtime/conversions.h"
#include "runtime/module_namespace.h"
#include "runtime/own_properties.h"
#include "runtime/prototypes.h"
#include "runtime/proxy.h"
#include "runtime/typed_array.h"

namespace shoal {
namespace {

// A private key belongs to the proxy itself.
Proxy* trapping_proxy(Object* object, PropertyKey key) { return key.is_private() ? nullptr : object->try_as<Proxy>(); }

bool ends_lookup(Object* object, PropertyKey key) { return key.is_private() || is_typed_element_key(object, key); }

bool is_private_name(PropertyKey key) { return key.is_symbol() && key.symbol()->role == Symbol::Role::PrivateName; }

Result<Value> value_of(Runtime& rt, OwnProperty property, Value receiver, PropertyKey key) {
  if (!property.attributes.is_accessor()) [[likely]]
    return property.value;
  const Value getter = property.value.as<AccessorPair>()->getter;
  if (!getter.is_undefined()) return call(rt, getter, receiver);
  if (is_private_name(key)) return throw_type_error(rt, "'{}' was defined without a getter", {key.describe()});
  return getter;
}

Result<bool> call_setter(Runtime& rt, OwnProperty property, PropertyKey key, Value value, Value receiver,
                         OnRefusal on_refusal) {
  const Value setter = property.value.as<AccessorPair>()->setter;
  if (setter.is_undefined())
    return refuse(rt, on_refusal, "Cannot set property {} of {} which has only a getter", key, receiver);
  TRY(call(rt, setter, receiver, {value}));
  return true;
}

Result<bool> refuse_read_only(Runtime& rt, OnRefusal on_refusal, PropertyKey key, Value receiver) {
  return refuse(rt, on_refusal, "Cannot assign to read only property '{}' of {}", key, receiver);
}

// The end of OrdinarySet, for a receiver that the lookup did not start at.
Result<bool> set_on_receiver(Runtime& rt, PropertyKey key, Value value, Value receiver, OnRefusal on_refusal) {
  auto* object = receiver.try_as<Object>();
  if (!object) return refuse(rt, on_refusal, "Cannot create property '{}' on {}", key, receiver);
  const std::optional<PropertyDescriptor> existing = TRY(get_own_property(rt, object, key));
  if (!existing) return create_data_property(rt, object, key, value, on_refusal);
  if (existing->writable != true) return refuse_read_only(rt, on_refusal, key, receiver);
  return define_own_property(rt, object, key, {.value = value}, on_refusal);
}

// The own property of a string, or the hole.
Value string_property(Runtime& rt, String* string, PropertyKey key) {
  if (key == rt.names.length) return Value::number(string->length);
  if (!key.is_index() || key.index() >= string->length) return Value::hole();
  return single_character_string(rt, string->view(rt)[key.index()]);
}

}  // namespace

Result<Object*> get_prototype(Runtime& rt, Object* object) {
  if (auto* proxy = object->try_as<Proxy>()) return proxy::get_prototype(rt, proxy);
  return rt.shape_of(object)->prototype;
}

Result<bool> set_prototype(Runtime& rt, Object* object, Object* prototype, OnRefusal on_refusal) {
  if (auto* proxy = object->try_as<Proxy>()) return proxy::set_prototype(rt, proxy, prototype, on_refusal);
  Shape* shape = rt.shape_of(object);
  if (prototype == shape->prototype) return true;
  if (!shape->is_extensible) return refuse(rt, on_refusal, "{} is not extensible", {}, object);
  if (shape->is_dictionary && dictionary_shape(shape)->dictionary->intrinsic == Intrinsic::ObjectPrototype)
    return refuse(rt, on_refusal, "Immutable prototype object 'Object.prototype' cannot have its prototype set");
  // A proxy's shape has no prototype, so the walk stops there as it should.
  for (Object* ancestor = prototype; ancestor; ancestor = rt.shape_of(ancestor)->prototype) {
    if (ancestor == object) return refuse(rt, on_refusal, "Cyclic __proto__ value");
  }
  change_prototype(rt, object, prototype);
  return true;
}

Result<bool> is_extensible(Runtime& rt, Object* object) {
  if (auto* proxy = object->try_as<Proxy>()) return proxy::is_extensible(rt, proxy);
  return rt.shape_of(object)->is_extensible;
}

Result<bool> prevent_extensions(Runtime& rt, Object* object, OnRefusal on_refusal) {
  if (auto* proxy = object->try_as<Proxy>()) return proxy::prevent_extensions(rt, proxy, on_refusal);
  if (auto* array = object->try_as<TypedArray>()) {
    if (array->tracks_length || (array->buffer->is_resizable && !array->buffer->is_shared))
      return refuse(rt, on_refusal, "Cannot prevent extensions of a typed array whose length can change");
  }
  if (!rt.shape_of(object)->is_extensible) return true;
  // Fast paths take it that a dense store can grow.
  if (is_dense(rt.shape_of(object)->elements_kind)) make_elements_sparse(rt, object);
  forbid_extensions(rt, object);
  return true;
}

Result<std::optional<PropertyDescriptor>> get_own_property(Runtime& rt, Object* object, PropertyKey key) {
  if (Proxy* proxy = trapping_proxy(object, key)) return proxy::get_own_property(rt, proxy, key);
  const OwnProperty property = TRY(find_own(rt, object, key));
  if (property.value.is_hole()) return std::nullopt;
  return descriptor_of(property);
}

Result<bool> define_own_property(Runtime& rt, Object* object, PropertyKey key, const PropertyDescriptor& descriptor,
                                 OnRefusal on_refusal) {
  if (Proxy* proxy = trapping_proxy(object, key))
    return proxy::define_own_property(rt, proxy, key, descriptor, on_refusal);
  return define_own(rt, object, key, descriptor, on_refusal);
}

Result<bool> has_own_property(Runtime& rt, Object* object, PropertyKey key) {
  Shape* shape = rt.shape_of(object);
  if (!key.is_index() && !intercepts(shape, key)) [[likely]]
    return shape->find(key) != nullptr;
  if (auto* proxy = object->try_as<Proxy>()) return TRY(proxy::get_own_property(rt, proxy, key)).has_value();
  return !TRY(find_own(rt, object, key)).value.is_hole();
}

Result<bool> has_property(Runtime& rt, Object* object, PropertyKey key) {
  for (; object; object = rt.shape_of(object)->prototype) {
    if (Proxy* proxy = trapping_proxy(object, key)) return proxy::has(rt, proxy, key);
    if (object->is<ModuleNamespace>() && !key.is_symbol()) return object->as<ModuleNamespace>()->has(rt, key);
    if (TRY(has_own_property(rt, object, key))) return true;
    if (ends_lookup(object, key)) break;
  }
  return false;
}

Result<bool> delete_property(Runtime& rt, Object* object, PropertyKey key, OnRefusal on_refusal) {
  if (Proxy* proxy = trapping_proxy(object, key)) return proxy::delete_property(rt, proxy, key, on_refusal);
  return delete_own(rt, object, key, on_refusal);
}

Result<Value> get(Runtime& rt, Value base, PropertyKey key) {
  if (base.is_object()) [[likely]]
    return get(rt, base.as<Object>(), key, base);
  if (base.is_nullish()) return throw_nullish_access(rt, base, key, false);
  if (auto* string = base.try_as<String>()) {
    if (const Value own = string_property(rt, string, key); !own.is_hole()) return own;
  }
  return get(rt, prototype_of_primitive(rt.realm(), base.shape_id()), key, base);
}

Result<Value> get(Runtime& rt, Object* object, PropertyKey key, Value receiver) {
  while (object) {
    Shape* shape = rt.shape_of(object);
    if (!key.is_index() && shape->elements_kind < ElementsKind::Exotic) [[likely]] {
      if (Property* property = shape->find(key)) {
        const Attributes attributes = property->attributes;
        return value_of(rt, {read_property(rt, object, property), attributes}, receiver, key);
      }
    } else if (Proxy* proxy = trapping_proxy(object, key)) {
      return proxy::get(rt, proxy, key, receiver);
    } else if (const OwnProperty property = TRY(find_own(rt, object, key)); !property.value.is_hole()) {
      return value_of(rt, property, receiver, key);
    }
    if (ends_lookup(object, key)) break;
    object = shape->prototype;
  }
  if (is_private_name(key)) [[unlikely]] {
    return throw_type_error(rt, "Cannot read private member {} from an object whose class did not declare it",
                            {key.describe()});
  }
  return Value::undefined();
}

Result<bool> set(Runtime& rt, Value base, PropertyKey key, Value value, OnRefusal on_refusal) {
  if (base.is_object()) [[likely]]
    return set(rt, base.as<Object>(), key, value, base, on_refusal);
  if (base.is_nullish()) return throw_nullish_access(rt, base, key, true);
  if (base.is_string() && !string_property(rt, base.as<String>(), key).is_hole())
    return refuse_read_only(rt, on_refusal, key, base);
  return set(rt, prototype_of_primitive(rt.realm(), base.shape_id()), key, value, base, on_refusal);
}

Result<bool> set(Runtime& rt, Object* object, PropertyKey key, Value value, Value receiver, OnRefusal on_refusal) {
  if (is_private_name(key)) {
    on_refusal = OnRefusal::Throw;
    if (!rt.shape_of(object)->find(key))
      return refuse(rt, on_refusal, "Cannot write private member {} to an object whose class did not declare it", key);
  }
  for (Object* holder = object; holder; holder = rt.shape_of(holder)->prototype) {
    if (Proxy* proxy = trapping_proxy(holder, key)) return proxy::set(rt, proxy, key, value, receiver, on_refusal);
    if (holder->is<ModuleNamespace>() && !key.is_private()) return refuse_read_only(rt, on_refusal, key, holder);
    const bool is_typed_element = is_typed_element_key(holder, key);
    if (is_typed_element && receiver == holder) {
      TRY(set_typed_element(rt, holder, key, value));
      return true;
    }
    const OwnProperty property = TRY(find_own(rt, holder, key));
    if (property.value.is_hole()) {
      if (is_typed_element) return true;
      if (key.is_private()) break;
      continue;
    }
    if (property.attributes.is_accessor()) return call_setter(rt, property, key, value, receiver, on_refusal);
    if (!property.attributes.is_writable()) return refuse_read_only(rt, on_refusal, key, receiver);
    if (receiver == holder) return overwrite_own(rt, holder, key, value, on_refusal);
    break;
  }
  if (receiver == object) return add_own(rt, object, key, {value, kDefaultAttributes}, on_refusal);
  return set_on_receiver(rt, key, value, receiver, on_refusal);
}

Failure throw_nullish_access(Runtime& rt, Value base, PropertyKey key, bool is_store) {
  const std::string_view verb = is_store ? "set" : "read";
  if (key.is_empty()) return throw_type_error(rt, "Cannot {} properties of {}", {verb, describe(rt, base)});
  return throw_type_error(rt, "Cannot {} properties of {} ({} '{}')",
                          {verb, describe(rt, base), is_store ? "setting" : "reading", key.describe()});
}

}  // namespace shoal
