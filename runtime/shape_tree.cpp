#include "runtime/shape_tree.h"

#include <algorithm>

#include "runtime/dictionary.h"
#include "runtime/prototypes.h"
#include "runtime/reporting.h"
#include "runtime/state.h"

namespace shoal {
namespace {

constexpr uint32_t kTrialInlineCapacity = 48;
constexpr uint32_t kTrialObjects = 32;
// A recursive constructor may start many objects before it gives any a property.
constexpr uint32_t kMaxTrialObjects = 256;

// A key's bits are an address, so they collide neither with the bits above 48 nor with small numbers.
uint64_t property_edge(PropertyKey key, Attributes attributes, bool is_computed) {
  return key.bits() | uint64_t{attributes.bits} << 48 | uint64_t{is_computed} << 56;
}
constexpr uint64_t kForbidExtensionsEdge = 1;
uint64_t elements_edge(ElementsKind kind) { return 2 + static_cast<uint64_t>(kind); }

// An object that is not an array keeps its elements in its overflow store.
uint32_t overflow_for_elements(CellKind kind, ElementsKind elements) {
  return kind != CellKind::Array && elements <= ElementsKind::Dictionary ? Object::kFirstOverflowSlot : 0;
}

// A shape that is deprecated goes from itself to itself.
void report(Runtime& rt, const Shape* from, Shape* to, const auto& describe) {
  rt.events().report([&] {
    using Kind = event::ShapeChanged::Kind;
    return event::ShapeChanged{from == to ? Kind::Deprecation : Kind::Step, from->id, summarize(rt, to), describe(),
                               running_place(rt)};
  });
}

TreeShape* make_root(Runtime& rt, CellKind kind, Object* prototype, ElementsKind elements, uint32_t inline_capacity,
                     const FunctionInfo* constructor = nullptr) {
  const Shape like{.object_kind = kind,
                   .elements_kind = elements,
                   .is_extensible = true,
                   .prototype = prototype,
                   .overflow_count = overflow_for_elements(kind, elements)};
  auto* root = static_cast<TreeShape*>(allocate_shape(rt, like, sizeof(TreeShape)));
  root->root = root;
  root->inline_capacity = inline_capacity;
  rt.events().report([&] {
    event::ShapeChanged event{event::ShapeChanged::Kind::Root, 0, summarize(rt, root), "", running_place(rt)};
    // A prototype that was assigned seldom has the right `constructor`.
    if (constructor) event.to.constructor = constructor->name();
    return event;
  });
  return root;
}

}  // namespace

TreeShape* TreeShape::root_for(Runtime& rt, CellKind kind, Object* prototype, ElementsKind elements,
                               uint32_t inline_capacity) {
  std::vector<TreeShape*>& roots =
      prototype ? use_as_prototype(rt, prototype).roots : rt.state().roots_without_prototype;
  for (TreeShape* root : roots) {
    if (root->object_kind == kind && root->elements_kind == elements && root->inline_capacity == inline_capacity)
      return root;
  }
  return roots.emplace_back(make_root(rt, kind, prototype, elements, inline_capacity));
}

TreeShape* TreeShape::root_for_constructor(Runtime& rt, const FunctionInfo* constructor, Object* prototype) {
  use_as_prototype(rt, prototype);
  TreeShape* root = make_root(rt, CellKind::Ordinary, prototype, ElementsKind::None, kTrialInlineCapacity, constructor);
  root->is_on_trial = true;
  return root;
}

uint32_t TreeShape::words_for_new_object() {
  if (root->is_on_trial && ++root->trial_objects > (root->most_inline_used ? kTrialObjects : kMaxTrialObjects))
    end_trial();
  const uint32_t words = Object::kFirstInlineSlot + root->inline_capacity;
  if (!root->is_on_trial) object_words = words;
  return words;
}

void TreeShape::end_trial() {
  if (std::exchange(root->is_on_trial, false)) root->inline_capacity = root->most_inline_used;
}

TreeShape* TreeShape::find_transition(uint64_t key) {
  if (only_transition && only_transition->edge == key) return only_transition;
  if (!transitions) return nullptr;
  const auto found = transitions->find(key);
  return found == transitions->end() ? nullptr : found->second;
}

TreeShape* TreeShape::find_property_transition(PropertyKey key, Attributes attributes) {
  return find_transition(property_edge(key, attributes, false));
}

TreeShape* TreeShape::add_transition(Runtime& rt, Step kind, uint64_t key) {
  auto* child = static_cast<TreeShape*>(allocate_shape(rt, *this, sizeof(TreeShape)));
  child->is_deprecated = is_deprecated;
  child->step = kind;
  child->parent = this;
  child->root = root;
  child->table = table;
  child->inline_count = inline_count;
  child->has_unusual_property = has_unusual_property;
  child->edge = key;
  if (!only_transition) {
    only_transition = child;
  } else {
    if (!transitions) transitions = std::make_unique<std::unordered_map<uint64_t, TreeShape*>>();
    transitions->emplace(key, child);
  }
  return child;
}

TreeShape* TreeShape::add_property_transition(Runtime& rt, uint64_t key, const Property& property) {
  TreeShape* child = add_transition(rt, Step::AddProperty, key);
  child->added = property;
  child->added.owner = child;
  child->has_unusual_property |= property.attributes != kDefaultAttributes || property.key.is_private();
  if (!table) {
    child->table = std::make_shared<PropertyTable<TableEntry>>();
  } else if (table->size() != property_count) {
    const auto entries = table->entries().first(property_count);
    child->table = std::make_shared<PropertyTable<TableEntry>>(std::vector(entries.begin(), entries.end()));
  }
  child->table->append({property.key, &child->added});
  ++child->property_count;
  report(rt, this, child, [&] { return "add " + property.key.describe(); });
  return child;
}

TreeShape* TreeShape::with_property(Runtime& rt, PropertyKey key, Attributes attributes, Value& value) {
  TreeShape* child = find_property_transition(key, attributes);
  if (child && child->added.field.type.types == types::kInt32 && value.is_double()) {
    child->deprecate(rt);
    child = nullptr;
  }
  if (!child) {
    const bool is_inline = inline_count < root->inline_capacity;
    const uint32_t slot =
        is_inline ? Object::kFirstInlineSlot + inline_count : std::max(overflow_count, Object::kFirstOverflowSlot);
    child = add_property_transition(rt, property_edge(key, attributes, false),
                                    {.key = key,
                                     .attributes = attributes,
                                     .storage = is_inline ? Storage::Inline : Storage::Overflow,
                                     .slot = slot});
    if (is_inline) {
      root->most_inline_used = std::max(root->most_inline_used, ++child->inline_count);
    } else {
      child->overflow_count = slot + 1;
    }
  }
  generalize(rt, child->added.field, value);
  return child;
}

TreeShape* TreeShape::with_computed_property(Runtime& rt, PropertyKey key, Attributes attributes) {
  const uint64_t key_of_edge = property_edge(key, attributes, true);
  if (TreeShape* child = find_transition(key_of_edge)) return child;
  const Field anything{.type = {types::kValue}, .is_constant = false};
  return add_property_transition(
      rt, key_of_edge, {.key = key, .attributes = attributes, .storage = Storage::Computed, .field = anything});
}

// All the kinds hang off one shape, so an array's shape does not depend on the kinds that it went through.
TreeShape* TreeShape::with_elements(Runtime& rt, ElementsKind kind) {
  TreeShape* base = step == Step::ChangeElements ? parent : this;
  if (base->elements_kind == kind) return base;
  if (TreeShape* child = base->find_transition(elements_edge(kind))) return child;
  TreeShape* child = base->add_transition(rt, Step::ChangeElements, elements_edge(kind));
  child->elements_kind = kind;
  child->overflow_count = std::max(base->overflow_count, overflow_for_elements(object_kind, kind));
  report(rt, base, child, [&] { return "elements become " + std::string(name_of(kind)); });
  return child;
}

TreeShape* TreeShape::without_extensions(Runtime& rt) {
  if (TreeShape* child = find_transition(kForbidExtensionsEdge)) return child;
  TreeShape* child = add_transition(rt, Step::ForbidExtensions, kForbidExtensionsEdge);
  child->is_extensible = false;
  report(rt, this, child, [] { return "prevent extensions"; });
  return child;
}

void TreeShape::deprecate(Runtime& rt) {
  if (is_deprecated) return;
  constexpr std::string_view kReason = "a field of integers got a double";
  if (parent->only_transition == this) {
    parent->only_transition = nullptr;
  } else {
    parent->transitions->erase(edge);
  }
  if (root->additions_unchanged) root->additions_unchanged->invalidate(kReason);
  report(rt, this, this, [&] { return "deprecated: " + added.key.describe() + " holds doubles"; });

  for (std::vector<TreeShape*> pending{this}; !pending.empty();) {
    TreeShape* shape = pending.back();
    pending.pop_back();
    shape->is_deprecated = true;
    shape->note_departure();
    notify_watchers(shape->added.field, kReason);
    if (shape->only_transition) pending.push_back(shape->only_transition);
    if (!shape->transitions) continue;
    for (const auto& [key, child] : *shape->transitions) pending.push_back(child);
  }
}

void TreeShape::trace(gc::Visitor& visitor) {
  visitor.visit(parent);
  visitor.visit(enumerable_keys);
  visitor.visit(no_inherited_keys);
  visitor.visit(additions_unchanged);
  visitor.visit_word(reinterpret_cast<uint64_t&>(added.key));
  shoal::trace(added.field, visitor);
}

void TreeShape::prune(gc::WeakVisitor& visitor) {
  shoal::prune(added.field, visitor);
  if (!visitor.update(only_transition)) only_transition = nullptr;
  if (!transitions) return;
  std::erase_if(*transitions, [&](std::pair<uint64_t, TreeShape*> entry) { return !visitor.update(entry.second); });
}

}  // namespace shoal
