#include "runtime/builtin_objects.h"

#include "runtime/allocation.h"
#include "runtime/computed_properties.h"
#include "runtime/prototypes.h"
#include "runtime/state.h"

namespace shoal {
namespace {

constexpr std::string_view kSymbolPrefix = "@@";

class BuildingScope {
 public:
  BuildingScope(Runtime& rt, Realm* realm) : state_(rt.state()), outer_(std::exchange(state_.building_realm, realm)) {}
  ~BuildingScope() { state_.building_realm = outer_; }

 private:
  RuntimeState& state_;
  Realm* outer_;
};

PropertyKey key_of(Runtime& rt, std::string_view name) {
  if (!name.starts_with(kSymbolPrefix)) return PropertyKey::from_name(intern(rt, name));
  name.remove_prefix(kSymbolPrefix.size());
#define X(member, text) \
  if (name == (text)) return rt.symbols.member;
  SHOAL_WELL_KNOWN_SYMBOLS(X)
#undef X
  SHOAL_UNREACHABLE();
}

NativeFunction* make_function(Runtime& rt, const BuiltinProperty& row, NativeCode code, std::string_view prefix,
                              uint32_t length) {
  std::string name(prefix);
  if (row.name.starts_with(kSymbolPrefix)) {
    name.append("[Symbol.").append(row.name.substr(kSymbolPrefix.size())).append("]");
  } else {
    name += row.name;
  }
  NativeFunction* function = NativeFunction::make(rt, code, intern(rt, std::string_view(name)), length);
  if (code == row.code) function->known = row.known;
  return function;
}

Value make_value(Runtime& rt, const BuiltinProperty& row) {
  switch (row.kind) {
    case BuiltinProperty::Kind::Method:
      return make_function(rt, row, row.code, "", row.length);
    case BuiltinProperty::Kind::Accessor: {
      const Value getter = row.code ? make_function(rt, row, row.code, "get ", 0) : Value::undefined();
      const Value setter = row.setter ? make_function(rt, row, row.setter, "set ", 1) : Value::undefined();
      auto* pair = allocate_cell<AccessorPair>(rt);
      pair->getter = getter;
      pair->setter = setter;
      return pair;
    }
    case BuiltinProperty::Kind::Number:
      return Value::number(row.number);
    case BuiltinProperty::Kind::String:
      return intern(rt, row.text);
    case BuiltinProperty::Kind::Intrinsic:
      return rt.intrinsic(row.intrinsic);
    case BuiltinProperty::Kind::Undefined:
      return Value::undefined();
  }
  SHOAL_UNREACHABLE();
}

Object* make_bare_object(Runtime& rt, const BuiltinObject& table) {
  // A function whose table names no prototype inherits from Function.prototype.
  const bool is_plain_function =
      table.code && table.prototype == Intrinsic::ObjectPrototype && table.id != Intrinsic::FunctionPrototype;
  const Intrinsic parent = is_plain_function ? Intrinsic::FunctionPrototype : table.prototype;
  Object* prototype = parent == Intrinsic::None ? nullptr : rt.intrinsic(parent);
  if (table.code) {
    NativeFunction* function = make_native_function(rt, function_shape(rt, CellKind::NativeFunction, prototype),
                                                    table.code, intern(rt, table.name), table.length);
    function->known = table.known;
    function->is_constructor = table.is_constructor;
    return function;
  }
  if (table.kind == CellKind::Array) return allocate_object<Array>(rt, prototype);
  if (!PrimitiveWrapper::has_kind(table.kind)) return allocate_object(rt, table.kind, prototype, sizeof(Object));
  auto* wrapper = static_cast<PrimitiveWrapper*>(allocate_object(rt, table.kind, prototype, sizeof(PrimitiveWrapper)));
  wrapper->primitive = table.kind == CellKind::StringObject   ? Value(rt.names.empty.string())
                       : table.kind == CellKind::NumberObject ? Value::int32(0)
                                                              : Value::boolean(false);
  return wrapper;
}

}  // namespace

void add_lazy_properties(Runtime& rt, Realm& realm, Object* object, std::span<const BuiltinProperty> rows) {
  reserve_dictionary(rt, object, rows.size());
  Dictionary& dictionary = *dictionary_shape(rt.shape_of(object))->dictionary;
  dictionary.rows = rows;
  dictionary.realm = &realm;
  rt.heap.marking_barrier(&realm);
  for (size_t index = 0; index < rows.size(); ++index) {
    Attributes attributes = rows[index].attributes;
    if (rows[index].kind == BuiltinProperty::Kind::Accessor) attributes.bits |= Attributes::kAccessor;
    append_to_dictionary(rt, object, key_of(rt, rows[index].name), attributes).lazy_row = index + 1;
  }
}

void make_lazy_property(Runtime& rt, Object* object, Property& property) {
  const Dictionary& dictionary = *dictionary_shape(rt.shape_of(object))->dictionary;
  const BuildingScope scope(rt, dictionary.realm);
  set_dictionary_value(rt, object, property, make_value(rt, dictionary.rows[property.lazy_row - 1]));
}

Object* Realm::make_intrinsic(Intrinsic id) {
  Runtime& rt = *runtime;
  const BuildingScope scope(rt, this);
  const BuiltinObject* table = rt.state().builtins[static_cast<size_t>(id)];
  SHOAL_CHECK(table);
  Object* object = make_bare_object(rt, *table);
  rt.store(this, intrinsics[static_cast<size_t>(id)], object);

  // Treated as a prototype from the start, since the protectors must hear of every change.
  Dictionary& dictionary = use_as_prototype(rt, object);
  dictionary.uses_cells = id == Intrinsic::Global;
  add_lazy_properties(rt, *this, object, table->properties);
  if (table->finish) table->finish(rt, object);
  dictionary.intrinsic = id;
  return object;
}

}  // namespace shoal
