// Property and element accesses. The fast paths execute the plainest kinds of cache entry; runtime/ does the others.
#include "base/arithmetic.h"
#include "interpreter/handlers.h"
#include "runtime/inline_cache.h"
#include "runtime/typed_array.h"

namespace shoal::interpreter {
namespace {

using Action = CacheEntry::Action;

// The site's entry for the shape. An entry that is not in use has shape 0, which no value has.
SHOAL_INLINE CacheEntry* entry_for(PropertySite& site, ShapeId shape) {
  if (site.first.shape == shape) [[likely]]
    return &site.first;
#pragma GCC unroll 1
  for (uint32_t index = 1; index < site.entry_count; ++index) {
    if (site.rest[index - 1].shape == shape) return &site.rest[index - 1];
  }
  return nullptr;
}

// The hole if this is no fast load.
SHOAL_INLINE Value try_load(PropertySite& site, Value base) {
  CacheEntry* entry = entry_for(site, base.shape_id());
  if (entry == nullptr) [[unlikely]]
    return {};
  Value result;
  if (entry->action == Action::LoadInline) [[likely]] {
    result = base.as<Object>()->word(entry->slot);
  } else if (!entry->applies()) [[unlikely]] {
    return {};
  } else if (entry->action == Action::Constant) {
    result = entry->operand;
  } else if (entry->action == Action::ArrayLength) {
    result = Value::number(base.as<Array>()->length);
  } else if (entry->action <= Action::LoadFromHolder) {
    result =
        (entry->action == Action::LoadOverflow ? base : entry->operand).as<Object>()->overflow->data()[entry->slot];
  } else if (entry->action == Action::StringLength) {
    result = Value::number(base.as<String>()->length);
  } else if (entry->action == Action::TypedArrayLength) {
    result = Value::number(base.as<TypedArray>()->fixed_length);
  } else {
    return {};
  }
  if (result.is_hole()) __builtin_unreachable();
  ++entry->count;
  return result;
}

SHOAL_INLINE bool try_store(Runtime& rt, PropertySite& site, Value base, Value value) {
  CacheEntry* entry = base.is_cell() ? entry_for(site, base.cell()->shape_id) : nullptr;
  if (entry == nullptr || entry->action > Action::AddInline || !entry->applies() || !entry->type.admit(value))
      [[unlikely]]
    return false;
  ++entry->count;
  Cell* owner = base.cell();
  Value* slot = &base.as<Object>()->word(entry->slot);
  if (entry->action == Action::AddInline) {
    // An old object takes the slow path, which has the barrier for its shape.
    if (owner->needs_barrier()) [[unlikely]]
      return false;
    owner->shape_id = entry->operand.as<Shape>()->id;
  } else if (entry->action == Action::StoreOverflow) [[unlikely]] {
    owner = base.as<Object>()->overflow;
    slot = owner->as<ValueArray>()->data() + entry->slot;
  }
  *slot = value;
  if (value.is_cell()) rt.heap.write_barrier(owner, slot);
  return true;
}

template <typename T>
SHOAL_INLINE T& element_of(const TypedArray* array, uint32_t index) {
  return reinterpret_cast<T*>(array->data)[index];
}

SHOAL_INLINE Value try_load_typed(const PropertySite& site, const TypedArray* array, uint32_t index) {
  switch (array->type) {
    case ElementType::Int8:
      return Value::int32(element_of<int8_t>(array, index));
    case ElementType::Uint8:
    case ElementType::Uint8Clamped:
      return Value::int32(element_of<uint8_t>(array, index));
    case ElementType::Int16:
      return Value::int32(element_of<int16_t>(array, index));
    case ElementType::Uint16:
      return Value::int32(element_of<uint16_t>(array, index));
    case ElementType::Int32:
      return Value::int32(element_of<int32_t>(array, index));
    case ElementType::Uint32: {
      const Value value = Value::number(element_of<uint32_t>(array, index));
      return value.is_int32() || site.saw_large_uint32 ? value : Value::hole();
    }
    case ElementType::Float32:
      return Value::from_untrusted_double(element_of<float>(array, index));
    case ElementType::Float64:
      return Value::from_untrusted_double(element_of<double>(array, index));
    default:
      return {};
  }
}

SHOAL_INLINE bool try_store_typed(const TypedArray* array, uint32_t index, Value value) {
  if (array->type == ElementType::Float64 && value.is_number()) {
    element_of<double>(array, index) = value.as_number();
  } else if (array->type == ElementType::Float32 && value.is_number()) {
    element_of<float>(array, index) = static_cast<float>(value.as_number());
  } else if (!value.is_int32() || array->type > ElementType::Uint32 || array->type == ElementType::Uint8Clamped) {
    return false;
  } else if (array->type >= ElementType::Int32) {
    element_of<int32_t>(array, index) = value.as_int32();
  } else if (array->type >= ElementType::Int16) {
    element_of<int16_t>(array, index) = static_cast<int16_t>(value.as_int32());
  } else {
    element_of<int8_t>(array, index) = static_cast<int8_t>(value.as_int32());
  }
  return true;
}

// For an index within bounds of an array or a typed array. Otherwise the hole.
SHOAL_INLINE Value try_load_element(PropertySite& site, Cell* base, int32_t signed_index) {
  const auto index = static_cast<uint32_t>(signed_index);
  CacheEntry* entry = entry_for(site, base->shape_id);
  if (entry == nullptr || entry->action != Action::LoadElement || signed_index < 0) [[unlikely]]
    return {};
  Value result;
  if (entry->is_array) [[likely]] {
    auto* array = base->as<Array>();
    if (index >= array->length) [[unlikely]]
      return {};
    if (!is_double(entry->elements_kind)) {
      result = array->values()[index];
    } else if (!array->elements->as<DoubleArray>()->is_hole(index)) {
      result = Value::from_double(array->doubles()[index]);
    }
  } else if (is_typed(entry->elements_kind) && entry->applies() && index < base->as<TypedArray>()->fixed_length) {
    result = try_load_typed(site, base->as<TypedArray>(), index);
  }
  if (!result.is_hole()) [[likely]]
    ++entry->count;
  return result;
}

// Also fills a hole or appends within the capacity, at a site that has done so before.
SHOAL_INLINE bool try_store_element(Runtime& rt, PropertySite& site, Cell* base, int32_t signed_index, Value value) {
  const auto index = static_cast<uint32_t>(signed_index);
  CacheEntry* entry = entry_for(site, base->shape_id);
  if (entry == nullptr || entry->action != Action::StoreElement || !entry->operand.is_hole() || !entry->applies() ||
      signed_index < 0) [[unlikely]]
    return false;
  const ElementsKind kind = entry->elements_kind;
  if (!entry->is_array) {
    if (!is_typed(kind) || index >= base->as<TypedArray>()->fixed_length ||
        !try_store_typed(base->as<TypedArray>(), index, value))
      return false;
    ++entry->count;
    return true;
  }

  auto* array = base->as<Array>();
  if (is_int32(kind) ? !value.is_int32() : is_double(kind) && !value.is_number()) [[unlikely]]
    return false;
  if (index >= array->length) {
    if (index != array->length || index >= array->capacity() || !site.saw_append) return false;
    array->length = index + 1;
  } else if (is_holey(kind) && !site.saw_hole) {
    if (is_double(kind) ? array->elements->as<DoubleArray>()->is_hole(index) : array->values()[index].is_hole())
      return false;
  }
  ++entry->count;
  if (is_double(kind)) {
    array->doubles()[index] = value.as_number();
  } else {
    Value& element = array->values()[index] = value;
    if (value.is_cell()) rt.heap.write_barrier(array->elements, &element);
  }
  return true;
}

SHOAL_INLINE bool is_site_key(const PropertySite& site, Value key) { return site.key.bits() == key.bits(); }

SLOW_PATH(load_named_slowly) {
  DECODE(op::LdaNamedProperty);
  FunctionInfo* info = save_position(registers, pc);
  PRODUCE(OR_UNWIND(
      cached::load_named(rt, info, SITE(PropertySite, site), REGISTER(object), info->name_at(instruction.name))));
}

SLOW_PATH(load_keyed_slowly) {
  DECODE(op::LdaKeyedProperty);
  PRODUCE(
      OR_UNWIND(cached::load_keyed(rt, save_position(registers, pc), SITE(PropertySite, site), REGISTER(object), acc)));
}

SLOW_PATH(load_by_name) {
  DECODE(op::LdaKeyedProperty);
  PropertySite& site = SITE(PropertySite, site);
  const Value result = is_site_key(site, acc) ? try_load(site, REGISTER(object)) : Value::hole();
  if (result.is_hole()) TAIL_CALL(load_keyed_slowly);
  PRODUCE(result);
}

template <auto kStore>
SLOW_PATH(store_named_slowly) {
  DECODE(op::StaNamedProperty);
  FunctionInfo* info = save_position(registers, pc);
  OR_UNWIND(kStore(rt, info, SITE(PropertySite, site), REGISTER(object), info->name_at(instruction.name), acc));
  NEXT();
}

template <auto kStore>
SLOW_PATH(store_keyed_slowly) {
  DECODE(op::StaKeyedProperty);
  PropertySite& site = SITE(PropertySite, site);
  if (!is_site_key(site, REGISTER(key)) || !try_store(rt, site, REGISTER(object), acc)) {
    OR_UNWIND(kStore(rt, save_position(registers, pc), site, REGISTER(object), REGISTER(key), acc));
  }
  NEXT();
}

SLOW_PATH(load_iteration_length_slowly) {
  DECODE(op::LdaIterationLength);
  PRODUCE(OR_UNWIND(
      cached::load_iteration_length(rt, save_position(registers, pc), SITE(PropertySite, site), REGISTER(array))));
}

}  // namespace

HANDLER(LdaNamedProperty) {
  DECODE(op::LdaNamedProperty);
  const Value result = try_load(SITE(PropertySite, site), REGISTER(object));
  if (result.is_hole()) [[unlikely]]
    TAIL_CALL(load_named_slowly);
  PRODUCE(result);
}

HANDLER(StaNamedProperty) {
  DECODE(op::StaNamedProperty);
  if (!try_store(rt, SITE(PropertySite, site), REGISTER(object), acc)) [[unlikely]]
    TAIL_CALL(store_named_slowly<cached::store_named>);
  NEXT();
}

HANDLER(DefineNamedProperty) {
  DECODE(op::DefineNamedProperty);
  if (!try_store(rt, SITE(PropertySite, site), REGISTER(object), acc)) [[unlikely]]
    TAIL_CALL(store_named_slowly<cached::define_named>);
  NEXT();
}

HANDLER(LdaKeyedProperty) {
  DECODE(op::LdaKeyedProperty);
  const Value base = REGISTER(object);
  if (!acc.is_int32() || !base.is_cell()) [[unlikely]]
    TAIL_CALL(load_by_name);
  const Value result = try_load_element(SITE(PropertySite, site), base.cell(), acc.as_int32());
  if (result.is_hole()) [[unlikely]]
    TAIL_CALL(load_keyed_slowly);
  PRODUCE(result);
}

HANDLER(StaKeyedProperty) {
  DECODE(op::StaKeyedProperty);
  const Value base = REGISTER(object);
  const Value key = REGISTER(key);
  if (!key.is_int32() || !base.is_cell() ||
      !try_store_element(rt, SITE(PropertySite, site), base.cell(), key.as_int32(), acc)) [[unlikely]] {
    TAIL_CALL(store_keyed_slowly<cached::store_keyed>);
  }
  NEXT();
}

HANDLER(DefineKeyedProperty) { TAIL_CALL(store_keyed_slowly<cached::define_keyed>); }

HANDLER(LdaNamedPropertyFromSuper) {
  DECODE(op::LdaNamedPropertyFromSuper);
  FunctionInfo* info = save_position(registers, pc);
  PRODUCE(OR_UNWIND(cached::load_super(rt, info, SITE(PropertySite, site), acc, info->name_at(instruction.name),
                                       REGISTER(receiver))));
}

HANDLER(LdaPrototype) {
  DECODE(op::LdaPrototype);
  PropertySite& site = SITE(PropertySite, site);
  const Value result = try_load(site, acc);
  PRODUCE(result.is_hole() ? cached::load_prototype(rt, save_position(registers, pc), site, acc) : result);
}

HANDLER(TestIn) {
  DECODE(op::TestIn);
  PRODUCE_TEST(
      OR_UNWIND(cached::has_keyed(rt, save_position(registers, pc), SITE(PropertySite, site), acc, REGISTER(key)))
          .is_true());
}

HANDLER(TestArrayIterable) {
  DECODE(op::TestArrayIterable);
  PRODUCE_TEST(
      cached::test_array_iterable(rt, save_position(registers, pc), SITE(PropertySite, site), REGISTER(iterable))
          .is_true());
}

HANDLER(LdaIterationLength) {
  DECODE(op::LdaIterationLength);
  acc = try_load(SITE(PropertySite, site), REGISTER(array));
  if (acc.is_hole()) [[unlikely]]
    TAIL_CALL(load_iteration_length_slowly);
  NEXT();
}

}  // namespace shoal::interpreter
