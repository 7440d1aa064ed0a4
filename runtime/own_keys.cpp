// Listing an object's keys: indices in ascending order, then strings, then symbols, each in order of creation.
#include <algorithm>
#include <unordered_set>

#include "runtime/allocation.h"
#include "runtime/inline_cache.h"
#include "runtime/module_namespace.h"
#include "runtime/own_properties.h"
#include "runtime/prototypes.h"
#include "runtime/proxy.h"
#include "runtime/typed_array.h"

namespace shoal {
namespace {

// More keys than this would not fit in the array that they are listed for.
constexpr size_t kMaxListedIndices = size_t{1} << 27;

Result<void> append_indices(Runtime& rt, Object* object, bool only_enumerable, KeyList& keys) {
  size_t implied = 0;
  if (auto* array = object->try_as<TypedArray>()) implied = array->current_length().value_or(0);
  if (object->kind() == CellKind::StringObject)
    implied = object->as<PrimitiveWrapper>()->primitive.as<String>()->length;
  if (implied > kMaxListedIndices) return throw_range_error(rt, "Too many properties to enumerate");
  for (uint32_t index = 0; index < implied; ++index) keys.push_back(PropertyKey::from_index(index));
  for (const uint32_t index : element_indices(object, only_enumerable)) keys.push_back(PropertyKey::from_index(index));
  return {};
}

template <typename Filter>
void append_names(Shape* shape, KeyList& keys, Filter filter) {
  for (uint32_t index = 0; index < shape->property_count; ++index) {
    const Property& property = *shape->at(index);
    if (!property.key.is_empty() && filter(property)) keys.push_back(property.key);
  }
}

bool is_enumerable_string(const Property& property) {
  return property.attributes.is_enumerable() && property.key.is_string();
}

Result<void> append_exports(Runtime& rt, ModuleNamespace* object, KeyList& keys) {
  KeyList names(rt.heap);
  TRY(own_keys(rt, object->exports, names));
  std::vector<std::pair<std::u16string, size_t>> order;
  for (size_t index = 0; index < names.size(); ++index)
    order.emplace_back(names[index].to_value(rt).as<String>()->view(rt).to_utf16(), index);
  std::ranges::sort(order);
  for (const auto& [text, index] : order) keys.push_back(names[index]);
  return {};
}

bool makes_up_its_keys(Object* object) { return object->is<Proxy>() || object->is<ModuleNamespace>(); }

bool has_enumerable_keys(Runtime& rt, Object* object) {
  if (may_have_elements(rt, object)) return true;
  Shape* shape = rt.shape_of(object);
  for (uint32_t index = 0; index < shape->property_count; ++index) {
    if (!shape->at(index)->key.is_empty() && is_enumerable_string(*shape->at(index))) return true;
  }
  return false;
}

bool inherits_no_keys(Runtime& rt, Shape* shape) {
  if (!shape->is_dictionary && tree_shape(shape)->no_inherited_keys && tree_shape(shape)->no_inherited_keys->holds())
    return true;
  for (Object* object = shape->prototype; object; object = rt.shape_of(object)->prototype) {
    if (has_enumerable_keys(rt, object)) return false;
  }
  if (!shape->is_dictionary)
    rt.store(shape, tree_shape(shape)->no_inherited_keys, cached::prototype_chain_unchanged(rt, shape));
  return true;
}

// A key counts once, at the first object that has it, even where it is not enumerable.
Result<void> append_keys_of_chain(Runtime& rt, Object* object, KeyList& keys) {
  // A proxy can make up a chain without end.
  constexpr uint32_t kMaxChainLength = 100'000;
  KeyList all(rt.heap);
  std::unordered_set<uint64_t> seen;
  for (uint32_t depth = 0; object; object = TRY(get_prototype(rt, object))) {
    if (++depth > kMaxChainLength) return throw_stack_overflow(rt);
    const size_t first = all.size();
    TRY(own_keys(rt, object, all));
    for (size_t index = first; index < all.size(); ++index) {
      const PropertyKey key = all[index];
      if (key.is_symbol() || seen.contains(key.bits())) continue;
      const std::optional<PropertyDescriptor> descriptor = TRY(get_own_property(rt, object, key));
      if (!descriptor) continue;
      seen.insert(key.bits());
      if (*descriptor->enumerable) keys.push_back(key);
    }
    if (!object->is<Proxy>() && inherits_no_keys(rt, rt.shape_of(object))) break;
  }
  return {};
}

}  // namespace

// Fixed, so that a shape has nothing young but its prototype.
ValueArray* enumerable_keys(Runtime& rt, TreeShape* shape) {
  if (shape->enumerable_keys) return shape->enumerable_keys;
  KeyList keys(rt.heap);
  append_names(shape, keys, is_enumerable_string);
  auto* array = allocate_fixed<ValueArray>(rt, 0, sizeof(ValueArray) + keys.size() * sizeof(Value));
  array->capacity = keys.size();
  std::ranges::transform(keys, array->data(), [](PropertyKey key) { return Value(key.cell()); });
  return shape->enumerable_keys = array;
}

Result<void> own_keys(Runtime& rt, Object* object, KeyList& keys) {
  if (auto* proxy = object->try_as<Proxy>()) return proxy::own_keys(rt, proxy, keys);
  if (auto* exports = object->try_as<ModuleNamespace>()) TRY(append_exports(rt, exports, keys));
  TRY(append_indices(rt, object, false, keys));
  Shape* shape = rt.shape_of(object);
  append_names(shape, keys, [](const Property& property) { return property.key.is_string(); });
  append_names(shape, keys,
               [](const Property& property) { return property.key.is_symbol() && !property.key.is_private(); });
  return {};
}

Result<void> own_enumerable_string_keys(Runtime& rt, Object* object, KeyList& keys) {
  if (makes_up_its_keys(object)) {
    KeyList all(rt.heap);
    TRY(own_keys(rt, object, all));
    for (const PropertyKey key : all) {
      if (key.is_symbol()) continue;
      const std::optional<PropertyDescriptor> descriptor = TRY(get_own_property(rt, object, key));
      if (descriptor && *descriptor->enumerable) keys.push_back(key);
    }
    return {};
  }
  Shape* shape = rt.shape_of(object);
  if (shape->elements_kind != ElementsKind::None) TRY(append_indices(rt, object, true, keys));
  keys.reserve(keys.size() + shape->property_count);
  append_names(shape, keys, is_enumerable_string);
  return {};
}

Result<ValueArray*> for_in_keys(Runtime& rt, Object* object) {
  Shape* shape = rt.shape_of(object);
  const bool has_only_own_keys = !object->is<Proxy>() && inherits_no_keys(rt, shape);
  if (has_only_own_keys && !shape->is_dictionary && shape->elements_kind == ElementsKind::None)
    return enumerable_keys(rt, tree_shape(shape));

  KeyList keys(rt.heap);
  TRY(has_only_own_keys ? own_enumerable_string_keys(rt, object, keys) : append_keys_of_chain(rt, object, keys));
  ValueArray* array = ValueArray::make(rt, keys.size());
  for (uint32_t index = 0; index < keys.size(); ++index) array->set(rt, index, keys[index].to_value(rt));
  return array;
}

}  // namespace shoal
