#include "runtime/arguments.h"

#include <algorithm>

#include "runtime/allocation.h"
#include "runtime/function_info.h"
#include "runtime/shape_tree.h"

namespace shoal {
namespace {

// The items of the overflow store, after the elements.
enum Item : uint8_t { kLength = Object::kFirstOverflowSlot, kCallee, kIterator, kItemCount };

// The fields admit any value from the start, so that objects are filled with no checks.
Shape* make_shape(Runtime& rt, Realm& realm, CellKind kind, Attributes callee_attributes) {
  const ElementsKind elements = kind == CellKind::Arguments ? ElementsKind::HoleyValues : ElementsKind::Exotic;
  TreeShape* shape = TreeShape::root_for(rt, kind, realm.intrinsic(Intrinsic::ObjectPrototype), elements, 0);
  const auto add = [&](PropertyKey key, Attributes attributes, TypeSet types) {
    Value sample = Value::int32(0);
    shape = shape->with_property(rt, key, attributes, sample);
    shape->added.field.type.types |= types;
  };
  add(rt.names.length, kNotEnumerable, types::kNumber);
  add(rt.names.callee, callee_attributes, types::kCallable | types::kInternal);
  add(rt.symbols.iterator, kNotEnumerable, types::kCallable);
  return shape;
}

Shape* cached_shape(Runtime& rt, Realm& realm, Shape*& field, CellKind kind, Attributes callee_attributes) {
  if (!field) [[unlikely]]
    rt.store(&realm, field, make_shape(rt, realm, kind, callee_attributes));
  return field;
}

AccessorPair* restricted_accessor(Runtime& rt, Realm& realm) {
  if (!realm.restricted_accessor) [[unlikely]] {
    const Value thrower = realm.intrinsic(Intrinsic::ThrowTypeError);
    auto* pair = allocate_fixed<AccessorPair>(rt);
    pair->getter = pair->setter = thrower;
    rt.store(&realm, realm.restricted_accessor, pair);
  }
  return realm.restricted_accessor;
}

}  // namespace

Object* make_arguments(Runtime& rt, Function* callee, std::span<const Value> arguments) {
  Realm& realm = *callee->executable->realm;
  const bool has_callee = callee->info()->code->arguments_have_callee;
  const Shape* shape =
      has_callee ? cached_shape(rt, realm, realm.sloppy_arguments_shape, CellKind::Arguments, kNotEnumerable)
                 : cached_shape(rt, realm, realm.arguments_shape, CellKind::Arguments, {Attributes::kAccessor});
  const Value items[kItemCount] = {ValueArray::make(rt, arguments), Value::number(arguments.size()),
                                   has_callee ? Value(callee) : restricted_accessor(rt, realm),
                                   realm.intrinsic(Intrinsic::ArrayValues)};
  ValueArray* overflow = ValueArray::make(rt, items);
  auto* object =
      static_cast<Object*>(rt.heap.allocate(static_cast<uint8_t>(CellKind::Arguments), shape->id, sizeof(Object)));
  object->overflow = overflow;
  return object;
}

std::span<const Value> plain_arguments(Runtime& rt, Value value) {
  if (!value.is_object() || value.cell()->kind() != CellKind::Arguments) return {};
  const Shape* shape = rt.shape_of(value.cell());
  if (shape != rt.realm().sloppy_arguments_shape && shape != rt.realm().arguments_shape) return {};
  const Value* items = value.as<Object>()->overflow->data();
  const std::span<const Value> elements = items[Object::kElementsItem].as<ValueArray>()->items();
  if (items[kLength] != Value::number(elements.size())) return {};
  for (const Value element : elements) {
    if (element.is_hole()) return {};
  }
  return elements;
}

Object* make_mapped_arguments(Runtime& rt, Function* callee, Object* unmapped, Context* context,
                              std::span<const int32_t> slots) {
  Realm& realm = *callee->executable->realm;
  slots = slots.first(std::min<size_t>(slots.size(), unmapped->overflow->data()[kLength].as_int32()));
  if (std::ranges::all_of(slots, [](int32_t slot) { return slot < 0; })) return unmapped;
  const Shape* shape = cached_shape(rt, realm, realm.mapped_arguments_shape, CellKind::MappedArguments, kNotEnumerable);
  ValueArray* aliases = ValueArray::make(rt, slots.size());
  std::ranges::transform(slots, aliases->data(),
                         [](int32_t slot) { return slot < 0 ? Value::hole() : Value::int32(slot); });
  auto* object = allocate_cell<MappedArguments>(rt, shape->id);
  object->overflow = unmapped->overflow;
  object->context = context;
  object->slots = aliases;
  return object;
}

}  // namespace shoal
