// Error, the native errors, AggregateError and SuppressedError (20.5).
#include "builtins/array_like.h"

namespace shoal {
namespace {

Result<Object*> create_error(Runtime& rt, const CallInfo& info, Intrinsic constructor, Value message, Value options) {
  Object* prototype = TRY(prototype_from_constructor(rt, info.new_target, constructor + 1));
  const Value text = message.is_undefined() ? Value::hole() : TRY(to_string(rt, message));
  Object* error = make_error(rt, ErrorType::Error, text, prototype);
  // 20.5.8.1 InstallErrorCause
  if (options.is_object() && TRY(has_property(rt, options.as<Object>(), rt.names.cause)))
    add_property(rt, error, rt.names.cause, TRY(get(rt, options, rt.names.cause)), kNotEnumerable);
  return error;
}

// 20.5.1.1, 20.5.6.1.1
template <Intrinsic kConstructor>
Result<Value> error_constructor(Runtime& rt, const CallInfo& info) {
  return create_error(rt, info, kConstructor, info[0], info[1]);
}

// 20.5.7.1.1
Result<Value> aggregate_error_constructor(Runtime& rt, const CallInfo& info) {
  Object* error = TRY(create_error(rt, info, Intrinsic::AggregateError, info[1], info[2]));
  add_property(rt, error, rt.names.errors, TRY(collect(rt, info[0])), kNotEnumerable);
  return error;
}

Result<Value> suppressed_error_constructor(Runtime& rt, const CallInfo& info) {
  Object* error = TRY(create_error(rt, info, Intrinsic::SuppressedError, info[2], kUndefined));
  add_property(rt, error, key_named(rt, "error"), info[0], kNotEnumerable);
  add_property(rt, error, key_named(rt, "suppressed"), info[1], kNotEnumerable);
  return error;
}

Result<Value> error_is_error(Runtime&, const CallInfo& info) {
  return Value::boolean(info[0].is_object() && info[0].cell()->kind() == CellKind::Error);
}

// From V8.
Result<Value> error_capture_stack_trace(Runtime& rt, const CallInfo& info) {
  TRY(capture_stack_trace(rt, TRY(require_object(rt, info[0])), info[1]));
  return kUndefined;
}

// 20.5.3.4
Result<Value> error_to_string(Runtime& rt, const CallInfo& info) {
  Object* error = TRY(this_as<Object>(rt, info));
  const auto text_of = [&](PropertyKey key, std::string_view fallback) -> Result<String*> {
    const Value value = TRY(get(rt, error, key));
    return value.is_undefined() ? ascii_string(rt, fallback) : to_string(rt, value);
  };
  String* name = TRY(text_of(rt.names.name, "Error"));
  String* message = TRY(text_of(rt.names.message, ""));
  if (name->length == 0 || message->length == 0) return name->length == 0 ? message : name;
  return join_strings(rt, {name->view(rt), ": ", message->view(rt)});
}

constexpr Row kErrorRows[] = {
    prototype_row(Intrinsic::ErrorPrototype),
    Row::method("isError", error_is_error, 1),
    Row::method("captureStackTrace", error_capture_stack_trace, 2),
    Row::constant("stackTraceLimit", 10).with(kDefaultAttributes),
};

constexpr Row kErrorPrototypeRows[] = {
    constructor_row(Intrinsic::Error),
    Row::string("name", "Error"),
    Row::string("message", ""),
    Row::method("toString", error_to_string, 0),
};

// X(name, constructor, length)
#define SHOAL_DERIVED_ERRORS(X)                                      \
  X(EvalError, error_constructor<Intrinsic::EvalError>, 1)           \
  X(RangeError, error_constructor<Intrinsic::RangeError>, 1)         \
  X(ReferenceError, error_constructor<Intrinsic::ReferenceError>, 1) \
  X(SyntaxError, error_constructor<Intrinsic::SyntaxError>, 1)       \
  X(TypeError, error_constructor<Intrinsic::TypeError>, 1)           \
  X(URIError, error_constructor<Intrinsic::URIError>, 1)             \
  X(AggregateError, aggregate_error_constructor, 2)                  \
  X(SuppressedError, suppressed_error_constructor, 3)

#define X(Name, code, length)                                                                             \
  constexpr Row k##Name##Rows[] = {prototype_row(Intrinsic::Name##Prototype)};                            \
  constexpr Row k##Name##PrototypeRows[] = {constructor_row(Intrinsic::Name), Row::string("name", #Name), \
                                            Row::string("message", "")};
SHOAL_DERIVED_ERRORS(X)
#undef X

#define X(Name, code, length)                                                               \
  constructor_table(Intrinsic::Name, #Name, code, length, k##Name##Rows, Intrinsic::Error), \
      object_table(Intrinsic::Name##Prototype, k##Name##PrototypeRows, Intrinsic::ErrorPrototype),
constexpr BuiltinObject kTables[] = {
    constructor_table(Intrinsic::Error, "Error", error_constructor<Intrinsic::Error>, 1, kErrorRows),
    object_table(Intrinsic::ErrorPrototype, kErrorPrototypeRows), SHOAL_DERIVED_ERRORS(X)};
#undef X

}  // namespace

void install_errors(Runtime& rt) { rt.add_builtins(kTables); }

}  // namespace shoal
