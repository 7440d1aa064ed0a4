// Caches for assigning and defining named properties.
#include "runtime/cache_sites.h"
#include "runtime/globals.h"
#include "runtime/inline_cache.h"
#include "runtime/own_properties.h"
#include "runtime/shape_tree.h"
#include "runtime/state.h"

namespace shoal::cached {
namespace {

// False if the entry does not cover the value.
SHOAL_INLINE bool try_store(Runtime& rt, const CacheEntry& entry, Value target, Value value) {
  if (entry.action > Action::AddOverflow || !entry.type.admit(value)) return false;
  auto* object = target.as<Object>();
  if (entry.action == Action::AddOverflow) grow_overflow(rt, object, overflow_capacity_for(entry.slot + 1));
  if (entry.action == Action::StoreInline || entry.action == Action::AddInline) {
    rt.store(object, object->word(entry.slot), value);
  } else {
    object->overflow->set(rt, entry.slot, value);
  }
  if (entry.action >= Action::AddInline) rt.store_shape(object, entry.operand.as<Shape>()->id);
  return true;
}

Result<void> store_generically(Runtime& rt, FunctionInfo* owner, Value target, PropertyKey name, Value value,
                               StoreMode mode) {
  if (mode == StoreMode::Assign) {
    TRY(set(rt, target, name, value, refusal_in(owner)));
  } else if (name.is_private() && rt.shape(target.shape_id())->find(name)) {
    return throw_type_error(rt, "Cannot initialize {} twice on the same object", {name.describe()});
  } else {
    TRY(create_data_property(rt, target.as<Object>(), name, value));
  }
  return {};
}

CacheEntry setter_entry(const Shape* shape, Value pair, Assumption* condition) {
  const Value setter = pair.as<AccessorPair>()->setter;
  if (setter.is_undefined()) return generic_entry(shape);
  return {.shape = shape->id, .action = Action::CallSetter, .condition = condition, .operand = setter};
}

// One store that missed its site. Where it can, it makes the change itself, and learns the entry from the result.
class MissedStore {
 public:
  MissedStore(Runtime& rt, FunctionInfo* owner, PropertySite& site, Object* object, PropertyKey name, StoreMode mode)
      : rt_(rt),
        owner_(owner),
        site_(site),
        object_(object),
        name_(name),
        mode_(mode),
        shape_(current_shape(rt, site, object)) {}

  // False if the store is left for the full semantics.
  bool run(Value value, KeySource source) {
    if (name_.is_index() || intercepts(shape_, name_)) return give_up();
    if (Property* own = shape_->find(name_)) return overwrite(own, value);
    if (name_.is_private() ? mode_ == StoreMode::Assign : !shape_->is_extensible) return try_inherited_setter();
    if (mode_ == StoreMode::Assign && has_inherited_obstacle()) return try_inherited_setter();
    append_property(rt_, object_, name_, value, kDefaultAttributes, source);
    learn_addition();
    return true;
  }

 private:
  bool wants_entry() const { return !is_megamorphic(site_) || (mode_ == StoreMode::Assign && !shape_->is_dictionary); }

  void learn(const CacheEntry& entry) {
    add_entry(rt_, owner_, site_, entry, name_);
    const bool is_shareable = mode_ == StoreMode::Assign && !rt_.shape(entry.shape)->is_dictionary;
    if (is_megamorphic(site_) && is_shareable && entry.action != Action::Generic)
      share_entry(rt_, rt_.state().store_cache, name_, entry);
  }

  bool give_up() {
    learn(generic_entry(shape_));
    return false;
  }

  bool overwrite(Property* property, Value value) {
    const Attributes attributes = property->attributes;
    if (mode_ == StoreMode::Define && (attributes != kDefaultAttributes || name_.is_private())) return give_up();
    if (attributes.is_accessor() && shape_->is_dictionary && wants_entry() && rely_on_presence(shape_)) {
      learn(setter_entry(shape_, read_property(rt_, object_, property), nullptr));
      return false;
    }
    if (!attributes.is_writable() || property->storage > Storage::Overflow) return give_up();

    write_property(rt_, object_, property, value);
    if (!wants_entry()) return true;
    shape_ = rt_.shape_of(object_);
    property = shape_->find(name_);
    if (property->field.is_constant || !rely_on_presence(shape_)) {
      learn(generic_entry(shape_));
    } else {
      const Action action = property->storage == Storage::Inline ? Action::StoreInline : Action::StoreOverflow;
      learn({.shape = shape_->id, .slot = property->slot, .action = action, .type = property->field.type});
    }
    return true;
  }

  // Whether a prototype may have a say in the assignment.
  bool has_inherited_obstacle() const {
    for (Shape* shape = shape_; shape->prototype;) {
      shape = rt_.shape_of(shape->prototype);
      if (intercepts(shape, name_)) return true;
      if (const Property* property = shape->find(name_)) return !property->attributes.is_writable();
    }
    return false;
  }

  bool try_inherited_setter() {
    if (mode_ == StoreMode::Define || name_.is_private() || !wants_entry()) return give_up();
    const auto [condition, holder, property] = find_inherited(rt_, owner_, shape_, name_);
    if (!condition || !holder || !property->attributes.is_accessor()) return give_up();
    learn(setter_entry(shape_, slot_of(holder, *property), condition));
    return false;
  }

  void learn_addition() {
    if (!wants_entry()) return;
    Shape* next = rt_.shape_of(object_);
    Assumption* condition = next->is_dictionary ? nullptr : additions_unchanged(rt_, tree_shape(next)->root);
    if (!condition) return learn(generic_entry(shape_));
    const Property& added = tree_shape(next)->added;
    learn({.shape = shape_->id,
           .slot = added.slot,
           .action = added.storage == Storage::Inline ? Action::AddInline : Action::AddOverflow,
           .condition = condition,
           .operand = next,
           .type = added.field.type});
  }

  Runtime& rt_;
  FunctionInfo* owner_;
  PropertySite& site_;
  Object* object_;
  PropertyKey name_;
  StoreMode mode_;
  Shape* shape_;
};

[[gnu::noinline]] Result<void> store_after_miss(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value target,
                                                PropertyKey name, Value value, StoreMode mode, bool is_computed) {
  if (auto* object = target.try_as<Object>()) {
    if (MissedStore(rt, owner, site, object, name, mode)
            .run(value, is_computed ? KeySource::Computed : KeySource::Written))
      return {};
  } else {
    add_entry(rt, owner, site, generic_entry(rt.shape(target.shape_id())), name);
  }
  return store_generically(rt, owner, target, name, value, mode);
}

}  // namespace

Assumption* additions_unchanged(Runtime& rt, TreeShape* root) {
  if (!root->additions_unchanged || !root->additions_unchanged->holds()) {
    Assumption* chain = prototype_chain_unchanged(rt, root);
    if (!chain) return nullptr;
    root->additions_unchanged = Assumption::make(rt);
    chain->consequences.push_back(root->additions_unchanged);
  }
  return root->additions_unchanged;
}

[[gnu::noinline]] Result<void> store_name(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object,
                                          PropertyKey name, Value value, StoreMode mode, bool is_computed) {
  const bool is_shared = is_megamorphic(site) && mode == StoreMode::Assign;
  const ShapeId shape = object.shape_id();
  if (const CacheEntry* entry = is_shared ? rt.state().store_cache.find(shape, name) : find_entry(site, shape)) {
    // A copy, because growing the object may collect, which empties the shared table.
    if (try_store(rt, CacheEntry(*entry), object, value)) return {};
    if (entry->action == Action::Generic) return store_generically(rt, owner, object, name, value, mode);
    if (entry->action == Action::CallSetter) {
      TRY(call(rt, entry->operand, object, {value}));
      return {};
    }
  }
  return store_after_miss(rt, owner, site, object, name, value, mode, is_computed);
}

Result<void> store_named(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object, PropertyKey name,
                         Value value) {
  if (is_megamorphic(site) && try_shared_store(rt, object, name, value)) return {};
  return store_name(rt, owner, site, object, name, value, StoreMode::Assign, false);
}

Result<void> store_shared(Runtime& rt, Value object, PropertyKey name, Value value) {
  if (try_shared_store(rt, object, name, value)) return {};
  PropertySite site{.state = PropertySite::State::Megamorphic};
  return store_name(rt, nullptr, site, object, name, value, StoreMode::Assign, false);
}

Result<void> define_named(Runtime& rt, FunctionInfo* owner, PropertySite& site, Value object, PropertyKey name,
                          Value value) {
  return store_name(rt, owner, site, object, name, value, StoreMode::Define, false);
}

Result<void> store_global(Runtime& rt, FunctionInfo* owner, GlobalSite& site, PropertyKey name, Value value) {
  if (site.cell && site.cell->is_writable && !site.cell->value.is_hole()) {
    write_cell(rt, site.cell, value);
    return {};
  }
  const Result<void> result = shoal::store_global(rt, *owner->realm, name, value, owner->description->is_strict);
  site.cell = find_global_cell(rt, *owner->realm, name);
  rt.heap.write_barrier(owner);
  return result;
}

}  // namespace shoal::cached
