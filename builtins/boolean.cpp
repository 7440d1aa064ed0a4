// Boolean (20.3).
#include "builtins/support.h"

namespace shoal {
namespace {

// 20.3.1.1
Result<Value> boolean_constructor(Runtime& rt, const CallInfo& info) {
  const Value value = Value::boolean(to_boolean(info[0]));
  if (!info.is_construct()) return value;
  Object* prototype = TRY(prototype_from_constructor(rt, info.new_target, Intrinsic::BooleanPrototype));
  return make_wrapper(rt, CellKind::BooleanObject, prototype, value);
}

// 20.3.3.3
Result<Value> boolean_value_of(Runtime& rt, const CallInfo& info) {
  return this_primitive(rt, info, &Value::is_boolean);
}

// 20.3.3.2
Result<Value> boolean_to_string(Runtime& rt, const CallInfo& info) {
  return to_string(rt, TRY(boolean_value_of(rt, info)));
}

constexpr Row kConstructorRows[] = {prototype_row(Intrinsic::BooleanPrototype)};

constexpr Row kPrototypeRows[] = {
    constructor_row(Intrinsic::Boolean),
    Row::method("toString", boolean_to_string, 0),
    Row::method("valueOf", boolean_value_of, 0),
};

constexpr BuiltinObject kTables[] = {
    constructor_table(Intrinsic::Boolean, "Boolean", boolean_constructor, 1, kConstructorRows),
    {.id = Intrinsic::BooleanPrototype, .kind = CellKind::BooleanObject, .properties = kPrototypeRows},
};

}  // namespace

void install_boolean(Runtime& rt) { rt.add_builtins(kTables); }

}  // namespace shoal
