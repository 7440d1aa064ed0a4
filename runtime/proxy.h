// The internal methods of a proxy (ECMA-262 10.5). Each runs a trap, then checks its answer against the target.
#pragma once

#include "runtime/properties.h"

namespace shoal::proxy {

SHOAL_COLD Failure throw_revoked(Runtime& rt, std::string_view operation);

Result<Object*> get_prototype(Runtime& rt, Proxy* proxy);
Result<bool> set_prototype(Runtime& rt, Proxy* proxy, Object* prototype, OnRefusal on_refusal);
Result<bool> is_extensible(Runtime& rt, Proxy* proxy);
Result<bool> prevent_extensions(Runtime& rt, Proxy* proxy, OnRefusal on_refusal);
Result<std::optional<PropertyDescriptor>> get_own_property(Runtime& rt, Proxy* proxy, PropertyKey key);
Result<bool> define_own_property(Runtime& rt, Proxy* proxy, PropertyKey key, const PropertyDescriptor& descriptor,
                                 OnRefusal on_refusal);
Result<bool> has(Runtime& rt, Proxy* proxy, PropertyKey key);
Result<Value> get(Runtime& rt, Proxy* proxy, PropertyKey key, Value receiver);
Result<bool> set(Runtime& rt, Proxy* proxy, PropertyKey key, Value value, Value receiver, OnRefusal on_refusal);
Result<bool> delete_property(Runtime& rt, Proxy* proxy, PropertyKey key, OnRefusal on_refusal);
Result<void> own_keys(Runtime& rt, Proxy* proxy, KeyList& keys);

}  // namespace shoal::proxy
