// Inline cache entries become shape guards and direct loads and stores.
#include "jit/builder/builder.h"
#include "runtime/inline_cache.h"
#include "runtime/state.h"

namespace shoal::jit {

namespace op = bytecode::op;

namespace {

using Action = CacheEntry::Action;

// Whether one piece of code can serve both entries.
bool are_alike(const CacheEntry& a, const CacheEntry& b) {
  if (a.action != b.action || a.slot != b.slot || a.operand != b.operand) return false;
  switch (a.action) {
    case Action::StoreInline:
    case Action::StoreOverflow:
      return a.type.types == b.type.types && a.type.shape == b.type.shape;
    case Action::StoreElement:
    case Action::LoadElement:
    case Action::HasElement:
      if (!is_dense(a.elements_kind) || !is_dense(b.elements_kind)) return a.elements_kind == b.elements_kind;
      if (a.is_array != b.is_array || is_double(a.elements_kind) != is_double(b.elements_kind)) return false;
      return a.action != Action::StoreElement || is_int32(a.elements_kind) == is_int32(b.elements_kind);
    default:
      return true;
  }
}

bool is_generic(const CacheEntry& entry) { return entry.action == Action::Generic; }

bool is_for_immediate(const CacheEntry& entry) {
  return entry.shape == kNumberShape || entry.shape == kBooleanShape || entry.shape == kNullishShape;
}

// A site's first arrays may have held only int32s. Once one of them has been widened, its allocation site makes no more
// of those, and code for them would only keep the loop from being optimized.
void drop_outgrown_arrays(std::vector<CacheEntry>& entries) {
  constexpr uint64_t kRarity = 32;
  const auto is_access = [](const CacheEntry& entry) { return entry.is_array && is_dense(entry.elements_kind); };
  if (entries.size() < 2 || !std::ranges::all_of(entries, is_access)) return;
  const CacheEntry commonest = std::ranges::max(entries, {}, &CacheEntry::count);
  std::erase_if(entries, [&](const CacheEntry& entry) {
    return is_int32(entry.elements_kind) && !is_int32(commonest.elements_kind) &&
           entry.count * kRarity < commonest.count;
  });
}

}  // namespace

// The entries that can apply to this receiver, or none if the runtime has to do the access.
std::optional<Builder::Entries> Builder::usable_entries(PropertySite& site, Node* receiver, bool keeps_generic) {
  if (!may_guess()) return std::nullopt;
  if (site.saw_deprecated_shape && failures().has(ExitReason::WrongShape))
    call_repeatable(HELPER(helpers::migrate_if_deprecated), {receiver});
  const std::optional<Facts::Shaped> known = known_shapes(receiver);
  Entries entries;
  for (uint32_t i = 0; i < site.entry_count; ++i) {
    const CacheEntry& entry = site.entry(i);
    Shape* shape = rt_.shape(entry.shape);
    const bool is_possible =
        known ? std::ranges::count(known->shapes, shape) != 0 : narrowed(receiver)->type.may_be(type_of_shape(shape));
    if (!is_possible || !entry.applies() || shape->is_deprecated) continue;
    if ((is_generic(entry) && !keeps_generic) || (is_typed(entry.elements_kind) && !has_inline_access(entry)))
      return std::nullopt;
    entries.push_back(entry);
  }
  if (!known && may_guess(ExitReason::WrongShape)) drop_outgrown_arrays(entries);
  if (std::ranges::all_of(entries, is_generic) ||
      (entries.size() > 1 && std::ranges::any_of(entries, is_for_immediate)))
    return std::nullopt;
  return entries;
}

// Where the graph knows the shape, what the site has seen elsewhere does not matter.
std::optional<Builder::Entries> Builder::planned_loads(Node* receiver, PropertyKey name) {
  std::vector<Shape*> shapes;
  if (const auto known = known_shapes(receiver)) {
    shapes = known->shapes;
  } else if (Object* object = heap_.constant_as<Object>(receiver); object && may_guess(ExitReason::WrongShape)) {
    shapes = {rt_.shape_of(object)};
  }
  Entries entries;
  for (Shape* shape : shapes) {
    if (shape->is_deprecated) return std::nullopt;
    entries.push_back(cached::plan_load(rt_, function_, shape, name));
    entries.back().count = 1;
    if (entries.back().action == Action::Generic) return std::nullopt;
  }
  return entries.empty() || !may_guess() ? std::nullopt : std::optional(entries);
}

// Class hierarchy analysis, for a site that has seen too many shapes. If all the classes that have the name agree on
// it, as subclasses do on an inherited method or field, one test for all of their shapes will do. Nothing checks the
// method itself: an override breaks the entries' conditions, and so invalidates the code.
std::optional<Builder::Entries> Builder::family_loads(PropertyKey name) {
  constexpr size_t kLargestFamily = 24;
  if (building_.request.tier != Tier::Llvm || failures().count > 0) return std::nullopt;
  Entries entries;
  for (const CacheEntry& seen : rt_.state().load_cache.entries_for(name)) {
    Shape* shape = rt_.shape(seen.shape);
    if (shape->is_deprecated) continue;
    const bool is_plain =
        seen.action == Action::Constant || seen.action == Action::LoadInline || seen.action == Action::CallGetter;
    if (!is_plain || !type_of_shape(shape).is(types::kObject) || entries.size() == kLargestFamily) return std::nullopt;
    entries.push_back(cached::plan_load(rt_, function_, shape, name));
    entries.back().count = static_cast<uint32_t>(0.5 / weight_);
    if (entries.back().action != seen.action || !are_alike(entries.back(), entries[0])) return std::nullopt;
  }
  if (entries.size() <= PropertySite::kMaxEntries) return std::nullopt;
  a_.graph().pass.done(a_.origin, "{} has one implementation for {} shapes", name.describe(), entries.size());
  return entries;
}

// Tests for the commonest shapes first, and guards for the last. If some entry is generic, all the rest go that way.
Node* Builder::dispatch(Node* receiver, Entries entries,
                        const std::function<Node*(Node* receiver, const Entries& group)>& build,
                        const std::function<Node*()>& generic) {
  std::ranges::sort(entries, [](const CacheEntry& a, const CacheEntry& b) {
    return std::pair(b.count, a.shape) < std::pair(a.count, b.shape);
  });
  double remaining = 0;
  for (const CacheEntry& entry : entries) {
    heap_.assume(entry.condition);
    remaining += entry.count + 1.0;
  }
  const bool has_generic = std::erase_if(entries, is_generic) != 0;
  if (is_for_immediate(entries[0])) return build(expect(receiver, type_of_shape(rt_.shape(entries[0].shape))), entries);

  for (Join done;;) {
    Entries group;
    std::ranges::copy_if(entries, std::back_inserter(group),
                         [&](const CacheEntry& entry) { return are_alike(entry, entries[0]); });
    std::erase_if(entries, [&](const CacheEntry& entry) { return are_alike(entry, group[0]); });
    std::vector<Shape*> shapes;
    ir::Type type = types::kNone;
    double count = 0;
    for (const CacheEntry& entry : group) {
      Shape* shape = shapes.emplace_back(rt_.shape(entry.shape));
      type = type | ir::Type(type_of_shape(shape),
                             heap_.is_stable(shape) && type_of_shape(shape).is(types::kObject) ? shape->id : 0);
      count += entry.count + 1.0;
    }
    if (entries.empty() && !has_generic) return finish(done, build(expect_shapes(receiver, shapes), group));

    Node* cell = expect(receiver, types::kCell, ExitReason::WrongShape);
    checkpoint();
    Fork others = fork_unless(a_.add(Op::HasShape, {cell}, shape_list(shapes)), count / remaining);
    remaining -= count;
    Node* matched = a_.narrow(cell, type);
    learn_shapes(matched, shapes);
    jump(done, {build(matched, group)});
    resume(std::move(others));
    if (entries.empty()) return finish(done, generic());
  }
}

Node* Builder::load_field(Node* object, PropertyKey name, const Entries& group) {
  std::optional<FieldView> field;
  for (const CacheEntry& entry : group) {
    const FieldView other = heap_.view(*rt_.shape(entry.shape)->find(name));
    if (!field) field = other;
    field->type = field->type | other.type;
    field->access.flags &= other.access.flags;
    field->is_constant &= other.is_constant;
  }
  if (Object* constant = heap_.constant_as<Object>(object);
      constant && field->is_constant && group.size() == 1 && constant->shape_id == group[0].shape) {
    return heap_.constant(field->is_inline ? constant->word(group[0].slot) : constant->overflow->data()[group[0].slot]);
  }
  return a_.load(field->is_inline ? object : a_.load(object, heap_.overflow(), types::kInternal), field->access,
                 field->type);
}

// `receiver` is a getter's `this`, or null if that is the object.
Node* Builder::load_property(Node* object, Node* receiver, PropertyKey name, const Entries& entries) {
  return dispatch(object, entries, [&](Node* checked, const Entries& group) -> Node* {
    const CacheEntry& entry = group[0];
    switch (entry.action) {
      case Action::LoadInline:
      case Action::LoadOverflow:
        return load_field(checked, name, group);
      case Action::LoadFromHolder: {
        const FieldView field = heap_.view(*rt_.shape_of(entry.operand.cell())->find(name));
        return a_.load(a_.load(heap_.constant(entry.operand), heap_.overflow(), types::kInternal), field.access,
                       field.type);
      }
      case Action::CallGetter:
        return call(
            {heap_.constant(entry.operand), receiver ? receiver : checked, {}, undefined(), nullptr, entry.count});
      case Action::ArrayLength: {
        if (std::ranges::all_of(
                group, [&](const CacheEntry& each) { return is_dense(rt_.shape(each.shape)->elements_kind); })) {
          return box(array_length(checked));
        }
        return box_uint32(a_.load(checked, heap_.array_length()), false);
      }
      case Action::StringLength:
        return box(string_length(checked));
      case Action::TypedArrayLength:
        return box(typed_length(checked));
      default:
        SHOAL_CHECK(entry.action == Action::Constant);
        return heap_.constant(entry.operand);
    }
  });
}

Node* Builder::load_named(Node* object, Node* receiver, uint32_t name, PropertySite& site) {
  if (exit_if_unreached(site.state != PropertySite::State::Uninitialized)) return undefined();
  const PropertyKey key = function_->name_at(name);
  if (Callable* constructor = heap_.constant_as<Callable>(object); constructor && key == rt_.names.prototype) {
    if (Node* prototype = constant_prototype(constructor)) return prototype;
  }
  std::optional<Entries> entries =
      site.state == PropertySite::State::Monomorphic ? std::nullopt : planned_loads(object, key);
  if (!entries) entries = usable_entries(site, object);
  if (!entries) entries = planned_loads(object, key);
  if (!entries && !receiver && site.state == PropertySite::State::Megamorphic) entries = family_loads(key);
  if (entries) return load_property(object, receiver, key, *entries);
  Node* key_node = heap_.constant(function_->constants[name]);
  if (receiver)
    return call_helper(HELPER(cached::load_super), {owner(), address_of(&site), object, key_node, receiver});
  return call_helper(HELPER(cached::load_named), {owner(), address_of(&site), object, key_node});
}

void Builder::visit(const op::LdaNamedProperty& op) {
  acc() = load_named(reg(op.object), nullptr, op.name, site<PropertySite>(op.site));
}
void Builder::visit(const op::LdaNamedPropertyFromSuper& op) {
  acc() = load_named(acc(), reg(op.receiver), op.name, site<PropertySite>(op.site));
}

// The value as a field of this type holds it.
Node* Builder::admit(Node* value, ir::Type type) {
  if (type.set == types::kDouble) return box(to_double(value));
  value = expect(value, type.set | (type.set == types::kValue ? types::kAny : types::kNone));
  // Once the shape is unstable, nobody relies on it any more, and the type does not have it.
  if (!type.shape || !value->type.may_be(types::kObject) || value->type.shape == type.shape) return value;
  checkpoint();
  const auto check = [&] {
    expect_shapes(assume_type(value, types::kObject), {rt_.shape(type.shape)});
    return value;
  };
  const bool may_be_other_cell = value->type.may_be(types::kCell - types::kObject);
  return choose(a_.is(value, may_be_other_cell ? types::kObject : types::kCell), check, [&] { return value; });
}

void Builder::store_property(Node* object, PropertyKey name, Node* value, const Entries& entries) {
  dispatch(object, entries, [&](Node* checked, const Entries& group) {
    const CacheEntry& entry = group[0];
    if (entry.action == Action::CallSetter) {
      call({heap_.constant(entry.operand), checked, {value}, undefined(), nullptr, entry.count});
      return value;
    }
    Shape* target =
        entry.action == Action::AddInline || entry.action == Action::AddOverflow ? entry.operand.as<Shape>() : nullptr;
    // The fields may have grown apart since their entries were made.
    std::vector<FieldView> fields;
    for (const CacheEntry& each : group)
      fields.push_back(heap_.view(*(target ? target : rt_.shape(each.shape))->find(name)));
    Node* admitted = value;
    for (const FieldView& field : fields) {
      Node* encoded = admit(value, field.type);
      if (admitted == value || field.type.set == types::kDouble) admitted = encoded;
    }

    Node* base = checked;
    if (!fields[0].is_inline) {
      const uint32_t capacity = target ? overflow_capacity_for(target->overflow_count) : 0;
      if (capacity > overflow_capacity_for(rt_.shape(entry.shape)->overflow_count)) {
        call_leaf(HELPER(grow_overflow), {checked, a_.int32(static_cast<int32_t>(capacity))}, {},
                  {.writes = heap_.overflow().alias});
      }
      base = a_.load(checked, heap_.overflow(), types::kInternal);
    }
    store(base, nullptr, fields[0].access, admitted, checked);
    if (target) change_shape(checked, target);
    return value;
  });
}

void Builder::store_named(Register object, uint32_t name, PropertySite& site, Helper generic) {
  if (exit_if_unreached(site.state != PropertySite::State::Uninitialized)) return;
  if (const std::optional<Entries> entries = usable_entries(site, reg(object)))
    return store_property(reg(object), function_->name_at(name), acc(), *entries);
  call_helper(generic, {owner(), address_of(&site), reg(object), heap_.constant(function_->constants[name]), acc()});
}

void Builder::visit(const op::StaNamedProperty& op) {
  store_named(op.object, op.name, site<PropertySite>(op.site), HELPER(cached::store_named));
}
void Builder::visit(const op::DefineNamedProperty& op) {
  store_named(op.object, op.name, site<PropertySite>(op.site), HELPER(cached::define_named));
}

void Builder::expect_key(Node* key, PropertyKey expected) {
  Node* constant = heap_.constant(expected.cell());
  guard(
      expected.is_symbol() ? a_.add(Op::Equal, {key, constant}) : strings_equal(expect(key, types::kString), constant),
      ExitReason::WrongValue);
}

Node* Builder::load_keyed(Node* object, Node* key, PropertySite& site, Helper generic) {
  if (exit_if_unreached(site.state != PropertySite::State::Uninitialized)) return undefined();
  const auto in_full = [&] { return call_helper(generic, {owner(), address_of(&site), object, key}); };
  const std::optional<Entries> entries = usable_entries(site, object, site.key.is_empty());
  if (!entries) return in_full();
  if (!site.key.is_empty()) {
    expect_key(key, site.key);
    return load_property(object, nullptr, site.key, *entries);
  }
  Node* index = to_index(key, site);
  return dispatch(
      object, *entries, [&](Node* checked, const Entries& group) { return load_element(checked, index, group, site); },
      in_full);
}

void Builder::visit(const op::LdaKeyedProperty& op) {
  acc() = load_keyed(reg(op.object), acc(), site<PropertySite>(op.site), HELPER(cached::load_keyed));
}
void Builder::visit(const op::TestIn& op) {
  acc() = load_keyed(acc(), reg(op.key), site<PropertySite>(op.site), HELPER(cached::has_keyed));
}

void Builder::store_keyed(Register object, Register key, PropertySite& site, Helper generic) {
  if (exit_if_unreached(site.state != PropertySite::State::Uninitialized)) return;
  const auto in_full = [&] {
    call_helper(generic, {owner(), address_of(&site), reg(object), reg(key), acc()});
    return acc();
  };
  const std::optional<Entries> entries = usable_entries(site, reg(object), site.key.is_empty());
  if (!entries) {
    in_full();
  } else if (!site.key.is_empty()) {
    expect_key(reg(key), site.key);
    store_property(reg(object), site.key, acc(), *entries);
  } else {
    Node* index = to_index(reg(key), site);
    dispatch(
        reg(object), *entries,
        [&](Node* checked, const Entries& group) {
          store_element(checked, index, acc(), group, site, generic);
          return acc();
        },
        in_full);
  }
}

void Builder::visit(const op::StaKeyedProperty& op) {
  store_keyed(op.object, op.key, site<PropertySite>(op.site), HELPER(cached::store_keyed));
}
void Builder::visit(const op::DefineKeyedProperty& op) {
  store_keyed(op.object, op.key, site<PropertySite>(op.site), HELPER(cached::define_keyed));
}

// For the instructions whose result depends on nothing but the shape, or is a length.
Node* Builder::load_cached(Node* object, PropertySite& site, Helper generic) {
  if (exit_if_unreached(site.state != PropertySite::State::Uninitialized)) return undefined();
  const std::optional<Entries> entries = usable_entries(site, object);
  return entries ? load_property(object, nullptr, {}, *entries)
                 : call_helper(generic, {owner(), address_of(&site), object});
}

void Builder::visit(const op::LdaPrototype& op) {
  if (Object* object = heap_.constant_as<Object>(acc()); object && may_guess(ExitReason::WrongShape)) {
    Shape* shape = rt_.shape_of(object);
    expect_shapes(acc(), {shape});
    acc() = heap_.constant(shape->prototype ? Value(shape->prototype) : Value::null());
  } else {
    acc() = load_cached(acc(), site<PropertySite>(op.site), HELPER(cached::load_prototype));
  }
}

void Builder::visit(const op::TestArrayIterable& op) {
  acc() = load_cached(reg(op.iterable), site<PropertySite>(op.site), HELPER(cached::test_array_iterable));
}
void Builder::visit(const op::LdaIterationLength& op) {
  acc() = load_cached(reg(op.array), site<PropertySite>(op.site), HELPER(cached::load_iteration_length));
}

}  // namespace shoal::jit
