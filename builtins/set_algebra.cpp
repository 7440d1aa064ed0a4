// The methods of Set.prototype that take another set, or anything with `size`, `has` and `keys` (24.2.4).
#include "builtins/collections.h"

namespace shoal {
namespace {

struct Operands {
  // 24.2.1.2 GetSetRecord, after checking the receiver.
  static Result<Operands> read(Runtime& rt, const CallInfo& info) {
    SetObject* set = TRY(this_as<SetObject>(rt, info));
    Object* other = TRY(require_object(rt, info[0]));
    const double size = TRY(to_number(rt, TRY(get(rt, other, rt.names.size))));
    if (std::isnan(size))
      return throw_type_error(rt, "The 'size' property of {} is not a number", {describe(rt, other)});
    if (size <= -1) return throw_range_error(rt, "The 'size' property of {} is negative", {describe(rt, other)});
    const Value has = TRY(require_callable(rt, TRY(get(rt, other, rt.names.has))));
    const Value keys = TRY(require_callable(rt, TRY(get(rt, other, rt.names.keys))));
    return Operands{set, other, std::trunc(size), has, keys};
  }

  bool is_set_smaller() const { return set->table->size <= other_size; }
  bool set_has(Runtime& rt, Value member) const { return set->table->find(rt, member) != nullptr; }
  Result<bool> other_has(Runtime& rt, Value member) const { return to_boolean(TRY(call(rt, has, other, {member}))); }
  Result<IteratorRecord> other_members(Runtime& rt) const { return IteratorRecord::open_with_method(rt, other, keys); }
  SetObject* copy_set(Runtime& rt) const { return SetObject::make(rt, set->table->copy(rt)); }

  // Whether each member of one is, or else is not, in the other.
  Result<Value> all_of_set(Runtime& rt, bool is_in_other) const {
    for (HashCursor cursor{set->table}; const HashTable::Entry* entry = cursor.next();)
      if (TRY(other_has(rt, entry->key)) != is_in_other) return Value::boolean(false);
    return Value::boolean(true);
  }

  Result<Value> all_of_other(Runtime& rt, bool is_in_set) const {
    const IteratorRecord members = TRY(other_members(rt));
    for (;;) {
      const Value member = TRY(members.step(rt));
      if (member.is_hole()) return Value::boolean(true);
      if (set_has(rt, member) == is_in_set) continue;
      TRY(members.close(rt));
      return Value::boolean(false);
    }
  }

  SetObject* set;
  Object* other;
  double other_size;
  Value has;
  Value keys;
};

}  // namespace

// 24.2.4.5
Result<Value> set_difference(Runtime& rt, const CallInfo& info) {
  const Operands operands = TRY(Operands::read(rt, info));
  SetObject* result = operands.copy_set(rt);
  if (operands.is_set_smaller()) {
    for (HashCursor cursor{result->table}; const HashTable::Entry* entry = cursor.next();)
      if (const Value member = entry->key; TRY(operands.other_has(rt, member))) result->remove(rt, member);
    return result;
  }
  TRY(iterate(rt, TRY(operands.other_members(rt)), [&](Value member) -> Result<void> {
    result->remove(rt, member);
    return {};
  }));
  return result;
}

// 24.2.4.9
Result<Value> set_intersection(Runtime& rt, const CallInfo& info) {
  const Operands operands = TRY(Operands::read(rt, info));
  SetObject* result = SetObject::make(rt, HashTable::make(rt));
  if (operands.is_set_smaller()) {
    for (HashCursor cursor{operands.set->table}; const HashTable::Entry* entry = cursor.next();)
      if (const Value member = entry->key; TRY(operands.other_has(rt, member))) TRY(result->add(rt, member));
    return result;
  }
  TRY(iterate(rt, TRY(operands.other_members(rt)),
              [&](Value member) { return operands.set_has(rt, member) ? result->add(rt, member) : Result<void>(); }));
  return result;
}

// 24.2.4.10
Result<Value> set_is_disjoint_from(Runtime& rt, const CallInfo& info) {
  const Operands operands = TRY(Operands::read(rt, info));
  return operands.is_set_smaller() ? operands.all_of_set(rt, false) : operands.all_of_other(rt, false);
}

// 24.2.4.11
Result<Value> set_is_subset_of(Runtime& rt, const CallInfo& info) {
  const Operands operands = TRY(Operands::read(rt, info));
  return operands.is_set_smaller() ? operands.all_of_set(rt, true) : Value::boolean(false);
}

// 24.2.4.12
Result<Value> set_is_superset_of(Runtime& rt, const CallInfo& info) {
  const Operands operands = TRY(Operands::read(rt, info));
  return operands.set->table->size < operands.other_size ? Value::boolean(false) : operands.all_of_other(rt, true);
}

// 24.2.4.15
Result<Value> set_symmetric_difference(Runtime& rt, const CallInfo& info) {
  const Operands operands = TRY(Operands::read(rt, info));
  const IteratorRecord members = TRY(operands.other_members(rt));
  SetObject* result = operands.copy_set(rt);
  TRY(iterate(rt, members, [&](Value member) -> Result<void> {
    if (!operands.set_has(rt, member)) return result->add(rt, member);
    result->remove(rt, member);
    return {};
  }));
  return result;
}

// 24.2.4.16
Result<Value> set_union(Runtime& rt, const CallInfo& info) {
  const Operands operands = TRY(Operands::read(rt, info));
  const IteratorRecord members = TRY(operands.other_members(rt));
  SetObject* result = operands.copy_set(rt);
  TRY(iterate(rt, members, [&](Value member) { return result->add(rt, member); }));
  return result;
}

}  // namespace shoal
