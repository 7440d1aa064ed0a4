// The runtime functions for for-in, for-of and `using`.
#include "runtime/allocation.h"
#include "runtime/conversions.h"
#include "runtime/for_in.h"
#include "runtime/generator.h"
#include "runtime/named_properties.h"
#include "runtime/promise.h"
#include "runtime/properties.h"
#include "runtime/runtime_functions.h"
#include "runtime/shape_tree.h"

namespace shoal {

ForInState* ForInState::make(Runtime& rt, Object* object, ValueArray* keys) {
  Shape* shape = rt.shape_of(object);
  const bool keys_are_properties =
      !shape->is_dictionary && tree_shape(shape)->enumerable_keys == keys && keys->capacity == shape->property_count;
  auto* state = allocate_cell<ForInState>(rt);
  state->object = object;
  state->keys = keys;
  state->next_index = Value::int32(0);
  state->shape = shape;
  if (keys_are_properties) state->shape_id = Value::number(shape->id);
  return state;
}

ForInState* ForInState::try_make(Runtime& rt, Value value) {
  Shape* shape = rt.shape(value.shape_id());
  if (shape->is_dictionary || shape->elements_kind != ElementsKind::None) return nullptr;
  const TreeShape* tree = tree_shape(shape);
  const bool is_listed = tree->enumerable_keys && tree->no_inherited_keys && tree->no_inherited_keys->holds();
  return is_listed ? make(rt, value.as<Object>(), tree->enumerable_keys) : nullptr;
}

const Property* ForInState::find_by_position(Runtime& rt, uint32_t index) const {
  Shape* current = rt.shape_of(object);
  const Property* property = index < current->property_count ? current->at(index) : nullptr;
  return property && property->key.bits() == keys->data()[index].bits() ? property : nullptr;
}

Value ForInState::current_value(Runtime& rt, Value base, Value key) const {
  const uint32_t index = next_index.as_int32() - 1;
  if (base != object || key != keys->data()[index]) return Value::hole();
  if (has_kept_its_shape() && !tree_shape(shape)->has_unusual_property && index < tree_shape(shape)->inline_count)
    return object->word(Object::kFirstInlineSlot + index);
  const Property* property = find_by_position(rt, index);
  const bool is_plain = property && property->storage <= Storage::Overflow && !property->attributes.is_accessor();
  return is_plain ? slot_of(object, *property) : Value::hole();
}

}  // namespace shoal

namespace shoal::runtime_functions {
namespace {

struct Resource : Cell {
  static constexpr CellKind kKind = CellKind::Record;

  Resource* below;
  Value value;
  Value method;  // Undefined for `await using` of null or undefined.
  Value is_async;
  Value is_fallback;  // An `await using` of something that only has Symbol.dispose.
};

struct Resources : Cell {
  static constexpr CellKind kKind = CellKind::Record;

  Resource* top;
  Value error;  // The hole if there is none.
  Value needs_await;
  Value has_awaited;
};

Result<void> keep_error(Runtime& rt, Resources* resources, Value error) {
  if (!resources->error.is_hole())
    error = TRY(construct(rt, rt.intrinsic(Intrinsic::SuppressedError), {error, resources->error}));
  rt.store(resources, resources->error, error);
  return {};
}

}  // namespace

Result<Value> start_for_in(Runtime& rt, Arguments arguments) {
  Object* object = TRY(to_object(rt, arguments[0]));
  return ForInState::make(rt, object, TRY(for_in_keys(rt, object)));
}

Result<Value> next_for_in(Runtime& rt, Arguments arguments) {
  auto* state = arguments[0].as<ForInState>();
  for (uint32_t index = state->next_index.as_int32(); index < state->keys->capacity; ++index) {
    const Value key = state->keys->data()[index];
    state->next_index = Value::number(index + 1);
    if (state->has_kept_its_shape() || state->find_by_position(rt, index) || state->object->is<Proxy>() ||
        TRY(has_property(rt, state->object, PropertyKey::from_string(rt, key.as<String>()))))
      return key;
  }
  return Value::undefined();
}

Result<Value> load_in_for_in(Runtime& rt, Arguments arguments) {
  if (const Value value = arguments[0].as<ForInState>()->current_value(rt, arguments[1], arguments[2]);
      !value.is_hole())
    return value;
  if (arguments[1].is_nullish() && arguments[2].is_object()) return to_key_of(rt, arguments.subspan(1));
  return get(rt, arguments[1], TRY(to_property_key(rt, arguments[2])));
}

// GetIterator, ECMA-262 7.4.4
Result<Value> get_async_iterator(Runtime& rt, Arguments arguments) {
  const Value iterable = arguments[0];
  if (iterable.is_nullish()) return throw_type_error(rt, "{} is not async iterable", {describe(rt, iterable)});
  const Value method = TRY(get_method(rt, iterable, rt.symbols.async_iterator));
  if (method.is_undefined()) return AsyncFromSyncIterator::make(rt, TRY(IteratorRecord::open(rt, iterable)));
  const Value iterator = TRY(call(rt, method, iterable));
  if (!iterator.is_object()) return throw_type_error(rt, "Result of the Symbol.asyncIterator method is not an object");
  return iterator;
}

Result<Value> close_iterator(Runtime& rt, Arguments arguments) {
  TRY(IteratorRecord{arguments[0].as<Object>(), {}}.close(rt));
  return Value::undefined();
}

Result<Value> close_iterator_after_throw(Runtime& rt, Arguments arguments) {
  rt.exception = arguments[1];
  return IteratorRecord{arguments[0].as<Object>(), {}}.close_after_throw(rt);
}

Result<Value> create_resources(Runtime& rt, Arguments) { return allocate_cell<Resources>(rt); }

// AddDisposableResource
Result<Value> add_resource(Runtime& rt, Arguments arguments) {
  const Value value = arguments[1];
  const bool is_async = arguments[2].is_true();
  Value method = Value::undefined();
  bool is_fallback = false;
  if (value.is_nullish()) {
    if (!is_async) return value;
  } else {
    if (!value.is_object())
      return throw_type_error(rt, "A 'using' declaration needs an object, not {}", {describe(rt, value)});
    if (is_async) method = TRY(get_method(rt, value, rt.symbols.async_dispose));
    is_fallback = is_async && method.is_undefined();
    if (method.is_undefined()) method = TRY(get_method(rt, value, rt.symbols.dispose));
    if (method.is_undefined()) return throw_type_error(rt, "{} is not disposable", {describe(rt, value)});
  }
  auto* resources = arguments[0].as<Resources>();
  auto* resource = allocate_cell<Resource>(rt);
  resource->below = resources->top;
  resource->value = value;
  resource->method = method;
  resource->is_async = arguments[2];
  resource->is_fallback = Value::boolean(is_fallback);
  rt.store(resources, resources->top, resource);
  return value;
}

Result<Value> note_disposal_error(Runtime& rt, Arguments arguments) {
  TRY(keep_error(rt, arguments[0].as<Resources>(), arguments[1]));
  return Value::undefined();
}

// DisposeResources, cut at each Await.
Result<Value> dispose_resources(Runtime& rt, Arguments arguments) {
  auto* resources = arguments[0].as<Resources>();
  while (true) {
    Resource* resource = resources->top;
    const bool is_async = resource != nullptr && resource->is_async.is_true();
    if (!is_async && resources->needs_await.is_true() && !resources->has_awaited.is_true()) {
      resources->needs_await = Value::boolean(false);
      return Value::undefined();
    }
    if (resource == nullptr) break;
    rt.store(resources, resources->top, resource->below);
    if (resource->method.is_undefined()) {
      resources->needs_await = Value::boolean(true);
      continue;
    }
    Result<Value> result = call(rt, resource->method, resource->value);
    if (resource->is_fallback.is_true()) {
      Promise* promise = Promise::make(rt);
      result ? promise->resolve(rt, Value::undefined()) : promise->reject(rt, rt.take_exception());
      result = promise;
    }
    if (!result) {
      TRY(keep_error(rt, resources, rt.take_exception()));
    } else if (is_async) {
      resources->has_awaited = Value::boolean(true);
      return result;
    }
  }
  if (resources->error.is_hole()) return resources;
  rt.exception = resources->error;
  return Failure(Thrown{});
}

}  // namespace shoal::runtime_functions
