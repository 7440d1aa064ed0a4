// The runtime functions for literals and classes.
#include "bytecode/runtime_functions.h"
#include "runtime/array.h"
#include "runtime/conversions.h"
#include "runtime/hash_table.h"
#include "runtime/iteration.h"
#include "runtime/library.h"
#include "runtime/properties.h"
#include "runtime/runtime.h"
#include "runtime/runtime_functions.h"
#include "runtime/shape_tree.h"

namespace shoal::runtime_functions {
namespace {

Result<void> append(Runtime& rt, Array* array, Value value) {
  if (array->length >= kMaxDenseLength) return throw_range_error(rt, "Invalid array length");
  push_dense_element(rt, array, value);
  return {};
}

uint32_t likely_item_count(Value iterable) {
  if (const auto* string = iterable.try_as<String>()) return string->length;
  return iterable.is<Collection>() ? iterable.as<Collection>()->table->size : 0;
}

// Whether copying an object of this shape into `{}` would give it just the properties that the shape has.
bool is_like_a_literal(Runtime& rt, Shape* shape) {
  return shape->object_kind == CellKind::Ordinary && !shape->is_dictionary && !shape->is_deprecated &&
         shape->is_extensible && shape->object_words != 0 && shape->elements_kind == ElementsKind::None &&
         !tree_shape(shape)->has_unusual_property && shape->prototype == rt.intrinsic(Intrinsic::ObjectPrototype);
}

}  // namespace

Result<Value> create_regexp(Runtime& rt, Arguments arguments) {
  return TRY(rt.library->make_regexp(arguments[0].as<String>(), arguments[1].as<String>()));
}

Result<Value> append_elements(Runtime& rt, Arguments arguments) {
  for (const Value value : arguments.subspan(1)) TRY(append(rt, arguments[0].as<Array>(), value));
  return Value::undefined();
}

Result<Value> append_hole(Runtime& rt, Arguments arguments) {
  auto* array = arguments[0].as<Array>();
  set_dense_length(rt, array, array->length + 1);
  return Value::undefined();
}

Result<Value> append_spread(Runtime& rt, Arguments arguments) {
  auto* array = arguments[0].as<Array>();
  Array* source = as_fast_array(rt, arguments[1]);
  if (source == nullptr || !iterates_by_index(rt, source) || source->length > kMaxDenseLength - array->length) {
    reserve_elements(rt, array, std::min(array->length + likely_item_count(arguments[1]), kMaxDenseLength));
    TRY(iterate(rt, arguments[1], [&](Value value) { return append(rt, array, value); }));
    return Value::undefined();
  }
  // A few more elements often follow.
  constexpr uint32_t kSpare = 2;
  const ElementsKind kind = elements_kind(rt, source);
  if (!is_holey(kind)) widen_elements(rt, array, kind);
  reserve_elements(rt, array, array->length + source->length + kSpare);
  if (!is_holey(kind) && is_double(kind) == is_double(elements_kind(rt, array))) {
    // Doubles and values are the same size, and start at the same offset.
    Value* target = static_cast<ValueArray*>(array->elements)->data() + array->length;
    std::copy_n(static_cast<ValueArray*>(source->elements)->data(), source->length, target);
    if (!is_double(kind)) rt.heap.write_barrier_range(array->elements, target, target + source->length);
    array->length += source->length;
    return Value::undefined();
  }
  for (uint32_t i = 0; i < source->length; ++i) {
    const Value element = dense_element(rt, source, i);
    push_dense_element(rt, array, element.is_hole() ? Value::undefined() : element);
  }
  return Value::undefined();
}

Result<Value> clone_object(Runtime& rt, Arguments arguments) {
  auto* source = arguments[0].try_as<Object>();
  Shape* shape = source != nullptr ? rt.shape_of(source) : nullptr;
  if (shape == nullptr || !is_like_a_literal(rt, shape)) {
    Object* object = make_object(rt);
    TRY(copy_data_properties(rt, object, arguments[0]));
    return object;
  }
  ValueArray* overflow = source->overflow != nullptr ? ValueArray::make(rt, source->overflow->items()) : nullptr;
  Object* clone = make_object(rt, shape);
  clone->overflow = overflow;
  std::copy_n(&source->word(Object::kFirstInlineSlot), tree_shape(shape)->inline_count,
              &clone->word(Object::kFirstInlineSlot));
  return clone;
}

Result<Value> copy_properties(Runtime& rt, Arguments arguments) {
  KeyList excluded(rt.heap);
  for (const Value key : arguments.subspan(2)) excluded.push_back(TRY(to_property_key(rt, key)));
  TRY(copy_data_properties(rt, arguments[0].as<Object>(), arguments[1], excluded));
  return Value::undefined();
}

Result<Value> set_literal_prototype(Runtime& rt, Arguments arguments) {
  const Value prototype = arguments[1];
  if (prototype.is_object() || prototype.is_null())
    TRY(set_prototype(rt, arguments[0].as<Object>(), prototype.try_as<Object>()));
  return Value::undefined();
}

// ECMA-262 10.2.9
Result<Value> set_function_name(Runtime& rt, Arguments arguments) {
  StringBuilder name(rt);
  name.append(arguments[2].as<String>());
  if (!arguments[1].is_symbol()) {
    name.append(TRY(to_string(rt, arguments[1])));
  } else if (const Value description = arguments[1].as<Symbol>()->description; description.is_string()) {
    name.append(u'[');
    name.append(description.as<String>());
    name.append(u']');
  }
  TRY(define_own_property(rt, arguments[0].as<Object>(), rt.names.name,
                          PropertyDescriptor::data(TRY(name.finish()), kOnlyConfigurable)));
  return arguments[0];
}

Result<Value> define_member(Runtime& rt, Arguments arguments) {
  using bytecode::MemberFlags;
  const int32_t flags = arguments[3].as_int32();
  PropertyDescriptor descriptor{.enumerable = (flags & MemberFlags::kEnumerable) != 0, .configurable = true};
  if ((flags & MemberFlags::kGetter) != 0) {
    descriptor.getter = arguments[2];
  } else if ((flags & MemberFlags::kSetter) != 0) {
    descriptor.setter = arguments[2];
  } else {
    descriptor.value = arguments[2];
    descriptor.writable = true;
  }
  TRY(define_own_property(rt, arguments[0].as<Object>(), TRY(to_property_key(rt, arguments[1])), descriptor));
  return Value::undefined();
}

// ECMA-262 15.7.14, steps 7 to 9
Result<Value> create_class_prototype(Runtime& rt, Arguments arguments) {
  if (arguments.empty()) return make_object(rt);
  const Value superclass = arguments[0];
  if (!superclass.is_null() && !is_constructor(superclass)) {
    return throw_type_error(rt, "Class extends value {} is not a constructor or null", {describe(rt, superclass)});
  }
  const Value parent = superclass.is_null() ? superclass : TRY(get(rt, superclass, rt.names.prototype));
  if (!parent.is_object() && !parent.is_null()) {
    return throw_type_error(rt, "Class extends value does not have valid prototype property {}",
                            {describe(rt, parent)});
  }
  return make_object(rt, parent.try_as<Object>());
}

Result<Value> link_class(Runtime& rt, Arguments arguments) {
  auto* constructor = arguments[0].as<Function>();
  if (arguments.size() > 2 && !arguments[2].is_null()) TRY(set_prototype(rt, constructor, arguments[2].as<Object>()));
  add_property(rt, arguments[1].as<Object>(), rt.names.constructor, constructor, kNotEnumerable);
  set_function_prototype(rt, constructor, arguments[1]);
  return Value::undefined();
}

Result<Value> create_private_name(Runtime& rt, Arguments arguments) {
  return make_symbol(rt, arguments[0], Symbol::Role::PrivateName);
}

}  // namespace shoal::runtime_functions
