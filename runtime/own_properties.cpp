#include "runtime/own_properties.h"

#include "base/number_conversion.h"
#include "base/unicode.h"
#include "runtime/allocation.h"
#include "runtime/arguments.h"
#include "runtime/conversions.h"
#include "runtime/module_namespace.h"
#include "runtime/operators.h"
#include "runtime/typed_array.h"

namespace shoal {
namespace {

constexpr Attributes kOnlyEnumerable{Attributes::kEnumerable};
constexpr Attributes kNotConfigurable{Attributes::kWritable | Attributes::kEnumerable};
constexpr std::string_view kCannotRedefine = "Cannot redefine property: {}";

// CanonicalNumericIndexString.
bool is_canonical_number(PropertyKey key) {
  if (!key.is_string()) return false;
  const StringView text = key.string()->view();
  if (text.length() == 0 || text.is_two_byte()) return false;
  if (!is_ascii_digit(text[0]) && text[0] != '-' && text[0] != 'I' && text[0] != 'N') return false;
  const std::string_view spelling(reinterpret_cast<const char*>(text.latin1().data()), text.length());
  NumberBuffer buffer;
  return spelling == "-0" || spelling == number_to_string(string_to_number(spelling), buffer);
}

// Null if the key is not a valid index now.
uint8_t* typed_element_address(Object* object, PropertyKey key) {
  auto* array = object->as<TypedArray>();
  if (!key.is_index() || key.index() >= array->current_length().value_or(0)) return nullptr;
  return array->data + key.index() * size_of(array->type);
}

bool is_array_length(Runtime& rt, Object* object, PropertyKey key) {
  return object->is<Array>() && key == rt.names.length;
}

bool has_writable_length(Runtime& rt, Array* array) {
  Shape* shape = rt.shape_of(array);
  return is_dense(shape->elements_kind) || shape->find(rt.names.length)->attributes.is_writable();
}

// The property that results from applying a descriptor to `current`, which may be missing.
OwnProperty merge(Runtime& rt, OwnProperty current, const PropertyDescriptor& descriptor) {
  const PropertyDescriptor old = current.value.is_hole() ? PropertyDescriptor{} : descriptor_of(current);
  const auto bit = [](std::optional<bool> wanted, std::optional<bool> had, uint8_t mask) {
    return wanted.value_or(had.value_or(false)) ? mask : 0;
  };
  const auto pick = [](Value wanted, Value had) {
    return !wanted.is_hole() ? wanted : had.is_hole() ? Value::undefined() : had;
  };
  const uint8_t common = bit(descriptor.enumerable, old.enumerable, Attributes::kEnumerable) |
                         bit(descriptor.configurable, old.configurable, Attributes::kConfigurable);
  if (!descriptor.is_accessor() && (descriptor.is_data() || !old.is_accessor())) {
    return {pick(descriptor.value, old.value),
            {static_cast<uint8_t>(common | bit(descriptor.writable, old.writable, Attributes::kWritable))}};
  }
  const Attributes attributes{static_cast<uint8_t>(common | Attributes::kAccessor)};
  const Value getter = pick(descriptor.getter, old.getter);
  const Value setter = pick(descriptor.setter, old.setter);
  if (getter == old.getter && setter == old.setter) return {current.value, attributes};
  auto* pair = allocate_cell<AccessorPair>(rt);
  pair->getter = getter;
  pair->setter = setter;
  return {pair, attributes};
}

// ArraySetLength (10.4.2.4).
Result<bool> define_array_length(Runtime& rt, Array* array, PropertyDescriptor descriptor, OnRefusal on_refusal) {
  const PropertyKey key = rt.names.length;
  std::optional<uint32_t> length;
  if (!descriptor.value.is_hole()) {
    length = TRY(to_uint32(rt, descriptor.value));
    if (*length != TRY(to_number(rt, descriptor.value))) return throw_range_error(rt, "Invalid array length");
    descriptor.value = Value::number(*length);
  }
  const bool is_writable = has_writable_length(rt, array);
  const OwnProperty current{Value::number(array->length), is_writable ? kOnlyWritable : kFrozen};
  if (!may_redefine(rt, descriptor_of(current), descriptor)) return refuse(rt, on_refusal, kCannotRedefine, key);

  const bool is_complete = !length || *length == array->length || set_array_length(rt, array, *length);
  if (is_writable && descriptor.writable == false) {
    // Fast paths take it that a dense array can grow.
    make_elements_sparse(rt, array);
    reconfigure_property(rt, array, key, Value::undefined(), kFrozen);
  }
  if (is_complete) return true;
  return refuse(rt, on_refusal, "Cannot delete property '{}' of {}", PropertyKey::from_index(array->length - 1), array);
}

// 10.4.5.3
Result<bool> define_typed_element(Runtime& rt, Object* array, PropertyKey key, const PropertyDescriptor& descriptor,
                                  OnRefusal on_refusal) {
  if (!typed_element_address(array, key)) return refuse(rt, on_refusal, "Invalid typed array index: {}", key);
  if (descriptor.is_accessor() || descriptor.configurable == false || descriptor.enumerable == false ||
      descriptor.writable == false) {
    return refuse(rt, on_refusal, kCannotRedefine, key);
  }
  if (!descriptor.value.is_hole()) TRY(set_typed_element(rt, array, key, descriptor.value));
  return true;
}

bool is_export_key(Object* object, PropertyKey key) { return object->is<ModuleNamespace>() && !key.is_symbol(); }

}  // namespace

Result<bool> refuse(Runtime& rt, OnRefusal on_refusal, std::string_view message, PropertyKey key, Value object) {
  if (on_refusal == OnRefusal::ReturnFalse) return false;
  if (key.is_empty()) return throw_type_error(rt, message, {describe(rt, object)});
  return throw_type_error(rt, message, {key.describe(), describe(rt, object)});
}

bool is_typed_element_key(Object* object, PropertyKey key) {
  return object->is<TypedArray>() && (key.is_index() || is_canonical_number(key));
}

bool intercepts(Shape* shape, PropertyKey key) {
  if (shape->elements_kind < ElementsKind::Exotic || key.is_private()) return false;
  const CellKind kind = shape->object_kind;
  return Proxy::has_kind(kind) || kind == CellKind::ModuleNamespace ||
         (kind == CellKind::TypedArray && is_canonical_number(key));
}

Result<OwnProperty> find_own(Runtime& rt, Object* object, PropertyKey key) {
  Shape* shape = rt.shape_of(object);
  if (shape->elements_kind >= ElementsKind::Exotic) {
    if (is_typed_element_key(object, key)) {
      const uint8_t* address = typed_element_address(object, key);
      if (!address) return OwnProperty{};
      return OwnProperty{read_element(rt, object->as<TypedArray>()->type, address), kDefaultAttributes};
    }
    if (is_export_key(object, key))
      return OwnProperty{TRY(object->as<ModuleNamespace>()->read(rt, key)), kNotConfigurable};
    if (object->kind() == CellKind::StringObject && key.is_index()) {
      const StringView text = object->as<PrimitiveWrapper>()->primitive.as<String>()->view(rt);
      if (key.index() < text.length())
        return OwnProperty{single_character_string(rt, text[key.index()]), kOnlyEnumerable};
    }
    if (const Value* variable = aliased_variable(object, key))
      return OwnProperty{*variable, find_element(object, key.index()).attributes};
  }
  if (key.is_index()) {
    const Element element = find_element(object, key.index());
    return shape->elements_kind == ElementsKind::Frozen ? OwnProperty{element.value, kOnlyEnumerable} : element;
  }
  Property* property = shape->find(key);
  if (!property) return OwnProperty{};
  const Attributes attributes = property->attributes;
  return OwnProperty{read_property(rt, object, property), attributes};
}

Result<void> set_typed_element(Runtime& rt, Object* array, PropertyKey key, Value value) {
  const ElementType type = array->as<TypedArray>()->type;
  const Value numeric = TRY(to_element_numeric(rt, type, value));
  if (uint8_t* address = typed_element_address(array, key)) write_element(type, address, numeric);
  return {};
}

Result<bool> overwrite_own(Runtime& rt, Object* object, PropertyKey key, Value value, OnRefusal on_refusal) {
  if (key.is_index()) {
    if (Value* variable = aliased_variable(object, key))
      rt.store(object->as<MappedArguments>()->context, *variable, value);
    put_element(rt, object, key.index(), {value, find_element(object, key.index()).attributes});
  } else if (!is_array_length(rt, object, key)) {
    write_property(rt, object, rt.shape_of(object)->find(key), value);
  } else if (!value.is_int32() || value.as_int32() < 0 || !is_dense(rt.shape_of(object)->elements_kind)) {
    return define_array_length(rt, object->as<Array>(), {.value = value}, on_refusal);
  } else {
    set_array_length(rt, object->as<Array>(), value.as_int32());
  }
  return true;
}

Result<bool> add_own(Runtime& rt, Object* object, PropertyKey key, OwnProperty property, OnRefusal on_refusal) {
  if (!rt.shape_of(object)->is_extensible && !key.is_private())
    return refuse(rt, on_refusal, "Cannot add property {}, object is not extensible", key);
  if (!key.is_index()) {
    append_property(rt, object, key, property.value, property.attributes);
    return true;
  }
  auto* array = object->try_as<Array>();
  if (array && key.index() >= array->length && !has_writable_length(rt, array))
    return refuse(rt, on_refusal, "Cannot add property {}, the array's length is read-only", key);
  put_element(rt, object, key.index(), property);
  return true;
}

PropertyDescriptor descriptor_of(OwnProperty property) {
  if (!property.attributes.is_accessor()) return PropertyDescriptor::data(property.value, property.attributes);
  const auto* pair = property.value.as<AccessorPair>();
  return {.getter = pair->getter,
          .setter = pair->setter,
          .enumerable = property.attributes.is_enumerable(),
          .configurable = property.attributes.is_configurable()};
}

bool may_redefine(Runtime& rt, const PropertyDescriptor& current, const PropertyDescriptor& descriptor) {
  if (*current.configurable) return true;
  if (descriptor.configurable == true || descriptor.enumerable == !*current.enumerable) return false;
  const auto keeps = [&](Value wanted, Value had) { return wanted.is_hole() || same_value(rt, wanted, had); };
  if (current.is_accessor())
    return !descriptor.is_data() && keeps(descriptor.getter, current.getter) &&
           keeps(descriptor.setter, current.setter);
  if (descriptor.is_accessor()) return false;
  return *current.writable || (descriptor.writable != true && keeps(descriptor.value, current.value));
}

Result<bool> define_own(Runtime& rt, Object* object, PropertyKey key, const PropertyDescriptor& descriptor,
                        OnRefusal on_refusal) {
  if (is_array_length(rt, object, key)) return define_array_length(rt, object->as<Array>(), descriptor, on_refusal);
  if (is_typed_element_key(object, key)) return define_typed_element(rt, object, key, descriptor, on_refusal);

  const OwnProperty current = TRY(find_own(rt, object, key));
  if (current.value.is_hole()) return add_own(rt, object, key, merge(rt, current, descriptor), on_refusal);
  if (!may_redefine(rt, descriptor_of(current), descriptor)) return refuse(rt, on_refusal, kCannotRedefine, key);

  const OwnProperty next = merge(rt, current, descriptor);
  const bool keeps_attributes = next.attributes == current.attributes;
  if (keeps_attributes && same_value(rt, next.value, current.value)) return true;
  if (is_export_key(object, key)) return refuse(rt, on_refusal, kCannotRedefine, key);

  if (key.is_index()) {
    if (Value* variable = aliased_variable(object, key)) {
      if (!next.attributes.is_accessor()) rt.store(object->as<MappedArguments>()->context, *variable, next.value);
      if (!next.attributes.is_writable()) object->as<MappedArguments>()->unmap(key.index());
    }
    put_element(rt, object, key.index(), next);
  } else if (keeps_attributes && next.attributes.is_writable()) {
    write_property(rt, object, rt.shape_of(object)->find(key), next.value);
  } else {
    reconfigure_property(rt, object, key, next.value, next.attributes);
  }
  return true;
}

Result<bool> delete_own(Runtime& rt, Object* object, PropertyKey key, OnRefusal on_refusal) {
  constexpr std::string_view kCannotDelete = "Cannot delete property '{}' of {}";
  if (is_export_key(object, key))
    return object->as<ModuleNamespace>()->has(rt, key) ? refuse(rt, on_refusal, kCannotDelete, key, object) : true;
  const OwnProperty current = TRY(find_own(rt, object, key));
  if (current.value.is_hole()) return true;
  if (!current.attributes.is_configurable() || is_typed_element_key(object, key))
    return refuse(rt, on_refusal, kCannotDelete, key, object);
  if (!key.is_index()) {
    remove_property(rt, object, key);
    return true;
  }
  if (aliased_variable(object, key)) object->as<MappedArguments>()->unmap(key.index());
  remove_element(rt, object, key.index());
  return true;
}

}  // namespace shoal
