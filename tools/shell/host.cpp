#include "tools/shell/host.h"

#include <algorithm>

#include "runtime/typed_array.h"

namespace shoal::shell {

Result<std::string> text_argument(Runtime& rt, Value value, std::string_view name) {
  if (value.is_string()) return value.as<String>()->to_utf8(rt);
  return throw_coded_error(rt, ErrorType::TypeError, "ERR_INVALID_ARG_TYPE",
                           "The \"" + std::string(name) + "\" argument must be a string, not " + describe(rt, value));
}

Result<Value> option(Runtime& rt, Value options, std::string_view name) {
  return options.is_object() ? get(rt, options, key(rt, name)) : Value::undefined();
}

void put(Runtime& rt, Object* object, std::string_view name, Value value, Attributes attributes) {
  static_cast<void>(define_own_property(rt, object, PropertyKey::from_string(rt, make_string_from_utf8(rt, name)),
                                        PropertyDescriptor::data(value, attributes), OnRefusal::ReturnFalse));
}

void put_global(Runtime& rt, std::string_view name, Value value) {
  put(rt, rt.realm().global_object(), name, value, kNotEnumerable);
}

void put_global_functions(Runtime& rt, Rows rows) {
  for (const Row& row : rows) put_global(rt, row.name, make_function(rt, row.name, row.code, row.length));
}

Object* make_host_object(Runtime& rt, Rows rows, Object* prototype) {
  Object* object = prototype ? make_object(rt, prototype) : make_object(rt);
  add_lazy_properties(rt, rt.realm(), object, rows);
  return object;
}

NativeFunction* make_function(Runtime& rt, std::string_view name, NativeCode code, uint32_t length,
                              std::initializer_list<Value> captured) {
  return NativeFunction::make(rt, code, intern(rt, name), length, {captured.begin(), captured.size()});
}

NativeFunction* make_class(Runtime& rt, std::string_view name, NativeCode code, Object* prototype) {
  NativeFunction* constructor = make_function(rt, name, code, 0);
  constructor->is_constructor = true;
  put(rt, constructor, "prototype", prototype, kFrozen);
  put(rt, prototype, "constructor", constructor, kNotEnumerable);
  return constructor;
}

Failure throw_coded_error(Runtime& rt, ErrorType type, std::string_view code, std::string_view message) {
  Object* error = make_error(rt, type, text_value(rt, message));
  put(rt, error, "code", text_value(rt, code));
  return throw_value(rt, error);
}

std::optional<std::string_view> bytes_of(Value value) {
  if (auto* buffer = value.try_as<ArrayBuffer>())
    return std::string_view(reinterpret_cast<const char*>(buffer->data), buffer->byte_length());
  auto* view = value.try_as<BufferView>();
  if (!view) return std::nullopt;
  return std::string_view(reinterpret_cast<const char*>(view->data),
                          view->current_length().value_or(0) * size_of(view->type));
}

Result<Value> make_bytes(Runtime& rt, std::string_view bytes, Object* prototype) {
  ArrayBuffer* buffer =
      TRY(ArrayBuffer::make(rt, rt.intrinsic(Intrinsic::ArrayBufferPrototype), bytes.size(), std::nullopt, false));
  std::ranges::copy(bytes, buffer->data);
  return TypedArray::make(rt, prototype ? prototype : rt.intrinsic(Intrinsic::Uint8ArrayPrototype), ElementType::Uint8,
                          buffer, 0, bytes.size());
}

Result<Value> call_json(Runtime& rt, std::string_view method, Value argument) {
  return invoke(rt, rt.intrinsic(Intrinsic::Json), key(rt, method), {argument});
}

}  // namespace shoal::shell
