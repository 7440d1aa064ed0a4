// Object (20.1).
#include "builtins/array_like.h"
#include "builtins/collections.h"
#include "builtins/leaves.h"
#include "builtins/library_state.h"
#include "runtime/inline_cache.h"
#include "runtime/named_properties.h"
#include "runtime/shape_tree.h"

namespace shoal {
namespace {

// 20.1.1.1
Result<Value> object_constructor(Runtime& rt, const CallInfo& info) {
  if (info.is_construct() && info.new_target != info.callee)
    return make_object(rt, TRY(prototype_from_constructor(rt, info.new_target, Intrinsic::ObjectPrototype)));
  if (info[0].is_nullish()) return make_object(rt);
  return to_object(rt, info[0]);
}

// Calls visit(key, value) on each own enumerable property: of any key, or only of a string.
template <typename Visit>
Result<void> for_each_enumerable(Runtime& rt, Object* object, bool includes_symbols, Visit visit) {
  const auto look_up_and_visit = [&](PropertyKey key) -> Result<void> {
    const std::optional<PropertyDescriptor> descriptor = TRY(get_own_property(rt, object, key));
    if (!descriptor || !*descriptor->enumerable) return {};
    const bool has_value = descriptor->is_data() && !object->is<Proxy>();
    TRY(visit(key, has_value ? descriptor->value : TRY(get(rt, object, key))));
    return {};
  };

  Shape* shape = rt.shape_of(object);
  if (shape->is_dictionary || shape->elements_kind != ElementsKind::None) {
    KeyList keys(rt.heap);
    TRY(own_keys(rt, object, keys));
    for (const PropertyKey key : keys)
      if (includes_symbols || !key.is_symbol()) TRY(look_up_and_visit(key));
    return {};
  }

  // A shared shape never changes, so it serves as the list of keys. Strings come before symbols.
  bool has_symbols = false;
  for (uint32_t i = 0; i < shape->property_count; ++i) {
    Property* property = tree_shape(shape)->property_at(i);
    if (property->key.is_symbol())
      has_symbols = true;
    else if (object->shape_id != shape->id || property->attributes.is_accessor())
      TRY(look_up_and_visit(property->key));
    else if (property->attributes.is_enumerable())
      TRY(visit(property->key, read_property(rt, object, property)));
  }
  for (uint32_t i = 0; includes_symbols && has_symbols && i < shape->property_count; ++i)
    if (const PropertyKey key = shape->at(i)->key; key.is_symbol() && !key.is_private()) TRY(look_up_and_visit(key));
  return {};
}

// 20.1.2.1
Result<Value> object_assign(Runtime& rt, const CallInfo& info) {
  Object* target = TRY(to_object(rt, info[0]));
  for (const Value source : info.arguments(1)) {
    if (source.is_nullish()) continue;
    Object* from = TRY(to_object(rt, source));
    const auto assign = [&](PropertyKey key, Value value) { return cached::store_shared(rt, target, key, value); };
    const auto one_by_one = [&] { return for_each_enumerable(rt, from, true, assign); };
    TRY(cached::copy_properties(rt, target, from, std::cref(one_by_one)));
  }
  return target;
}

// 20.1.2.3.1 ObjectDefineProperties
Result<Value> define_properties(Runtime& rt, Object* target, Value properties) {
  // Every descriptor is read before any is applied. Meanwhile their values need a root.
  KeyList keys(rt.heap);
  ValueList values(rt.heap);
  std::vector<PropertyDescriptor> descriptors;
  TRY(for_each_enumerable(rt, TRY(to_object(rt, properties)), true, [&](PropertyKey key, Value value) -> Result<void> {
    const PropertyDescriptor& descriptor = descriptors.emplace_back(TRY(to_property_descriptor(rt, value)));
    values.insert(values.end(), {descriptor.value, descriptor.getter, descriptor.setter});
    keys.push_back(key);
    return {};
  }));
  for (size_t i = 0; i < keys.size(); ++i) {
    PropertyDescriptor descriptor = descriptors[i];
    descriptor.value = values[3 * i];
    descriptor.getter = values[3 * i + 1];
    descriptor.setter = values[3 * i + 2];
    TRY(define_own_property(rt, target, keys[i], descriptor));
  }
  return target;
}

// 20.1.2.2
Result<Value> object_create(Runtime& rt, const CallInfo& info) {
  Object* object = make_object(rt, TRY(to_prototype(rt, info[0])));
  return info[1].is_undefined() ? object : define_properties(rt, object, info[1]);
}

// 20.1.2.3
Result<Value> object_define_properties(Runtime& rt, const CallInfo& info) {
  return define_properties(rt, TRY(require_object(rt, info[0])), info[1]);
}

// 20.1.2.4
Result<Value> object_define_property(Runtime& rt, const CallInfo& info) {
  Object* object = TRY(require_object(rt, info[0]));
  const PropertyKey key = TRY(to_property_key(rt, info[1]));
  TRY(define_own_property(rt, object, key, TRY(to_property_descriptor(rt, info[2]))));
  return object;
}

// 20.1.2.5 entries, 20.1.2.24 values
template <bool kWithKeys>
Result<Value> object_values(Runtime& rt, const CallInfo& info) {
  Object* object = TRY(to_object(rt, info[0]));
  Array* values = make_array(rt, ElementsKind::PackedValues, rt.shape_of(object)->property_count);
  TRY(for_each_enumerable(rt, object, false, [&](PropertyKey key, Value value) {
    return append_element(rt, values, kWithKeys ? make_pair(rt, key.to_value(rt), value) : value);
  }));
  return values;
}

// 20.1.2.6 freeze, 20.1.2.22 seal
template <IntegrityLevel kLevel>
Result<Value> object_restrict(Runtime& rt, const CallInfo& info) {
  if (info[0].is_object()) TRY(set_integrity_level(rt, info[0].as<Object>(), kLevel));
  return info[0];
}

// 20.1.2.17 isFrozen, 20.1.2.18 isSealed
template <IntegrityLevel kLevel>
Result<Value> object_is_restricted(Runtime& rt, const CallInfo& info) {
  return Value::boolean(!info[0].is_object() || TRY(test_integrity_level(rt, info[0].as<Object>(), kLevel)));
}

// 20.1.2.7
Result<Value> object_from_entries(Runtime& rt, const CallInfo& info) {
  Object* object = make_object(rt);
  TRY(for_each_entry(rt, info[0], [&](Value key, Value value) -> Result<void> {
    TRY(create_data_property(rt, object, TRY(to_property_key(rt, key)), value));
    return {};
  }));
  return object;
}

// 20.1.2.8
Result<Value> object_get_own_property_descriptor(Runtime& rt, const CallInfo& info) {
  Object* object = TRY(to_object(rt, info[0]));
  return from_property_descriptor(rt, TRY(get_own_property(rt, object, TRY(to_property_key(rt, info[1])))));
}

// 20.1.2.9
Result<Value> object_get_own_property_descriptors(Runtime& rt, const CallInfo& info) {
  Object* object = TRY(to_object(rt, info[0]));
  KeyList keys(rt.heap);
  TRY(own_keys(rt, object, keys));
  Object* descriptors = make_object(rt);
  for (const PropertyKey key : keys)
    if (const auto descriptor = TRY(get_own_property(rt, object, key)))
      TRY(create_data_property(rt, descriptors, key, from_property_descriptor(rt, descriptor)));
  return descriptors;
}

// 20.1.2.11.1 GetOwnPropertyKeys
template <bool kSymbols>
Result<Value> object_get_own_keys(Runtime& rt, const CallInfo& info) {
  KeyList keys(rt.heap);
  TRY(own_keys(rt, TRY(to_object(rt, info[0])), keys));
  std::erase_if(keys, [](PropertyKey key) { return key.is_symbol() != kSymbols; });
  return make_array_of_keys(rt, keys);
}

// 20.1.2.12
Result<Value> object_get_prototype_of(Runtime& rt, const CallInfo& info) {
  return object_or_null(TRY(get_prototype(rt, TRY(to_object(rt, info[0])))));
}

// 20.1.2.13
Result<Value> object_group_by(Runtime& rt, const CallInfo& info) {
  HashTable* groups = TRY(group_by(rt, info[0], info[1], GroupKeys::PropertyKeys));
  Object* result = make_object(rt, static_cast<Object*>(nullptr));
  for (uint32_t i = 0; i < groups->used; ++i)
    TRY(create_data_property(rt, result, TRY(to_property_key(rt, groups->entries()[i].key)),
                             groups->entries()[i].value));
  return result;
}

// 20.1.2.14
Result<Value> object_has_own(Runtime& rt, const CallInfo& info) {
  Object* object = TRY(to_object(rt, info[0]));
  return as_value(has_own_property(rt, object, TRY(to_property_key(rt, info[1]))));
}

// 20.1.2.15
Result<Value> object_is(Runtime& rt, const CallInfo& info) { return Value::boolean(same_value(rt, info[0], info[1])); }

// 20.1.2.16
Result<Value> object_is_extensible(Runtime& rt, const CallInfo& info) {
  return Value::boolean(info[0].is_object() && TRY(is_extensible(rt, info[0].as<Object>())));
}

// 20.1.2.19
Result<Value> object_keys(Runtime& rt, const CallInfo& info) {
  Object* object = TRY(to_object(rt, info[0]));
  if (Shape* shape = rt.shape_of(object); !shape->is_dictionary && shape->elements_kind == ElementsKind::None)
    return make_array(rt, rt.realm().array_shape(ElementsKind::PackedValues),
                      enumerable_keys(rt, tree_shape(shape))->items());
  KeyList keys(rt.heap);
  TRY(own_enumerable_string_keys(rt, object, keys));
  return make_array_of_keys(rt, keys);
}

// 20.1.2.20
Result<Value> object_prevent_extensions(Runtime& rt, const CallInfo& info) {
  if (info[0].is_object()) TRY(prevent_extensions(rt, info[0].as<Object>()));
  return info[0];
}

// 20.1.2.23
Result<Value> object_set_prototype_of(Runtime& rt, const CallInfo& info) {
  if (info[0].is_nullish()) return throw_is_not(rt, info[0], "an object");
  Object* prototype = TRY(to_prototype(rt, info[1]));
  if (info[0].is_object()) TRY(set_prototype(rt, info[0].as<Object>(), prototype));
  return info[0];
}

// 20.1.3.2
Result<Value> prototype_has_own_property(Runtime& rt, const CallInfo& info) {
  const PropertyKey key = TRY(to_property_key(rt, info[0]));
  return as_value(has_own_property(rt, TRY(to_object(rt, info.receiver)), key));
}

// 20.1.3.3
Result<Value> prototype_is_prototype_of(Runtime& rt, const CallInfo& info) {
  return Value::boolean(info[0].is_object() && TRY(inherits_from(rt, info[0], TRY(to_object(rt, info.receiver)))));
}

// 20.1.3.4
Result<Value> prototype_property_is_enumerable(Runtime& rt, const CallInfo& info) {
  const PropertyKey key = TRY(to_property_key(rt, info[0]));
  const auto descriptor = TRY(get_own_property(rt, TRY(to_object(rt, info.receiver)), key));
  return Value::boolean(descriptor && *descriptor->enumerable);
}

// 20.1.3.5
Result<Value> prototype_to_locale_string(Runtime& rt, const CallInfo& info) {
  return invoke(rt, info.receiver, rt.names.to_string);
}

#define SHOAL_BUILTIN_TAGS(X) \
  X(Undefined)                \
  X(Null) X(Array) X(Arguments) X(Function) X(Error) X(Boolean) X(Number) X(String) X(Date) X(RegExp) X(Object)
#define X(Name) Name,
enum class Tag : uint8_t { SHOAL_BUILTIN_TAGS(X) };
#undef X

// Programs compare these strings and use them as keys, which is fastest if they are interned.
Value text_of(Runtime& rt, Tag tag) {
#define X(Name) "[object " #Name "]",
  static constexpr const char* kTexts[] = {SHOAL_BUILTIN_TAGS(X)};
#undef X
  gc::RootedVector<String*>& texts = library_state(rt).builtin_tags;
  while (texts.size() < std::size(kTexts)) texts.push_back(intern(rt, kTexts[texts.size()]));
  return texts[static_cast<size_t>(tag)];
}

Tag builtin_tag(Value object) {
  switch (object.cell()->kind()) {
    case CellKind::Array:
      return Tag::Array;
    case CellKind::Arguments:
    case CellKind::MappedArguments:
      return Tag::Arguments;
    case CellKind::Error:
      return Tag::Error;
    case CellKind::BooleanObject:
      return Tag::Boolean;
    case CellKind::NumberObject:
      return Tag::Number;
    case CellKind::StringObject:
      return Tag::String;
    case CellKind::Date:
      return Tag::Date;
    case CellKind::RegExp:
      return Tag::RegExp;
    default:
      return object.is_callable() ? Tag::Function : Tag::Object;
  }
}

// 20.1.3.6
Result<Value> prototype_to_string(Runtime& rt, const CallInfo& info) {
  const Value value = info.receiver;
  if (value.is_nullish()) return text_of(rt, value.is_null() ? Tag::Null : Tag::Undefined);
  // A primitive needs no wrapper unless there is a tag to read. Its prototype is of the wrapper's kind.
  Object* holder = value.is_string()   ? rt.intrinsic(Intrinsic::StringPrototype)
                   : value.is_number() ? rt.intrinsic(Intrinsic::NumberPrototype)
                                       : value.try_as<Object>();
  if (holder && cached::surely_lacks(rt, value, rt.symbols.to_string_tag)) return text_of(rt, builtin_tag(holder));

  Object* object = TRY(to_object(rt, value));
  const Tag builtin = TRY(is_array(rt, object)) ? Tag::Array : builtin_tag(object);
  const Value tag = TRY(get(rt, object, rt.symbols.to_string_tag));
  if (!tag.is_string()) return text_of(rt, builtin);
  return join_strings(rt, {"[object ", tag.as<String>()->view(rt), "]"});
}

// 20.1.3.7
Result<Value> prototype_value_of(Runtime& rt, const CallInfo& info) { return to_object(rt, info.receiver); }

// 20.1.3.8.1
Result<Value> prototype_get_proto(Runtime& rt, const CallInfo& info) {
  return object_or_null(TRY(get_prototype(rt, TRY(to_object(rt, info.receiver)))));
}

// 20.1.3.8.2
Result<Value> prototype_set_proto(Runtime& rt, const CallInfo& info) {
  if (info.receiver.is_nullish()) return throw_incompatible_receiver(rt, info);
  if (info.receiver.is_object() && (info[0].is_object() || info[0].is_null()))
    TRY(set_prototype(rt, info.receiver.as<Object>(), info[0].try_as<Object>()));
  return kUndefined;
}

// 20.1.3.9.1 __defineGetter__, 20.1.3.9.2 __defineSetter__
template <Value PropertyDescriptor::* kHalf>
Result<Value> prototype_define_accessor(Runtime& rt, const CallInfo& info) {
  Object* object = TRY(to_object(rt, info.receiver));
  PropertyDescriptor descriptor{.enumerable = true, .configurable = true};
  descriptor.*kHalf = TRY(require_callable(rt, info[1]));
  TRY(define_own_property(rt, object, TRY(to_property_key(rt, info[0])), descriptor));
  return kUndefined;
}

// 20.1.3.9.3 __lookupGetter__, 20.1.3.9.4 __lookupSetter__
template <Value PropertyDescriptor::* kHalf>
Result<Value> prototype_lookup_accessor(Runtime& rt, const CallInfo& info) {
  Object* object = TRY(to_object(rt, info.receiver));
  const PropertyKey key = TRY(to_property_key(rt, info[0]));
  for (; object; object = TRY(get_prototype(rt, object)))
    if (const auto descriptor = TRY(get_own_property(rt, object, key)))
      return descriptor->is_accessor() ? (*descriptor).*kHalf : kUndefined;
  return kUndefined;
}

constexpr Row kConstructorRows[] = {
    prototype_row(Intrinsic::ObjectPrototype),
    Row::method("assign", object_assign, 2),
    Row::method("create", object_create, 2),
    Row::method("defineProperties", object_define_properties, 2),
    Row::method("defineProperty", object_define_property, 3),
    Row::method("entries", object_values<true>, 1),
    Row::method("freeze", object_restrict<IntegrityLevel::Frozen>, 1),
    Row::method("fromEntries", object_from_entries, 1),
    Row::method("getOwnPropertyDescriptor", object_get_own_property_descriptor, 2),
    Row::method("getOwnPropertyDescriptors", object_get_own_property_descriptors, 1),
    Row::method("getOwnPropertyNames", object_get_own_keys<false>, 1),
    Row::method("getOwnPropertySymbols", object_get_own_keys<true>, 1),
    Row::method("getPrototypeOf", object_get_prototype_of, 1),
    Row::method("groupBy", object_group_by, 2),
    Row::method("hasOwn", object_has_own, 2, Known::ObjectHasOwn),
    Row::method("is", object_is, 2),
    Row::method("isExtensible", object_is_extensible, 1),
    Row::method("isFrozen", object_is_restricted<IntegrityLevel::Frozen>, 1),
    Row::method("isSealed", object_is_restricted<IntegrityLevel::Sealed>, 1),
    Row::method("keys", object_keys, 1),
    Row::method("preventExtensions", object_prevent_extensions, 1),
    Row::method("seal", object_restrict<IntegrityLevel::Sealed>, 1),
    Row::method("setPrototypeOf", object_set_prototype_of, 2),
    Row::method("values", object_values<false>, 1),
};

constexpr Row kPrototypeRows[] = {
    constructor_row(Intrinsic::Object),
    Row::method("hasOwnProperty", prototype_has_own_property, 1, Known::ObjectHasOwnProperty),
    Row::method("isPrototypeOf", prototype_is_prototype_of, 1),
    Row::method("propertyIsEnumerable", prototype_property_is_enumerable, 1),
    Row::method("toLocaleString", prototype_to_locale_string, 0),
    Row::link("toString", Intrinsic::ObjectToString),
    Row::method("valueOf", prototype_value_of, 0),
    Row::accessor("__proto__", prototype_get_proto, prototype_set_proto),
    Row::method("__defineGetter__", prototype_define_accessor<&PropertyDescriptor::getter>, 2),
    Row::method("__defineSetter__", prototype_define_accessor<&PropertyDescriptor::setter>, 2),
    Row::method("__lookupGetter__", prototype_lookup_accessor<&PropertyDescriptor::getter>, 1),
    Row::method("__lookupSetter__", prototype_lookup_accessor<&PropertyDescriptor::setter>, 1),
};

bool has_plain_key(Runtime& rt, Value object, Value key, Value = {}) {
  return object.is_object() && rt.shape_of(object.cell())->elements_kind < ElementsKind::Exotic &&
         (key.is_string() || key.is_int32() || key.is_symbol());
}

bool takes_plain_key(Runtime& rt, Value, Value object, Value key) { return has_plain_key(rt, object, key); }

bool takes_anything(Runtime&, Value, Value, Value) { return true; }

constexpr LeafMethod kLeaves[] = {
    leaf_method<prototype_has_own_property, has_plain_key>("Object.hasOwnProperty", types::kBoolean),
    leaf_method<object_has_own, takes_plain_key>("Object.hasOwn", types::kBoolean),
    leaf_method<object_is, takes_anything>("Object.is", types::kBoolean),
};

constexpr BuiltinObject kTables[] = {
    constructor_table(Intrinsic::Object, "Object", object_constructor, 1, kConstructorRows),
    object_table(Intrinsic::ObjectPrototype, kPrototypeRows, Intrinsic::None),
    function_table(Intrinsic::ObjectToString, "toString", prototype_to_string, 0),
};

}  // namespace

void install_object(Runtime& rt) {
  rt.add_builtins(kTables);
  add_leaves(rt, kLeaves);
}

}  // namespace shoal
