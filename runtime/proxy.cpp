#include "runtime/proxy.h"

#include <unordered_set>

#include "runtime/array.h"
#include "runtime/conversions.h"
#include "runtime/operators.h"
#include "runtime/own_properties.h"

namespace shoal {
namespace proxy {
namespace {

// A trap may revoke its proxy, so the target and the handler are read first.
struct Trap {
  static Result<Trap> find(Runtime& rt, Proxy* proxy, PropertyKey name) {
    TRY(rt.check_stack());
    if (!proxy->handler) return throw_revoked(rt, name.describe());
    Trap trap{rt, name, proxy->target, proxy->handler, {}};
    trap.function = TRY(get_method(rt, trap.handler, name));
    return trap;
  }

  bool is_missing() const { return function.is_undefined(); }
  Result<Value> operator()(std::initializer_list<Value> arguments) const {
    return call(rt, function, handler, arguments);
  }

  // The {} in `fault`, if any, is the key.
  Failure violation(std::string_view fault, PropertyKey key = {}) const {
    return throw_type_error(rt, "'{}' on proxy: " + std::string(fault),
                            {name.describe(), key.is_empty() ? "" : key.describe()});
  }
  Result<bool> refusal(OnRefusal on_refusal, PropertyKey key = {}) const {
    if (on_refusal == OnRefusal::ReturnFalse) return false;
    return violation(key.is_empty() ? "trap returned falsish" : "trap returned falsish for property '{}'", key);
  }

  // A trap may say that a property is not there only if the target could lose it.
  Result<void> check_may_be_absent(PropertyKey key, const std::optional<PropertyDescriptor>& actual) const {
    if (!actual) return {};
    if (!*actual->configurable) return violation("property '{}' is non-configurable in the proxy target", key);
    if (!TRY(shoal::is_extensible(rt, target)))
      return violation("property '{}' exists in the proxy target, which is not extensible", key);
    return {};
  }

  Result<void> check_descriptor(PropertyKey key, const PropertyDescriptor& claimed,
                                const std::optional<PropertyDescriptor>& actual, bool is_extensible) const {
    if (actual ? !may_redefine(rt, *actual, claimed) : !is_extensible)
      return violation("the descriptor of property '{}' is incompatible with the proxy target", key);
    if (claimed.configurable == false && (!actual || *actual->configurable))
      return violation("property '{}' is not non-configurable in the proxy target", key);
    if (actual && !*actual->configurable && actual->writable == true && claimed.writable == false)
      return violation("property '{}' is writable in the proxy target", key);
    return {};
  }

  Runtime& rt;
  PropertyKey name;
  Object* target;
  Object* handler;
  Value function;
};

Value or_null(Object* object) { return object ? Value(object) : Value::null(); }

void complete(PropertyDescriptor& descriptor) {
  const auto fill = [](Value& value) { value = value.is_hole() ? Value::undefined() : value; };
  if (descriptor.is_accessor()) {
    fill(descriptor.getter);
    fill(descriptor.setter);
  } else {
    fill(descriptor.value);
    descriptor.writable = descriptor.writable.value_or(false);
  }
  descriptor.enumerable = descriptor.enumerable.value_or(false);
  descriptor.configurable = descriptor.configurable.value_or(false);
}

Result<Value> call_or_construct(Runtime& rt, Proxy* proxy, Value receiver, std::span<const Value> arguments,
                                Value new_target) {
  if (new_target.is_undefined()) {
    const Trap trap = TRY(Trap::find(rt, proxy, rt.names.apply));
    if (trap.is_missing()) return call(rt, trap.target, receiver, arguments);
    return trap({trap.target, receiver, make_array(rt, arguments)});
  }
  const Trap trap = TRY(Trap::find(rt, proxy, rt.names.construct));
  if (trap.is_missing()) return TRY(construct(rt, trap.target, arguments, new_target));
  const Value result = TRY(trap({trap.target, make_array(rt, arguments), new_target}));
  if (!result.is_object()) return trap.violation("trap returned a non-object");
  return result;
}

Value enter(Callable* callee, Value receiver, uint32_t count, const Value* arguments, Value new_target) {
  return to_word(call_or_construct(*callee->executable->runtime, reinterpret_cast<Proxy*>(callee), receiver,
                                   {arguments, count}, new_target));
}

}  // namespace

Failure throw_revoked(Runtime& rt, std::string_view operation) {
  return throw_type_error(rt, "Cannot perform '{}' on a proxy that has been revoked", {operation});
}

Result<Object*> get_prototype(Runtime& rt, Proxy* proxy) {
  const Trap trap = TRY(Trap::find(rt, proxy, rt.names.get_prototype_of));
  if (trap.is_missing()) return shoal::get_prototype(rt, trap.target);
  const Value result = TRY(trap({trap.target}));
  if (!result.is_object() && !result.is_null()) return trap.violation("trap returned neither object nor null");
  if (!TRY(shoal::is_extensible(rt, trap.target)) && result != or_null(TRY(shoal::get_prototype(rt, trap.target))))
    return trap.violation("the proxy target is not extensible, and has another prototype");
  return result.try_as<Object>();
}

Result<bool> set_prototype(Runtime& rt, Proxy* proxy, Object* prototype, OnRefusal on_refusal) {
  const Trap trap = TRY(Trap::find(rt, proxy, rt.names.set_prototype_of));
  if (trap.is_missing()) return shoal::set_prototype(rt, trap.target, prototype, on_refusal);
  if (!to_boolean(TRY(trap({trap.target, or_null(prototype)})))) return trap.refusal(on_refusal);
  if (!TRY(shoal::is_extensible(rt, trap.target)) && prototype != TRY(shoal::get_prototype(rt, trap.target)))
    return trap.violation("the proxy target is not extensible, and has another prototype");
  return true;
}

Result<bool> is_extensible(Runtime& rt, Proxy* proxy) {
  const Trap trap = TRY(Trap::find(rt, proxy, rt.names.is_extensible));
  if (trap.is_missing()) return shoal::is_extensible(rt, trap.target);
  const bool result = to_boolean(TRY(trap({trap.target})));
  if (result != TRY(shoal::is_extensible(rt, trap.target)))
    return trap.violation("trap result does not reflect the extensibility of the proxy target");
  return result;
}

Result<bool> prevent_extensions(Runtime& rt, Proxy* proxy, OnRefusal on_refusal) {
  const Trap trap = TRY(Trap::find(rt, proxy, rt.names.prevent_extensions));
  if (trap.is_missing()) return shoal::prevent_extensions(rt, trap.target, on_refusal);
  if (!to_boolean(TRY(trap({trap.target})))) return trap.refusal(on_refusal);
  if (TRY(shoal::is_extensible(rt, trap.target)))
    return trap.violation("trap returned truish but the proxy target is extensible");
  return true;
}

Result<std::optional<PropertyDescriptor>> get_own_property(Runtime& rt, Proxy* proxy, PropertyKey key) {
  const Trap trap = TRY(Trap::find(rt, proxy, rt.names.get_own_property_descriptor));
  if (trap.is_missing()) return shoal::get_own_property(rt, trap.target, key);
  const Value result = TRY(trap({trap.target, key.to_value(rt)}));
  if (!result.is_object() && !result.is_undefined())
    return trap.violation("trap returned neither object nor undefined for property '{}'", key);
  const std::optional<PropertyDescriptor> actual = TRY(shoal::get_own_property(rt, trap.target, key));
  if (result.is_undefined()) {
    TRY(trap.check_may_be_absent(key, actual));
    return std::nullopt;
  }
  const bool is_extensible = TRY(shoal::is_extensible(rt, trap.target));
  PropertyDescriptor claimed = TRY(to_property_descriptor(rt, result));
  complete(claimed);
  TRY(trap.check_descriptor(key, claimed, actual, is_extensible));
  return claimed;
}

Result<bool> define_own_property(Runtime& rt, Proxy* proxy, PropertyKey key, const PropertyDescriptor& descriptor,
                                 OnRefusal on_refusal) {
  const Trap trap = TRY(Trap::find(rt, proxy, rt.names.define_property));
  if (trap.is_missing()) return shoal::define_own_property(rt, trap.target, key, descriptor, on_refusal);
  if (!to_boolean(TRY(trap({trap.target, key.to_value(rt), from_property_descriptor(rt, descriptor)}))))
    return trap.refusal(on_refusal, key);
  const std::optional<PropertyDescriptor> actual = TRY(shoal::get_own_property(rt, trap.target, key));
  TRY(trap.check_descriptor(key, descriptor, actual, TRY(shoal::is_extensible(rt, trap.target))));
  return true;
}

Result<bool> has(Runtime& rt, Proxy* proxy, PropertyKey key) {
  const Trap trap = TRY(Trap::find(rt, proxy, rt.names.has));
  if (trap.is_missing()) return has_property(rt, trap.target, key);
  if (to_boolean(TRY(trap({trap.target, key.to_value(rt)})))) return true;
  TRY(trap.check_may_be_absent(key, TRY(shoal::get_own_property(rt, trap.target, key))));
  return false;
}

Result<Value> get(Runtime& rt, Proxy* proxy, PropertyKey key, Value receiver) {
  const Trap trap = TRY(Trap::find(rt, proxy, rt.names.get));
  if (trap.is_missing()) return shoal::get(rt, trap.target, key, receiver);
  const Value result = TRY(trap({trap.target, key.to_value(rt), receiver}));
  const std::optional<PropertyDescriptor> actual = TRY(shoal::get_own_property(rt, trap.target, key));
  if (!actual || *actual->configurable) return result;
  if (actual->writable == false && !same_value(rt, result, actual->value))
    return trap.violation("property '{}' is read-only and non-configurable in the proxy target, with another value",
                          key);
  if (actual->getter.is_undefined() && !result.is_undefined())
    return trap.violation("property '{}' is a non-configurable accessor without a getter in the proxy target", key);
  return result;
}

Result<bool> set(Runtime& rt, Proxy* proxy, PropertyKey key, Value value, Value receiver, OnRefusal on_refusal) {
  const Trap trap = TRY(Trap::find(rt, proxy, rt.names.set));
  if (trap.is_missing()) return shoal::set(rt, trap.target, key, value, receiver, on_refusal);
  if (!to_boolean(TRY(trap({trap.target, key.to_value(rt), value, receiver})))) return trap.refusal(on_refusal, key);
  const std::optional<PropertyDescriptor> actual = TRY(shoal::get_own_property(rt, trap.target, key));
  if (!actual || *actual->configurable) return true;
  if (actual->writable == false && !same_value(rt, value, actual->value))
    return trap.violation("property '{}' is read-only and non-configurable in the proxy target, with another value",
                          key);
  if (actual->setter.is_undefined())
    return trap.violation("property '{}' is a non-configurable accessor without a setter in the proxy target", key);
  return true;
}

Result<bool> delete_property(Runtime& rt, Proxy* proxy, PropertyKey key, OnRefusal on_refusal) {
  const Trap trap = TRY(Trap::find(rt, proxy, rt.names.delete_property));
  if (trap.is_missing()) return shoal::delete_property(rt, trap.target, key, on_refusal);
  if (!to_boolean(TRY(trap({trap.target, key.to_value(rt)})))) return trap.refusal(on_refusal, key);
  TRY(trap.check_may_be_absent(key, TRY(shoal::get_own_property(rt, trap.target, key))));
  return true;
}

Result<void> own_keys(Runtime& rt, Proxy* proxy, KeyList& keys) {
  const Trap trap = TRY(Trap::find(rt, proxy, rt.names.own_keys));
  if (trap.is_missing()) return shoal::own_keys(rt, trap.target, keys);
  auto* result = TRY(trap({trap.target})).try_as<Object>();
  if (!result) return trap.violation("trap returned a non-object");

  const size_t first = keys.size();
  const uint64_t length = TRY(length_of_array_like(rt, result));
  for (uint64_t index = 0; index < length; ++index) {
    const Value key = TRY(shoal::get(rt, result, PropertyKey::from_integer(rt, index)));
    if (!key.is_string() && !key.is_symbol())
      return throw_type_error(rt, "{} is not a valid property name", {describe(rt, key)});
    keys.push_back(TRY(to_property_key(rt, key)));
  }
  std::unordered_set<uint64_t> listed;
  for (const PropertyKey key : std::span(keys).subspan(first)) {
    if (!listed.insert(key.bits()).second) return trap.violation("trap returned duplicate entries for '{}'", key);
  }

  const bool is_extensible = TRY(shoal::is_extensible(rt, trap.target));
  KeyList actual_keys(rt.heap);
  TRY(shoal::own_keys(rt, trap.target, actual_keys));
  PropertyKey missing;
  for (const PropertyKey key : actual_keys) {
    const std::optional<PropertyDescriptor> actual = TRY(shoal::get_own_property(rt, trap.target, key));
    const bool is_required = !is_extensible || (actual && !*actual->configurable);
    if (is_required && !listed.contains(key.bits())) missing = key;
  }
  if (!missing.is_empty()) return trap.violation("trap result did not include '{}'", missing);
  if (!is_extensible && listed.size() != actual_keys.size())
    return trap.violation("trap returned extra keys but the proxy target is not extensible");
  return {};
}

}  // namespace proxy

Proxy* Proxy::make(Runtime& rt, Object* target, Object* handler) {
  const bool is_callable = Value(target).is_callable();
  Realm& realm = rt.realm();
  Executable* executable = is_callable ? realm.executable(realm.proxy_executable, proxy::enter) : nullptr;
  auto* proxy = static_cast<Proxy*>(
      allocate_object(rt, is_callable ? CellKind::CallableProxy : CellKind::Proxy, nullptr, sizeof(Proxy)));
  proxy->executable = executable;
  proxy->target = target;
  proxy->handler = handler;
  proxy->is_constructor = Value::boolean(shoal::is_constructor(target));
  return proxy;
}

}  // namespace shoal
