// The synchronous functions of Node's `assert`. Each captures the prototype of AssertionError.
#include "runtime/operators.h"
#include "tools/shell/deep_equality.h"
#include "tools/shell/globals.h"
#include "tools/shell/inspect.h"

namespace shoal::shell {
namespace {

constexpr int kMessageDepth = 10;

struct Assertion {
  Value actual;
  Value expected;
  Value message;
};

Object* make_assertion_error(Runtime& rt, Object* prototype, const Assertion& assertion, Value operation,
                             std::string_view fallback) {
  const bool is_generated = !assertion.message.is_string();
  Object* error =
      make_error(rt, ErrorType::Error, is_generated ? text_value(rt, fallback) : assertion.message, prototype);
  put(rt, error, "generatedMessage", Value::boolean(is_generated));
  put(rt, error, "code", text_value(rt, "ERR_ASSERTION"));
  put(rt, error, "actual", assertion.actual);
  put(rt, error, "expected", assertion.expected);
  put(rt, error, "operator", operation);
  return error;
}

Result<Value> construct_error(Runtime& rt, const CallInfo& call) {
  Object* prototype = TRY(
      prototype_from_constructor(rt, call.is_construct() ? call.new_target : call.callee, Intrinsic::ErrorPrototype));
  const Assertion assertion{TRY(option(rt, call[0], "actual")), TRY(option(rt, call[0], "expected")),
                            TRY(option(rt, call[0], "message"))};
  return make_assertion_error(rt, prototype, assertion, TRY(option(rt, call[0], "operator")), "Failed");
}

// A message that is an error is thrown as it is.
Failure fail(Runtime& rt, const CallInfo& call, const Assertion& assertion, std::string_view fallback) {
  if (assertion.message.is_object() && assertion.message.cell()->kind() == CellKind::Error)
    return throw_value(rt, assertion.message);
  Object* error =
      make_assertion_error(rt, call.callee->captured()[0].as<Object>(), assertion, call.callee->name, fallback);
  static_cast<void>(capture_stack_trace(rt, error));
  return throw_value(rt, error);
}

Result<Value> ok(Runtime& rt, const CallInfo& call) {
  if (to_boolean(call[0])) return Value::undefined();
  return fail(rt, call, {call[0], Value::boolean(true), call[1]},
              "The expression evaluated to a falsy value: " + TRY(inspect(rt, call[0])));
}

Result<Value> always_fail(Runtime& rt, const CallInfo& call) {
  return fail(rt, call, {Value::undefined(), Value::undefined(), call[0]}, "Failed");
}

Result<Value> if_error(Runtime& rt, const CallInfo& call) {
  if (call[0].is_nullish()) return Value::undefined();
  const Value message = TRY(option(rt, call[0], "message"));
  return fail(
      rt, call, {call[0], Value::null(), Value::undefined()},
      "ifError got unwanted exception: " + TRY(message.is_string() ? to_text(rt, message) : inspect(rt, call[0])));
}

template <bool kIsDeep, Strictness kStrictness, bool kWantsEqual>
Result<Value> compare(Runtime& rt, const CallInfo& call) {
  constexpr bool kIsStrict = kStrictness == Strictness::Strict;
  if (call.count < 2)
    return throw_coded_error(rt, ErrorType::TypeError, "ERR_MISSING_ARGS",
                             "The \"actual\" and \"expected\" arguments must be specified");
  const bool is_equal =
      kIsDeep ? TRY(deeply_equal(rt, call[0], call[1], kStrictness))
              : same_value(rt, call[0], call[1]) || (!kIsStrict && TRY(loosely_equal(rt, call[0], call[1])));
  if (is_equal == kWantsEqual) return Value::undefined();
  const std::string actual = TRY(inspect(rt, call[0], kMessageDepth));
  const std::string sign = std::string(kWantsEqual ? " !=" : " ==") + (kIsStrict ? "= " : " ");
  return fail(rt, call, {call[0], call[1], call[2]},
              std::string("Expected values ") + (kWantsEqual ? "" : "not ") + "to be " +
                  (kIsStrict ? "strictly " : "loosely ") + (kIsDeep ? "deep-equal" : "equal") + ":\n\n" + actual +
                  sign + TRY(inspect(rt, call[1], kMessageDepth)) + "\n");
}

bool is_regexp(Value value) { return value.is_object() && value.cell()->kind() == CellKind::RegExp; }

Result<bool> matches(Runtime& rt, Value pattern, Value text) {
  return !TRY(invoke(rt, pattern, rt.names.exec, {TRY(to_string(rt, text))})).is_null();
}

template <bool kWantsMatch>
Result<Value> match(Runtime& rt, const CallInfo& call) {
  if (!is_regexp(call[1]))
    return throw_coded_error(rt, ErrorType::TypeError, "ERR_INVALID_ARG_TYPE",
                             "The \"regexp\" argument must be a RegExp");
  if (call[0].is_string() && TRY(matches(rt, call[1], call[0])) == kWantsMatch) return Value::undefined();
  return fail(rt, call, {call[0], call[1], call[2]},
              std::string("The input ") + (kWantsMatch ? "did not match" : "was expected to not match") +
                  " the regular expression " + TRY(inspect(rt, call[1])) + ". Input:\n\n" + TRY(inspect(rt, call[0])) +
                  "\n");
}

// `expected` is a class, a pattern, a function that validates, or an object of the properties to have.
Result<bool> is_expected_error(Runtime& rt, Value error, Value expected) {
  if (is_regexp(expected)) return matches(rt, expected, error);
  if (expected.is_callable()) {
    if (TRY(get(rt, expected, rt.names.prototype)).is_object() && TRY(instance_of(rt, error, expected))) return true;
    const Value error_class = rt.intrinsic(Intrinsic::Error);
    if (expected == error_class || TRY(inherits_from(rt, expected, error_class))) return false;
    return TRY(call(rt, expected, Value::undefined(), {error})).is_true();
  }
  if (!error.is_object()) return false;
  KeyList keys(rt.heap);
  TRY(own_enumerable_string_keys(rt, expected.as<Object>(), keys));
  if (expected.cell()->kind() == CellKind::Error) keys.insert(keys.end(), {rt.names.name, rt.names.message});
  for (const PropertyKey name : keys) {
    const Value actual = TRY(get(rt, error, name));
    const Value wanted = TRY(get(rt, expected, name));
    if (!TRY(is_regexp(wanted) && actual.is_string() ? matches(rt, wanted, actual)
                                                     : deeply_equal(rt, actual, wanted, Strictness::Strict)))
      return false;
  }
  return true;
}

template <bool kWantsThrow>
Result<Value> throws(Runtime& rt, const CallInfo& info) {
  if (!info[0].is_callable())
    return throw_coded_error(rt, ErrorType::TypeError, "ERR_INVALID_ARG_TYPE",
                             "The \"fn\" argument must be a function");
  const Value expected = info[1].is_object() ? info[1] : Value::undefined();
  const Value message = info[info[1].is_string() ? 1 : 2];
  if (call(rt, info[0], Value::undefined())) {
    if (!kWantsThrow) return Value::undefined();
    return fail(rt, info, {Value::undefined(), expected, message}, "Missing expected exception.");
  }
  const Value error = rt.take_exception();
  const bool is_expected = expected.is_undefined() || TRY(is_expected_error(rt, error, expected));
  if (kWantsThrow && is_expected) return Value::undefined();
  if (!kWantsThrow && !is_expected) return throw_value(rt, error);
  return fail(rt, info, {error, expected, message},
              (kWantsThrow ? "The error does not match " + TRY(inspect(rt, expected)) : "Got unwanted exception") +
                  ":\n\n" + TRY(inspect(rt, error)));
}

using enum Strictness;

constexpr Row kLooseFunctions[] = {
    function_row("equal", compare<false, Loose, true>),
    function_row("notEqual", compare<false, Loose, false>),
    function_row("deepEqual", compare<true, Loose, true>),
    function_row("notDeepEqual", compare<true, Loose, false>),
};

constexpr Row kStrictFunctions[] = {
    function_row("ok", ok),
    function_row("fail", always_fail),
    function_row("ifError", if_error),
    function_row("equal", compare<false, Strict, true>),
    function_row("notEqual", compare<false, Strict, false>),
    function_row("deepEqual", compare<true, Strict, true>),
    function_row("notDeepEqual", compare<true, Strict, false>),
    function_row("strictEqual", compare<false, Strict, true>),
    function_row("notStrictEqual", compare<false, Strict, false>),
    function_row("deepStrictEqual", compare<true, Strict, true>),
    function_row("notDeepStrictEqual", compare<true, Strict, false>),
    function_row("match", match<true>),
    function_row("doesNotMatch", match<false>),
    function_row("throws", throws<true>),
    function_row("doesNotThrow", throws<false>),
};

constexpr Row kErrorPrototype[] = {Row::string("name", "AssertionError")};

}  // namespace

Object* make_assert_module(Runtime& rt) {
  Object* prototype = make_host_object(rt, kErrorPrototype, rt.intrinsic(Intrinsic::ErrorPrototype));
  Object* error_class = make_class(rt, "AssertionError", construct_error, prototype);
  static_cast<void>(set_prototype(rt, error_class, rt.intrinsic(Intrinsic::Error)));
  const auto make_variant = [&](Rows overrides) {
    Object* variant = make_function(rt, "ok", ok, 1, {prototype});
    for (const Rows rows : {Rows(kStrictFunctions), overrides}) {
      for (const Row& row : rows)
        put(rt, variant, row.name, make_function(rt, row.name, row.code, row.length, {prototype}));
    }
    put(rt, variant, "AssertionError", error_class);
    return variant;
  };
  Object* strict = make_variant({});
  Object* loose = make_variant(kLooseFunctions);
  put(rt, strict, "strict", strict);
  put(rt, loose, "strict", strict);
  return loose;
}

}  // namespace shoal::shell
