#include "runtime/globals.h"

#include "runtime/dictionary.h"
#include "runtime/named_properties.h"
#include "runtime/properties.h"

namespace shoal {
namespace {

PropertyCell* own_cell(Runtime& rt, Object* holder, PropertyKey name) {
  Property* property = rt.shape_of(holder)->find(name);
  if (!property) return nullptr;
  if (property->lazy_row) read_property(rt, holder, property);
  return property->storage == Storage::Cell ? holder->overflow->data()[property->slot].as<PropertyCell>() : nullptr;
}

Failure throw_not_defined(Runtime& rt, PropertyKey name) {
  return throw_error(rt, ErrorType::ReferenceError, "{} is not defined", {name.describe()});
}

}  // namespace

PropertyCell* find_lexical_global(Runtime& rt, Realm& realm, PropertyKey name) {
  return own_cell(rt, realm.lexical_globals, name);
}

void declare_lexical_global(Runtime& rt, Realm& realm, PropertyKey name, bool is_const) {
  // Sites that use a property of the same name must look again, so it moves to a new cell.
  Object* global = realm.global_object();
  if (const PropertyCell* shadowed = own_cell(rt, global, name)) {
    const Value value = shadowed->value;
    Property& property = *rt.shape_of(global)->find(name);
    retire(global, property);
    set_dictionary_value(rt, global, property, value);
  }
  append_property(rt, realm.lexical_globals, name, Value::hole(), is_const ? kFrozen : kOnlyWritable);
}

void initialize_lexical_global(Runtime& rt, Realm& realm, PropertyKey name, Value value) {
  write_cell(rt, find_lexical_global(rt, realm, name), value);
}

PropertyCell* find_global_cell(Runtime& rt, Realm& realm, PropertyKey name) {
  PropertyCell* lexical = find_lexical_global(rt, realm, name);
  return lexical ? lexical : own_cell(rt, realm.global_object(), name);
}

Result<Value> load_global(Runtime& rt, Realm& realm, PropertyKey name, bool is_inside_typeof) {
  if (const PropertyCell* cell = find_global_cell(rt, realm, name)) {
    if (cell->value.is_hole()) return throw_uninitialized(rt, name);
    return cell->value;
  }
  if (TRY(has_property(rt, realm.global_object(), name))) return get(rt, realm.global_object(), name);
  if (is_inside_typeof) return Value::undefined();
  return throw_not_defined(rt, name);
}

Result<void> store_global(Runtime& rt, Realm& realm, PropertyKey name, Value value, bool is_strict) {
  if (PropertyCell* cell = find_lexical_global(rt, realm, name)) {
    if (cell->value.is_hole()) return throw_uninitialized(rt, name);
    if (!cell->is_writable) return throw_type_error(rt, "Assignment to constant variable '{}'", {name.describe()});
    write_cell(rt, cell, value);
    return {};
  }
  if (is_strict && !TRY(has_property(rt, realm.global_object(), name))) return throw_not_defined(rt, name);
  TRY(set(rt, realm.global_object(), name, value, is_strict ? OnRefusal::Throw : OnRefusal::ReturnFalse));
  return {};
}

}  // namespace shoal
