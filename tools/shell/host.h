// Shorthand for the shell's native functions.
#pragma once

#include <string>

#include "runtime/builtin_objects.h"
#include "runtime/conversions.h"
#include "runtime/properties.h"
#include "runtime/runtime.h"

namespace shoal::shell {

using Row = BuiltinProperty;
using Rows = std::span<const Row>;

// The functions of host objects are enumerable, as they are in Node.
constexpr Row function_row(std::string_view name, NativeCode code, uint8_t length = 1) {
  return Row::method(name, code, length).with(kDefaultAttributes);
}

inline PropertyKey key(Runtime& rt, std::string_view name) { return PropertyKey::from_text(rt, name); }
inline Value text_value(Runtime& rt, std::string_view utf8) { return make_string_from_utf8(rt, utf8); }

// ToString, as UTF-8.
inline Result<std::string> to_text(Runtime& rt, Value value) { return TRY(to_string(rt, value))->to_utf8(rt); }
// The same for an argument that must already be a string.
Result<std::string> text_argument(Runtime& rt, Value value, std::string_view name);
// Undefined unless `options` is an object.
Result<Value> option(Runtime& rt, Value options, std::string_view name);

// Adds or replaces a property of an ordinary object.
void put(Runtime& rt, Object* object, std::string_view name, Value value, Attributes attributes = kDefaultAttributes);
void put_global(Runtime& rt, std::string_view name, Value value);
// Each row must be a method.
void put_global_functions(Runtime& rt, Rows rows);

// Its properties are made when they are first read.
Object* make_host_object(Runtime& rt, Rows rows, Object* prototype = nullptr);
NativeFunction* make_function(Runtime& rt, std::string_view name, NativeCode code, uint32_t length,
                              std::initializer_list<Value> captured = {});
NativeFunction* make_class(Runtime& rt, std::string_view name, NativeCode code, Object* prototype);

// An Error with a `code`, as Node's are.
Failure throw_coded_error(Runtime& rt, ErrorType type, std::string_view code, std::string_view message);

// The bytes of a buffer, a typed array or a DataView. None for any other value.
std::optional<std::string_view> bytes_of(Value value);
// A Uint8Array. Null means that type's own prototype.
Result<Value> make_bytes(Runtime& rt, std::string_view bytes, Object* prototype = nullptr);

// Calls JSON.parse or JSON.stringify.
Result<Value> call_json(Runtime& rt, std::string_view method, Value argument);

}  // namespace shoal::shell
