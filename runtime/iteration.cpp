#include "runtime/iteration.h"

#include "runtime/array.h"
#include "runtime/conversions.h"
#include "runtime/library.h"
#include "runtime/properties.h"
#include "runtime/prototypes.h"
#include "runtime/runtime.h"

namespace shoal {
namespace {

// A root of its own, whose fields admit any value from the start, so that results are filled with no checks.
Shape* make_iterator_result_shape(Runtime& rt, Realm& realm) {
  Value sample = Value::boolean(false);
  TreeShape* shape = TreeShape::root_for_constructor(rt, nullptr, realm.intrinsic(Intrinsic::ObjectPrototype))
                         ->with_property(rt, rt.names.value, kDefaultAttributes, sample);
  shape->added.field.type = {types::kValue};
  shape = shape->with_property(rt, rt.names.done, kDefaultAttributes, sample);
  shape->settled_size_in_words();
  return shape;
}

Failure throw_bad_result(Runtime& rt, Value result) {
  return throw_type_error(rt, "Iterator result {} is not an object", {describe(rt, result)});
}

}  // namespace

Result<IteratorRecord> IteratorRecord::open(Runtime& rt, Value iterable) {
  const Value method = iterable.is_nullish() ? iterable : TRY(get(rt, iterable, rt.symbols.iterator));
  return open_with_method(rt, iterable, method);
}

Result<IteratorRecord> IteratorRecord::open_with_method(Runtime& rt, Value iterable, Value method) {
  if (!method.is_callable()) return throw_type_error(rt, "{} is not iterable", {describe(rt, iterable)});
  auto* iterator = TRY(call(rt, method, iterable)).try_as<Object>();
  if (!iterator) return throw_type_error(rt, "Result of the Symbol.iterator method is not an object");
  return adopt(rt, iterator);
}

Result<IteratorRecord> IteratorRecord::adopt(Runtime& rt, Object* iterator) {
  return IteratorRecord{iterator, TRY(get(rt, iterator, rt.names.next))};
}

Result<Value> IteratorRecord::step(Runtime& rt) const {
  const Value result = TRY(call(rt, next, iterator));
  auto* object = result.try_as<Object>();
  if (!object) return throw_bad_result(rt, result);
  if (rt.shape_of(object) == rt.realm().iterator_result_shape)
    return to_boolean(object->word(Object::kFirstInlineSlot + 1)) ? Value::hole()
                                                                  : object->word(Object::kFirstInlineSlot);
  if (to_boolean(TRY(get(rt, object, rt.names.done)))) return Value::hole();
  return get(rt, object, rt.names.value);
}

IteratorRecord::QuickStep IteratorRecord::find_quick_step(Runtime& rt) const {
  const LeafMethod* leaf = next.is<NativeFunction>() ? rt.library->find_leaf(next.as<NativeFunction>()->code) : nullptr;
  return leaf && leaf->is_iterator_step ? leaf->code : nullptr;
}

Result<void> IteratorRecord::close(Runtime& rt) const {
  const Value method = TRY(get_method(rt, iterator, rt.names.return_));
  if (method.is_undefined()) return {};
  const Value result = TRY(call(rt, method, iterator));
  if (!result.is_object()) return throw_bad_result(rt, result);
  return {};
}

Failure IteratorRecord::close_after_throw(Runtime& rt) const {
  const Value exception = rt.take_exception();
  static_cast<void>(close(rt));
  rt.exception = exception;
  return Failure(Thrown{});
}

Object* make_iterator_result(Runtime& rt, Value value, bool done) {
  Realm& realm = rt.realm();
  if (!realm.iterator_result_shape) [[unlikely]]
    rt.store(&realm, realm.iterator_result_shape, make_iterator_result_shape(rt, realm));
  Object* result = make_object(rt, realm.iterator_result_shape);
  result->word(Object::kFirstInlineSlot) = value;
  result->word(Object::kFirstInlineSlot + 1) = Value::boolean(done);
  return result;
}

bool has_builtin_array_iterator(Runtime& rt, Shape* shape) {
  if (!rt.is_intact(Protector::ArrayIteration)) return false;
  // An array whose only property is its length.
  if (shape->object_kind == CellKind::Array && shape->property_count == 1 &&
      shape->prototype == rt.intrinsic(Intrinsic::ArrayPrototype))
    return true;
  const Intrinsic home =
      shape->object_kind == CellKind::Array ? Intrinsic::ArrayPrototype : Intrinsic::TypedArrayPrototype;
  while (shape->prototype && !shape->find(rt.symbols.iterator)) {
    shape = rt.shape_of(shape->prototype);
    if (dictionary_shape(shape)->dictionary->intrinsic == home) return true;
  }
  return false;
}

bool iterates_by_index(Runtime& rt, Value value) {
  const Array* array = as_fast_array(rt, value);
  return array && has_builtin_array_iterator(rt, rt.shape_of(array));
}

}  // namespace shoal
