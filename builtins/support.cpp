#include "builtins/support.h"

#include "runtime/array.h"

namespace shoal {

Result<Value> return_this(Runtime&, const CallInfo& info) { return info.receiver; }

Failure throw_incompatible_receiver(Runtime& rt, const CallInfo& info) {
  return throw_type_error(rt, "Method {} called on incompatible receiver {}",
                          {info.callee->name->to_utf8(rt), describe(rt, info.receiver)});
}

Failure throw_requires_new(Runtime& rt, const CallInfo& info) {
  return throw_type_error(rt, "Constructor {} requires 'new'", {info.callee->name->to_utf8(rt)});
}

Failure throw_is_not(Runtime& rt, Value value, std::string_view what) {
  return throw_type_error(rt, "{} is not {}", {describe(rt, value), what});
}

Result<Value> this_primitive(Runtime& rt, const CallInfo& info, bool (Value::*is_of_type)() const) {
  const auto* wrapper = info.receiver.try_as<PrimitiveWrapper>();
  const Value primitive = wrapper ? wrapper->primitive : info.receiver;
  if (!(primitive.*is_of_type)()) return throw_incompatible_receiver(rt, info);
  return primitive;
}

Result<int64_t> to_saturated_integer_slow(Runtime& rt, Value value) {
  return static_cast<int64_t>(std::clamp(TRY(to_integer_or_infinity(rt, value)), -0x1p60, 0x1p60));
}

Result<Value> get_option(Runtime& rt, Value options, std::string_view name) {
  if (options.is_undefined()) return kUndefined;
  return get(rt, TRY(require_object(rt, options)), key_named(rt, name));
}

Result<size_t> to_choice(Runtime& rt, Value value, std::initializer_list<std::string_view> choices) {
  if (value.is_undefined()) return 0;
  std::string listed;
  for (const std::string_view& choice : choices) {
    if (value.is_string() && value.as<String>()->view(rt) == choice) return &choice - choices.begin();
    listed.append(listed.empty() ? "one of \"" : ", \"").append(choice).append("\"");
  }
  return throw_is_not(rt, value, listed);
}

Result<FlatString*> try_allocate_string(Runtime& rt, uint64_t length, bool is_two_byte) {
  if (length > String::kMaxLength) return throw_range_error(rt, "Invalid string length");
  return allocate_string(rt, length, is_two_byte);
}

Result<String*> join_strings(Runtime& rt, std::initializer_list<StringView> parts) {
  StringBuilder builder(rt);
  for (const StringView part : parts) builder.append(part);
  return builder.finish();
}

Array* make_pair(Runtime& rt, Value first, Value second) {
  const ShapeId shape = rt.realm().array_shape(ElementsKind::PackedValues)->id;
  ValueArray* store = allocate_values(rt, 2);
  store->data()[0] = first;
  store->data()[1] = second;
  auto* pair = allocate_cell<Array>(rt, shape);
  pair->elements = store;
  pair->length = 2;
  return pair;
}

Array* make_array_of_keys(Runtime& rt, const KeyList& keys) {
  Array* array = make_array(rt, ElementsKind::PackedValues, keys.size());
  for (const PropertyKey key : keys) push_dense_element(rt, array, key.to_value(rt));
  return array;
}

Object* make_wrapper(Runtime& rt, CellKind kind, Object* prototype, Value primitive) {
  auto* wrapper = allocate_object(rt, kind, prototype, sizeof(PrimitiveWrapper))->as<PrimitiveWrapper>();
  rt.store(wrapper, wrapper->primitive, primitive);
  return wrapper;
}

NativeFunction* make_closure(Runtime& rt, NativeCode code, uint32_t length, std::initializer_list<Value> captured) {
  return NativeFunction::make(rt, code, empty_string(rt), length, {captured.begin(), captured.size()});
}

}  // namespace shoal
