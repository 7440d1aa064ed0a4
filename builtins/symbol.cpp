// Symbol (20.4).
#include "builtins/library_state.h"
#include "builtins/string_methods.h"
#include "runtime/hash_table.h"

namespace shoal {
namespace {

// 20.4.1.1
Result<Value> symbol_constructor(Runtime& rt, const CallInfo& info) {
  if (info.is_construct()) return throw_type_error(rt, "Symbol is not a constructor");
  return make_symbol(rt, info[0].is_undefined() ? kUndefined : TRY(to_string(rt, info[0])));
}

// 20.4.2.2
Result<Value> symbol_for(Runtime& rt, const CallInfo& info) {
  String* key = TRY(to_string(rt, info[0]));
  gc::Rooted<HashTable*>& registry = library_state(rt).symbol_registry;
  if (!registry) registry = HashTable::make(rt);
  if (const HashTable::Entry* entry = registry->find(rt, key)) return entry->value;
  Symbol* symbol = make_symbol(rt, key, Symbol::Role::Registered);
  registry = registry->put(rt, key, symbol);
  return symbol;
}

// 20.4.2.6
Result<Value> symbol_key_for(Runtime& rt, const CallInfo& info) {
  const Symbol* symbol = info[0].try_as<Symbol>();
  if (!symbol) return throw_is_not(rt, info[0], "a symbol");
  return symbol->role == Symbol::Role::Registered ? symbol->description : kUndefined;
}

// 20.4.3.4, 20.4.3.5
Result<Value> symbol_value_of(Runtime& rt, const CallInfo& info) { return this_primitive(rt, info, &Value::is_symbol); }

// 20.4.3.2
Result<Value> symbol_description(Runtime& rt, const CallInfo& info) {
  return TRY(symbol_value_of(rt, info)).as<Symbol>()->description;
}

// 20.4.3.3
Result<Value> symbol_to_string(Runtime& rt, const CallInfo& info) {
  return symbol_descriptive_string(rt, TRY(symbol_value_of(rt, info)).as<Symbol>());
}

void add_well_known_symbols(Runtime& rt, Object* constructor) {
#define X(member, text) add_property(rt, constructor, key_named(rt, text), rt.symbols.member.symbol(), kFrozen);
  SHOAL_WELL_KNOWN_SYMBOLS(X)
#undef X
}

constexpr Row kConstructorRows[] = {
    prototype_row(Intrinsic::SymbolPrototype),
    Row::method("for", symbol_for, 1),
    Row::method("keyFor", symbol_key_for, 1),
};

constexpr Row kPrototypeRows[] = {
    constructor_row(Intrinsic::Symbol),
    Row::accessor("description", symbol_description),
    Row::method("toString", symbol_to_string, 0),
    Row::method("valueOf", symbol_value_of, 0),
    Row::method("@@toPrimitive", symbol_value_of, 1).with(kOnlyConfigurable),
    Row::tag("Symbol"),
};

constexpr BuiltinObject kTables[] = {
    {.id = Intrinsic::Symbol,
     .prototype = Intrinsic::FunctionPrototype,
     .code = symbol_constructor,
     .name = "Symbol",
     .is_constructor = true,
     .properties = kConstructorRows,
     .finish = add_well_known_symbols},
    object_table(Intrinsic::SymbolPrototype, kPrototypeRows),
};

}  // namespace

Result<String*> symbol_descriptive_string(Runtime& rt, Symbol* symbol) {
  const Value description = symbol->description;
  return join_strings(rt, {"Symbol(", description.is_string() ? description.as<String>()->view(rt) : "", ")"});
}

void install_symbol(Runtime& rt) { rt.add_builtins(kTables); }

}  // namespace shoal
