#include "runtime/conversions.h"

#include <algorithm>

#include "base/arithmetic.h"
#include "base/number_conversion.h"
#include "runtime/bigint.h"
#include "runtime/inline_cache.h"
#include "runtime/properties.h"
#include "runtime/prototypes.h"
#include "runtime/runtime.h"
#include "runtime/state.h"

namespace shoal {
namespace {

Failure throw_no_primitive(Runtime& rt) { return throw_type_error(rt, "Cannot convert object to primitive value"); }

Object* wrap(Runtime& rt, Value primitive) {
  constexpr CellKind kKinds[] = {CellKind::StringObject, CellKind::SymbolObject, CellKind::BigIntObject,
                                 CellKind::NumberObject, CellKind::BooleanObject};
  const ShapeId shape = primitive.shape_id();
  auto* wrapper = static_cast<PrimitiveWrapper*>(allocate_object(
      rt, kKinds[shape - kStringShape], prototype_of_primitive(rt.realm(), shape), sizeof(PrimitiveWrapper)));
  wrapper->primitive = primitive;
  return wrapper;
}

}  // namespace

bool to_boolean_slow(Value value) {
  if (value.is_number()) return value.is_int32() ? value.as_int32() != 0 : std::fabs(value.as_double()) > 0;
  if (auto* string = value.try_as<String>()) return string->length != 0;
  return !value.is_bigint() || !value.as<BigInt>()->is_zero();
}

Result<Value> to_primitive(Runtime& rt, Value value, PreferredType preferred) {
  auto* object = value.try_as<Object>();
  if (!object) return value;
  const Value method = TRY(get_method(rt, object, rt.symbols.to_primitive));
  if (method.is_undefined()) return ordinary_to_primitive(rt, object, preferred);
  const PropertyKey hint = preferred == PreferredType::Number   ? rt.names.number
                           : preferred == PreferredType::String ? rt.names.string
                                                                : rt.names.default_;
  const Value result = TRY(call(rt, method, object, {hint.string()}));
  if (result.is_object()) return throw_no_primitive(rt);
  return result;
}

Result<Value> ordinary_to_primitive(Runtime& rt, Object* object, PreferredType preferred) {
  PropertyKey names[] = {rt.names.value_of, rt.names.to_string};
  if (preferred == PreferredType::String) std::swap(names[0], names[1]);
  for (const PropertyKey name : names) {
    const Value method = TRY(cached::load_shared(rt, object, name));
    if (!method.is_callable()) continue;
    const Value result = TRY(call(rt, method, object));
    if (!result.is_object()) return result;
  }
  return throw_no_primitive(rt);
}

Result<double> to_number_slow(Runtime& rt, Value value) {
  value = TRY(to_primitive(rt, value, PreferredType::Number));
  if (value.is_number()) return value.as_number();
  if (!value.is_cell()) return value.is_undefined() ? NAN : value.is_true() ? 1 : 0;
  if (auto* string = value.try_as<String>()) return string_to_number(rt, string);
  return throw_type_error(rt, "Cannot convert a {} value to a number", {value.is_symbol() ? "Symbol" : "BigInt"});
}

Result<String*> to_string_slow(Runtime& rt, Value value) {
  if (value.is_object()) value = TRY(to_primitive(rt, value, PreferredType::String));
  if (value.is_number()) return number_to_string(rt, value.as_number());
  if (value.is_boolean()) return (value.is_true() ? rt.names.true_ : rt.names.false_).string();
  if (value.is_nullish()) return (value.is_null() ? rt.names.null_ : rt.names.undefined).string();
  if (auto* string = value.try_as<String>()) return string;
  if (auto* bigint = value.try_as<BigInt>()) return make_string(rt, std::string_view(bigint->to_string(10)));
  return throw_type_error(rt, "Cannot convert a Symbol value to a string");
}

Result<Value> to_numeric(Runtime& rt, Value value) {
  if (value.is_number()) return value;
  value = TRY(to_primitive(rt, value, PreferredType::Number));
  return value.is_bigint() ? value : Value::number(TRY(to_number(rt, value)));
}

Result<BigInt*> to_bigint(Runtime& rt, Value value) {
  value = TRY(to_primitive(rt, value, PreferredType::Number));
  if (auto* bigint = value.try_as<BigInt>()) return bigint;
  if (value.is_boolean()) return BigInt::from_int64(rt, value.is_true() ? 1 : 0);
  if (auto* string = value.try_as<String>()) {
    if (BigInt* parsed = BigInt::parse(rt, string->view(rt))) return parsed;
  }
  return throw_error(rt, value.is_string() ? ErrorType::SyntaxError : ErrorType::TypeError,
                     "Cannot convert {} to a BigInt", {describe(rt, value)});
}

Result<Object*> to_object_slow(Runtime& rt, Value value) {
  if (value.is_nullish()) return throw_type_error(rt, "Cannot convert undefined or null to object");
  return wrap(rt, value);
}

Result<PropertyKey> to_property_key_slow(Runtime& rt, Value value) {
  value = TRY(to_primitive(rt, value, PreferredType::String));
  if (value.is_number()) {
    const double number = value.as_number();
    if (number >= 0 && number <= PropertyKey::kMaxIndex && static_cast<uint32_t>(number) == number)
      return PropertyKey::from_index(static_cast<uint32_t>(number));
  }
  if (auto* symbol = value.try_as<Symbol>()) return symbol;
  return PropertyKey::from_string(rt, TRY(to_string(rt, value)));
}

Result<int32_t> to_int32(Runtime& rt, Value value) {
  return value.is_int32() ? value.as_int32() : double_to_int32(TRY(to_number(rt, value)));
}

Result<uint32_t> to_uint32(Runtime& rt, Value value) { return static_cast<uint32_t>(TRY(to_int32(rt, value))); }

Result<double> to_integer_or_infinity(Runtime& rt, Value value) {
  if (value.is_int32()) return value.as_int32();
  const double number = TRY(to_number(rt, value));
  // Adding zero turns -0 into 0.
  return std::isnan(number) ? 0 : std::trunc(number) + 0.0;
}

Result<uint64_t> to_length(Runtime& rt, Value value) {
  if (value.is_int32()) return std::max(value.as_int32(), 0);
  return static_cast<uint64_t>(std::clamp(TRY(to_integer_or_infinity(rt, value)), 0.0, kMaxSafeInteger));
}

Result<uint64_t> to_index(Runtime& rt, Value value) {
  const double integer = TRY(to_integer_or_infinity(rt, value));
  if (integer < 0 || integer > kMaxSafeInteger)
    return throw_range_error(rt, "Invalid index or length: {}", {number_to_string(integer)});
  return static_cast<uint64_t>(integer);
}

Object* to_sloppy_receiver(Runtime& rt, Value value) {
  if (value.is_object()) return value.as<Object>();
  return value.is_nullish() ? rt.realm().global_object() : wrap(rt, value);
}

String* number_to_string(Runtime& rt, double number) {
  return rt.state().recent_strings.find_or_make(Value::from_untrusted_double(number), [&] {
    NumberBuffer buffer;
    return make_string(rt, number_to_string(number, buffer));
  });
}

double string_to_number(Runtime& rt, String* string) {
  const StringView text = string->view(rt);
  if (text.is_two_byte()) return string_to_number(std::u16string_view(text.utf16().data(), text.length()));
  return string_to_number(std::string_view(reinterpret_cast<const char*>(text.latin1().data()), text.length()));
}

bytecode::TypeName type_name_of(Value value) {
  using bytecode::TypeName;
  if (value.is_number()) return TypeName::Number;
  if (!value.is_cell())
    return value.is_boolean() ? TypeName::Boolean : value.is_null() ? TypeName::Object : TypeName::Undefined;
  if (value.is_object()) return value.is_callable() ? TypeName::Function : TypeName::Object;
  return value.is_string() ? TypeName::String : value.is_symbol() ? TypeName::Symbol : TypeName::BigInt;
}

String* type_of(Runtime& rt, Value value) {
  constexpr PropertyKey Names::* kNames[] = {&Names::undefined, &Names::object, &Names::boolean, &Names::number,
                                             &Names::string,    &Names::symbol, &Names::bigint,  &Names::function};
  return (rt.names.*kNames[static_cast<size_t>(type_name_of(value))]).string();
}

}  // namespace shoal
