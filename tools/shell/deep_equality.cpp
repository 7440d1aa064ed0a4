#include "tools/shell/deep_equality.h"

#include "builtins/collections.h"
#include "runtime/operators.h"
#include "runtime/typed_array.h"
#include "tools/shell/host.h"

namespace shoal::shell {
namespace {

class Comparison {
 public:
  Comparison(Runtime& rt, Strictness strictness)
      : rt_(rt), is_strict_(strictness == Strictness::Strict), in_progress_(rt.heap) {}

  Result<bool> equal(Value a, Value b) {
    if (same_value(rt_, a, b)) return true;
    if (!a.is_object() || !b.is_object())
      return is_strict_ || a.is_object() || b.is_object() ? false : loosely_equal(rt_, a, b);
    if (a.is_callable() || b.is_callable()) return false;
    // A cycle is equal unless something else differs.
    for (size_t index = 0; index < in_progress_.size(); index += 2) {
      if (in_progress_[index] == a && in_progress_[index + 1] == b) return true;
    }
    TRY(rt_.check_stack());
    in_progress_.insert(in_progress_.end(), {a, b});
    const bool result =
        TRY(equal_contents(a.as<Object>(), b.as<Object>())) && TRY(equal_properties(a.as<Object>(), b.as<Object>()));
    in_progress_.resize(in_progress_.size() - 2);
    return result;
  }

 private:
  static CellKind kind_of(Object* object) {
    while (object->is<Proxy>() && object->as<Proxy>()->target) object = object->as<Proxy>()->target;
    return object->kind() == CellKind::MappedArguments ? CellKind::Arguments : object->kind();
  }

  Result<bool> equal_in(Object* a, Object* b, std::initializer_list<PropertyKey> names) {
    for (const PropertyKey name : names) {
      const Value left = TRY(get(rt_, a, name));
      if (!TRY(equal(left, TRY(get(rt_, b, name))))) return false;
    }
    return true;
  }

  // All but the enumerable properties.
  Result<bool> equal_contents(Object* a, Object* b) {
    if (kind_of(a) != kind_of(b) || (is_strict_ && TRY(get_prototype(rt_, a)) != TRY(get_prototype(rt_, b))))
      return false;
    const Names& names = rt_.names;
    switch (kind_of(a)) {
      case CellKind::Array:
        return equal_in(a, b, {names.length});
      case CellKind::TypedArray:
        return equal_in(a, b, {rt_.symbols.to_string_tag});
      case CellKind::RegExp:
        return equal_in(a, b, {names.source, names.flags, names.last_index});
      case CellKind::Error:
        return equal_in(a, b, {names.name, names.message, names.cause, names.errors});
      case CellKind::Date:
        return same_value(rt_, TRY(invoke(rt_, a, names.value_of)), TRY(invoke(rt_, b, names.value_of)));
      case CellKind::ArrayBuffer:
      case CellKind::DataView:
        return bytes_of(a) == bytes_of(b);
      case CellKind::WeakMap:
      case CellKind::WeakSet:
      case CellKind::Promise:
        return false;
      default:
        if (a->is<Collection>() && b->is<Collection>())
          return equal_entries(a->as<Collection>()->table, b->as<Collection>()->table);
        if (!a->is<PrimitiveWrapper>() || !b->is<PrimitiveWrapper>()) return true;
        return same_value(rt_, a->as<PrimitiveWrapper>()->primitive, b->as<PrimitiveWrapper>()->primitive);
    }
  }

  // In any order. Each entry of one table uses up an equal entry of the other.
  Result<bool> equal_entries(HashTable* a, HashTable* b) {
    if (a->size != b->size) return false;
    HashTable* unmatched = b->copy(rt_);
    for (HashCursor left{a}; const HashTable::Entry* entry = left.next();) {
      HashTable::Entry* match = unmatched->find(rt_, entry->key);
      if (!match || !TRY(equal(entry->value, match->value))) {
        for (HashCursor right{unmatched}; (match = right.next());) {
          if (TRY(equal(entry->key, match->key)) && TRY(equal(entry->value, match->value))) break;
        }
      }
      if (!match) return false;
      unmatched = unmatched->remove(rt_, match);
    }
    return true;
  }

  Result<bool> is_compared(Object* object, PropertyKey key) {
    if (key.is_symbol() && !is_strict_) return false;
    const std::optional<PropertyDescriptor> descriptor = TRY(get_own_property(rt_, object, key));
    return descriptor && *descriptor->enumerable;
  }

  Result<bool> equal_properties(Object* a, Object* b) {
    KeyList keys(rt_.heap);
    TRY(own_keys(rt_, b, keys));
    for (const PropertyKey key : keys) {
      if (TRY(is_compared(b, key)) && !TRY(is_compared(a, key))) return false;
    }
    keys.clear();
    TRY(own_keys(rt_, a, keys));
    for (const PropertyKey key : keys) {
      if (TRY(is_compared(a, key)) && !(TRY(is_compared(b, key)) && TRY(equal_in(a, b, {key})))) return false;
    }
    return true;
  }

  Runtime& rt_;
  bool is_strict_;
  // Pairs.
  ValueList in_progress_;
};

}  // namespace

Result<bool> deeply_equal(Runtime& rt, Value a, Value b, Strictness strictness) {
  return Comparison(rt, strictness).equal(a, b);
}

}  // namespace shoal::shell
