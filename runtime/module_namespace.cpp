#include "runtime/module_namespace.h"

#include "runtime/own_properties.h"

namespace shoal {

ModuleNamespace* ModuleNamespace::make(Runtime& rt) {
  Object* exports = make_object(rt, static_cast<Object*>(nullptr));
  auto* object = allocate_object<ModuleNamespace>(rt, nullptr);
  object->exports = exports;
  add_property(rt, object, rt.symbols.to_string_tag, intern(rt, "Module"), kFrozen);
  forbid_extensions(rt, object);
  return object;
}

void ModuleNamespace::add_export(Runtime& rt, PropertyKey name, Cell* holder, const Value* variable) {
  const Value binding[] = {holder, Value::number(variable - reinterpret_cast<const Value*>(holder))};
  add_property(rt, exports, name, ValueArray::make(rt, binding));
}

bool ModuleNamespace::has(Runtime& rt, PropertyKey name) const { return !own_data_value(rt, exports, name).is_hole(); }

Result<Value> ModuleNamespace::read(Runtime& rt, PropertyKey name) const {
  const Value entry = own_data_value(rt, exports, name);
  if (entry.is_hole()) return entry;
  const Value* binding = entry.as<ValueArray>()->data();
  const Value value = reinterpret_cast<const Value*>(binding[0].cell())[binding[1].as_int32()];
  if (value.is_hole()) return throw_uninitialized(rt, name);
  return value;
}

}  // namespace shoal
