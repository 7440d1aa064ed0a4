// The runtime functions for variables that are not in registers or contexts: globals, `with` and eval.
#include "runtime/conversions.h"
#include "runtime/globals.h"
#include "runtime/properties.h"
#include "runtime/runtime.h"
#include "runtime/runtime_functions.h"
#include "runtime/scripts.h"

namespace shoal::runtime_functions {
namespace {

using bytecode::DeclaredGlobal;
using Kind = DeclaredGlobal::Kind;

PropertyKey name_in(Value constant) { return PropertyKey::from_name(constant.as<FlatString>()); }

Result<void> check_redeclaration(Runtime& rt, Realm& realm, PropertyKey name, Kind kind) {
  bool conflicts = kind != Kind::BlockFunction && find_lexical_global(rt, realm, name) != nullptr;
  if (kind >= Kind::Let && !conflicts) {
    const std::optional<PropertyDescriptor> existing = TRY(get_own_property(rt, realm.global_object(), name));
    conflicts = existing && !*existing->configurable;
  }
  if (!conflicts) return {};
  return throw_error(rt, ErrorType::SyntaxError, "Identifier '{}' has already been declared", {name.describe()});
}

// CanDeclareGlobalVar and CanDeclareGlobalFunction
Result<bool> can_declare(Runtime& rt, Object* global, PropertyKey name, Kind kind) {
  const std::optional<PropertyDescriptor> existing = TRY(get_own_property(rt, global, name));
  if (!existing) return is_extensible(rt, global);
  return kind != Kind::Function || *existing->configurable ||
         (existing->writable.value_or(false) && *existing->enumerable);
}

Result<void> declare_var(Runtime& rt, Realm& realm, PropertyKey name, Kind kind, bool is_deletable) {
  Object* global = realm.global_object();
  const std::optional<PropertyDescriptor> existing = TRY(get_own_property(rt, global, name));
  if (existing && !(kind == Kind::Function && *existing->configurable)) return {};
  if (kind == Kind::BlockFunction && find_lexical_global(rt, realm, name) != nullptr) return {};
  const PropertyDescriptor descriptor{
      .value = Value::undefined(), .writable = true, .enumerable = true, .configurable = is_deletable};
  TRY(define_own_property(rt, global, name, descriptor, OnRefusal::ReturnFalse));
  return {};
}

Failure throw_not_defined(Runtime& rt, PropertyKey name) {
  return throw_error(rt, ErrorType::ReferenceError, "{} is not defined", {name.describe()});
}

}  // namespace

// GlobalDeclarationInstantiation and its part of EvalDeclarationInstantiation. The functions' values are stored after.
Result<Value> declare_globals(Runtime& rt, Arguments arguments) {
  const FunctionInfo& info = *arguments[0].as<Function>()->info();
  Realm& realm = *info.realm;
  const std::vector<DeclaredGlobal>& globals = info.code->globals;
  for (const auto [name, kind] : globals) TRY(check_redeclaration(rt, realm, info.name_at(name), kind));
  for (const auto [name, kind] : globals) {
    if (kind > Kind::Var || TRY(can_declare(rt, realm.global_object(), info.name_at(name), kind))) continue;
    return throw_type_error(rt, "Cannot declare global variable '{}'", {info.name_at(name).describe()});
  }
  const bool is_eval = info.description->kind == frontend::FunctionKind::Eval;
  for (const Kind turn : {Kind::BlockFunction, Kind::Function, Kind::Var}) {
    for (const auto [name, kind] : globals) {
      if (kind == turn) TRY(declare_var(rt, realm, info.name_at(name), kind, is_eval));
    }
  }
  for (const auto [name, kind] : globals) {
    if (kind >= Kind::Let) declare_lexical_global(rt, realm, info.name_at(name), kind == Kind::Const);
  }
  return Value::undefined();
}

Result<Value> initialize_global(Runtime& rt, Arguments arguments) {
  initialize_lexical_global(rt, rt.realm(), name_in(arguments[0]), arguments[1]);
  return Value::undefined();
}

Result<Value> store_global_var(Runtime& rt, Arguments arguments) {
  const PropertyKey name = name_in(arguments[0]);
  if (find_lexical_global(rt, rt.realm(), name) == nullptr)
    TRY(store_global(rt, rt.realm(), name, arguments[1], false));
  return Value::undefined();
}

Result<Value> store_global_strictly(Runtime& rt, Arguments arguments) {
  TRY(store_global(rt, rt.realm(), name_in(arguments[0]), arguments[1], true));
  return arguments[1];
}

Result<Value> delete_global(Runtime& rt, Arguments arguments) {
  const PropertyKey name = name_in(arguments[0]);
  if (find_lexical_global(rt, rt.realm(), name) != nullptr) return Value::boolean(false);
  return Value::boolean(TRY(delete_property(rt, rt.realm().global_object(), name, OnRefusal::ReturnFalse)));
}

Result<Value> create_eval_variables(Runtime& rt, Arguments) { return make_object(rt, static_cast<Object*>(nullptr)); }

Result<Value> declare_eval_variable(Runtime& rt, Arguments arguments) {
  auto* variables = arguments[0].as<Object>();
  const PropertyKey name = name_in(arguments[1]);
  if (!TRY(has_own_property(rt, variables, name))) add_property(rt, variables, name, Value::undefined());
  return Value::undefined();
}

// ECMA-262 9.1.1.2.1
Result<Value> has_binding(Runtime& rt, Arguments arguments) {
  const PropertyKey name = name_in(arguments[1]);
  if (!TRY(has_property(rt, arguments[0].as<Object>(), name))) return Value::boolean(false);
  const Value unscopables = TRY(get(rt, arguments[0], rt.symbols.unscopables));
  return Value::boolean(!unscopables.is_object() || !to_boolean(TRY(get(rt, unscopables, name))));
}

Result<Value> load_binding(Runtime& rt, Arguments arguments) {
  const PropertyKey name = name_in(arguments[1]);
  if (TRY(has_property(rt, arguments[0].as<Object>(), name))) return get(rt, arguments[0], name);
  if (arguments[2].is_true()) return throw_not_defined(rt, name);
  return Value::undefined();
}

Result<Value> store_binding(Runtime& rt, Arguments arguments) {
  const PropertyKey name = name_in(arguments[1]);
  const bool is_strict = arguments[2].is_true();
  if (!TRY(has_property(rt, arguments[0].as<Object>(), name)) && is_strict) return throw_not_defined(rt, name);
  TRY(set(rt, arguments[0], name, arguments[3], is_strict ? OnRefusal::Throw : OnRefusal::ReturnFalse));
  return arguments[3];
}

Result<Value> resolve_eval(Runtime& rt, Arguments arguments) {
  const EvalCaller caller{arguments[2].as<Function>(), arguments[3].as<Context>(),
                          static_cast<uint32_t>(arguments[4].as_int32())};
  const bool is_eval = arguments[0] == caller.function->info()->realm->intrinsic(Intrinsic::Eval);
  if (!is_eval || !arguments[1].is_string()) return arguments[0];
  return TRY(compile_eval(rt, arguments[1].as<String>(), &caller));
}

Result<Value> map_arguments(Runtime& rt, Arguments arguments) {
  auto* callee = arguments[0].as<Function>();
  return make_mapped_arguments(rt, callee, arguments[1].as<Object>(), arguments[2].as<Context>(),
                               callee->info()->code->mapped_slots);
}

}  // namespace shoal::runtime_functions
