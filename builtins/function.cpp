// Function.prototype (20.2.3).
#include "base/unicode.h"
#include "builtins/array_like.h"
#include "runtime/arguments.h"
#include "runtime/computed_properties.h"
#include "runtime/function_info.h"

namespace shoal {
namespace {

constexpr uint32_t kFewArguments = 8;

Result<Value> return_undefined(Runtime&, const CallInfo&) { return kUndefined; }

// 20.2.3.1
Result<Value> function_apply(Runtime& rt, const CallInfo& info) {
  TRY(require_callable(rt, info.receiver));
  Value few[kFewArguments];
  if (const std::span items = plain_arguments(rt, info[1]); !items.empty() && items.size() <= kFewArguments) {
    copy_bytes(few, items.data(), items.size_bytes());
    return call(rt, info.receiver, info[0], std::span(few, items.size()));
  }
  if (Array* array = as_fast_array(rt, info[1]); array && array->length <= kFewArguments) {
    for (uint32_t i = 0; i < array->length; ++i) few[i] = TRY(get_element(rt, array, i));
    return call(rt, info.receiver, info[0], std::span(few, array->length));
  }
  ValueList arguments(rt.heap);
  if (!info[1].is_nullish()) TRY(list_from_array_like(rt, info[1], arguments));
  return call(rt, info.receiver, info[0], arguments);
}

// Whether a bound function can work out its length and name when they are asked for.
bool is_as_it_was_made(Runtime& rt, Callable* function) {
  Shape* shape = rt.shape_of(function);
  const auto is_computed = [&](uint32_t index, PropertyKey key) {
    return shape->at(index)->key == key && shape->at(index)->storage == Storage::Computed;
  };
  return (function->is<Function>() || function->is<NativeFunction>()) && !shape->is_dictionary &&
         shape->prototype == rt.intrinsic(Intrinsic::FunctionPrototype) && shape->property_count >= 2 &&
         is_computed(0, rt.names.length) && is_computed(1, rt.names.name);
}

// 20.2.3.2
Result<Value> function_bind(Runtime& rt, const CallInfo& info) {
  auto* target = TRY(require_callable(rt, info.receiver)).as<Callable>();
  if (Realm& realm = rt.realm(); is_as_it_was_made(rt, target)) {
    if (!realm.bound_function_shape) [[unlikely]]
      rt.store(&realm, realm.bound_function_shape,
               function_shape(rt, BoundFunction::kKind, realm.intrinsic(Intrinsic::FunctionPrototype)));
    return BoundFunction::make(rt, realm.bound_function_shape, target, info[0], info.arguments(1));
  }
  Shape* shape = Shape::initial(rt, BoundFunction::kKind, TRY(get_prototype(rt, target)));
  BoundFunction* bound = BoundFunction::make(rt, shape, target, info[0], info.arguments(1));

  double length = 0;
  if (TRY(has_own_property(rt, target, rt.names.length))) {
    if (const Value own = TRY(get(rt, target, rt.names.length)); own.is_number())
      length = std::max(0.0, TRY(to_integer_or_infinity(rt, own)) - static_cast<double>(info.arguments(1).size()));
  }
  add_property(rt, bound, rt.names.length, Value::number(length), kOnlyConfigurable);

  const Value name = TRY(get(rt, target, rt.names.name));
  String* bound_name =
      TRY(concatenate(rt, ascii_string(rt, "bound "), name.is_string() ? name.as<String>() : empty_string(rt)));
  add_property(rt, bound, rt.names.name, bound_name, kOnlyConfigurable);
  return bound;
}

// 20.2.3.3
Result<Value> function_call(Runtime& rt, const CallInfo& info) {
  return call(rt, TRY(require_callable(rt, info.receiver)), info[0], info.arguments(1));
}

// 20.2.3.5
Result<Value> function_to_string(Runtime& rt, const CallInfo& info) {
  auto* callable = TRY(this_as<Callable>(rt, info));
  if (const auto* function = callable->try_as<Function>()) {
    const bytecode::FunctionDescription& description = *function->info()->description;
    const std::u16string_view source = function->info()->script->source;
    return make_string(rt, source.substr(description.source_begin, description.source_end - description.source_begin));
  }
  const auto* native = callable->try_as<NativeFunction>();
  const StringView name = native ? native->name->view(rt) : "";
  // A name such as "get $&" would not parse.
  const bool ends_oddly = name.length() > 0 && is_one_of(name[name.length() - 1], "&+`'");
  return join_strings(rt, {"function ", ends_oddly ? "" : name, "() { [native code] }"});
}

// 20.2.3.6
Result<Value> function_has_instance(Runtime& rt, const CallInfo& info) {
  return as_value(ordinary_has_instance(rt, info.receiver, info[0]));
}

// 10.2.4.1 %ThrowTypeError%. As in other engines, a plain sloppy function is exempt (17.1), though it reveals nothing.
Result<Value> throw_restricted(Runtime& rt, const CallInfo& info) {
  if (const auto* function = info.receiver.try_as<Function>()) {
    const bytecode::FunctionDescription& description = *function->info()->description;
    if (description.is_constructor() && !description.is_strict) return kUndefined;
  }
  return throw_type_error(rt, "'caller', 'callee' and 'arguments' may not be accessed on this function or object");
}

// 10.2.4 AddRestrictedFunctionProperties
void add_restricted_properties(Runtime& rt, Object* prototype) {
  Object* thrower = prototype->as<Callable>()->executable->realm->intrinsic(Intrinsic::ThrowTypeError);
  const PropertyDescriptor restricted{.getter = thrower, .setter = thrower, .enumerable = false, .configurable = true};
  for (const PropertyKey key : {rt.names.arguments, rt.names.caller})
    SHOAL_CHECK(define_own_property(rt, prototype, key, restricted));
}

void freeze(Runtime& rt, Object* object) { SHOAL_CHECK(set_integrity_level(rt, object, IntegrityLevel::Frozen)); }

constexpr Row kPrototypeRows[] = {
    constructor_row(Intrinsic::Function),
    Row::method("apply", function_apply, 2, Known::FunctionApply),
    Row::method("bind", function_bind, 1),
    Row::method("call", function_call, 1, Known::FunctionCall),
    Row::method("toString", function_to_string, 0),
    Row::method("@@hasInstance", function_has_instance, 1, Known::FunctionHasInstance).with(kFrozen),
};

constexpr BuiltinObject kTables[] = {
    {.id = Intrinsic::FunctionPrototype,
     .code = return_undefined,
     .properties = kPrototypeRows,
     .finish = add_restricted_properties},
    {.id = Intrinsic::ThrowTypeError,
     .prototype = Intrinsic::FunctionPrototype,
     .code = throw_restricted,
     .finish = freeze},
};

}  // namespace

void install_function(Runtime& rt) { rt.add_builtins(kTables); }

}  // namespace shoal
