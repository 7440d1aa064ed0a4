// Reflect (28.1) and the Proxy constructor (28.2).
#include "builtins/support.h"

namespace shoal {
namespace {

constexpr OnRefusal kQuietly = OnRefusal::ReturnFalse;

// 28.1.1
Result<Value> reflect_apply(Runtime& rt, const CallInfo& info) {
  TRY(require_callable(rt, info[0]));
  ValueList arguments(rt.heap);
  TRY(list_from_array_like(rt, info[2], arguments));
  return call(rt, info[0], info[1], arguments);
}

// 28.1.2
Result<Value> reflect_construct(Runtime& rt, const CallInfo& info) {
  const Value new_target = info.count > 2 ? info[2] : info[0];
  for (const Value value : {info[0], new_target})
    if (!is_constructor(value)) return throw_is_not(rt, value, "a constructor");
  ValueList arguments(rt.heap);
  TRY(list_from_array_like(rt, info[1], arguments));
  return construct(rt, info[0], arguments, new_target);
}

template <Result<Value> (*kMethod)(Runtime&, Object*, const CallInfo&)>
Result<Value> on_target(Runtime& rt, const CallInfo& info) {
  return kMethod(rt, TRY(require_object(rt, info[0])), info);
}

template <Result<Value> (*kMethod)(Runtime&, Object*, PropertyKey, const CallInfo&)>
Result<Value> on_property(Runtime& rt, const CallInfo& info) {
  Object* target = TRY(require_object(rt, info[0]));
  return kMethod(rt, target, TRY(to_property_key(rt, info[1])), info);
}

// 28.1.3
Result<Value> reflect_define_property(Runtime& rt, Object* target, PropertyKey key, const CallInfo& info) {
  return as_value(define_own_property(rt, target, key, TRY(to_property_descriptor(rt, info[2])), kQuietly));
}

// 28.1.4
Result<Value> reflect_delete_property(Runtime& rt, Object* target, PropertyKey key, const CallInfo&) {
  return as_value(delete_property(rt, target, key, kQuietly));
}

// 28.1.5
Result<Value> reflect_get(Runtime& rt, Object* target, PropertyKey key, const CallInfo& info) {
  return get(rt, target, key, info.count > 2 ? info[2] : target);
}

// 28.1.6
Result<Value> reflect_get_own_property_descriptor(Runtime& rt, Object* target, PropertyKey key, const CallInfo&) {
  return from_property_descriptor(rt, TRY(get_own_property(rt, target, key)));
}

// 28.1.7
Result<Value> reflect_get_prototype_of(Runtime& rt, Object* target, const CallInfo&) {
  return object_or_null(TRY(get_prototype(rt, target)));
}

// 28.1.8
Result<Value> reflect_has(Runtime& rt, Object* target, PropertyKey key, const CallInfo&) {
  return as_value(has_property(rt, target, key));
}

// 28.1.9
Result<Value> reflect_is_extensible(Runtime& rt, Object* target, const CallInfo&) {
  return as_value(is_extensible(rt, target));
}

// 28.1.10
Result<Value> reflect_own_keys(Runtime& rt, Object* target, const CallInfo&) {
  KeyList keys(rt.heap);
  TRY(own_keys(rt, target, keys));
  return make_array_of_keys(rt, keys);
}

// 28.1.11
Result<Value> reflect_prevent_extensions(Runtime& rt, Object* target, const CallInfo&) {
  return as_value(prevent_extensions(rt, target, kQuietly));
}

// 28.1.12
Result<Value> reflect_set(Runtime& rt, Object* target, PropertyKey key, const CallInfo& info) {
  return as_value(set(rt, target, key, info[2], info.count > 3 ? info[3] : target, kQuietly));
}

// 28.1.13
Result<Value> reflect_set_prototype_of(Runtime& rt, Object* target, const CallInfo& info) {
  return as_value(set_prototype(rt, target, TRY(to_prototype(rt, info[1])), kQuietly));
}

// 10.5.15 ProxyCreate
Result<Proxy*> create_proxy(Runtime& rt, const CallInfo& info) {
  if (!info[0].is_object() || !info[1].is_object())
    return throw_type_error(rt, "Cannot create proxy with a non-object as target or handler");
  return Proxy::make(rt, info[0].as<Object>(), info[1].as<Object>());
}

// 28.2.1.1
Result<Value> proxy_constructor(Runtime& rt, const CallInfo& info) {
  if (!info.is_construct()) return throw_requires_new(rt, info);
  return create_proxy(rt, info);
}

Result<Value> revoke(Runtime&, const CallInfo& info) {
  auto* proxy = info.callee->captured()[0].as<Proxy>();
  proxy->target = proxy->handler = nullptr;
  return kUndefined;
}

// 28.2.2.1
Result<Value> proxy_revocable(Runtime& rt, const CallInfo& info) {
  Proxy* proxy = TRY(create_proxy(rt, info));
  Object* result = make_object(rt);
  add_property(rt, result, key_named(rt, "proxy"), proxy);
  add_property(rt, result, key_named(rt, "revoke"), make_closure(rt, revoke, 0, {proxy}));
  return result;
}

constexpr Row kReflectRows[] = {
    Row::method("apply", reflect_apply, 3),
    Row::method("construct", reflect_construct, 2),
    Row::method("defineProperty", on_property<reflect_define_property>, 3),
    Row::method("deleteProperty", on_property<reflect_delete_property>, 2),
    Row::method("get", on_property<reflect_get>, 2),
    Row::method("getOwnPropertyDescriptor", on_property<reflect_get_own_property_descriptor>, 2),
    Row::method("getPrototypeOf", on_target<reflect_get_prototype_of>, 1),
    Row::method("has", on_property<reflect_has>, 2),
    Row::method("isExtensible", on_target<reflect_is_extensible>, 1),
    Row::method("ownKeys", on_target<reflect_own_keys>, 1),
    Row::method("preventExtensions", on_target<reflect_prevent_extensions>, 1),
    Row::method("set", on_property<reflect_set>, 3),
    Row::method("setPrototypeOf", on_target<reflect_set_prototype_of>, 2),
    Row::tag("Reflect"),
};

constexpr Row kProxyRows[] = {Row::method("revocable", proxy_revocable, 2)};

constexpr BuiltinObject kTables[] = {
    object_table(Intrinsic::Reflect, kReflectRows),
    constructor_table(Intrinsic::Proxy, "Proxy", proxy_constructor, 2, kProxyRows),
};

}  // namespace

void install_reflect(Runtime& rt) { rt.add_builtins(kTables); }

}  // namespace shoal
