#include "runtime/dictionary.h"

#include <algorithm>

#include "runtime/allocation.h"
#include "runtime/named_properties.h"
#include "runtime/reporting.h"

namespace shoal {
namespace {

using Reliance = DictionaryShape::Reliance;

DictionaryShape* switch_to_new_shape(Runtime& rt, Object* object, const char* reason) {
  auto* old_shape = static_cast<ShapeBase*>(rt.shape_of(object));
  auto* shape = static_cast<DictionaryShape*>(allocate_shape(rt, *old_shape, sizeof(DictionaryShape)));
  shape->is_dictionary = true;
  old_shape->note_departure();
  rt.store_shape(object, shape->id);
  rt.events().report([&] {
    using Kind = event::ShapeChanged::Kind;
    return event::ShapeChanged{old_shape->is_dictionary ? Kind::DictionaryChange : Kind::Dictionary, old_shape->id,
                               summarize(rt, shape), reason, running_place(rt)};
  });
  return shape;
}

void update_counts(DictionaryShape* shape) {
  Dictionary& dictionary = *shape->dictionary;
  shape->property_count = dictionary.table.size();
  shape->overflow_count = Object::kFirstOverflowSlot + shape->property_count;
  const auto bytes = static_cast<ptrdiff_t>(sizeof(Dictionary) + dictionary.table.bytes());
  if (bytes != dictionary.reported_bytes) dictionary.heap.report_external(bytes - dictionary.reported_bytes);
  dictionary.reported_bytes = bytes;
}

// Closes the gaps that deleted properties left.
void compact(Runtime& rt, Object* object, DictionaryShape* shape) {
  Dictionary& dictionary = *shape->dictionary;
  const uint32_t count = dictionary.table.size() - dictionary.deleted_count;
  ValueArray* store = ValueArray::make(rt, overflow_capacity_for(Object::kFirstOverflowSlot + count));
  store->data()[Object::kElementsItem] = object->overflow->data()[Object::kElementsItem];
  std::vector<Property> kept;
  kept.reserve(count);
  for (const Property& property : dictionary.table.entries()) {
    if (property.key.is_empty()) continue;
    const uint32_t slot = Object::kFirstOverflowSlot + kept.size();
    store->data()[slot] = object->overflow->data()[property.slot];
    kept.emplace_back(property).slot = slot;
  }
  dictionary.table = PropertyTable<Property>(std::move(kept));
  dictionary.deleted_count = 0;
  rt.store(object, object->overflow, store);
  update_counts(shape);
}

}  // namespace

void DictionaryShape::trace(gc::Visitor& visitor) {
  if (!dictionary) return;
  for (Property& property : dictionary->table.entries()) {
    visitor.visit_word(reinterpret_cast<uint64_t&>(property.key));
    shoal::trace(property.field, visitor);
  }
  for (TreeShape*& root : dictionary->roots) visitor.visit(root);
  visitor.visit(dictionary->chain_unchanged);
  visitor.visit(dictionary->realm);
}

void DictionaryShape::prune(gc::WeakVisitor& visitor) {
  if (!dictionary) return;
  for (Property& property : dictionary->table.entries()) shoal::prune(property.field, visitor);
}

DictionaryShape* make_dictionary(Runtime& rt, Object* object) {
  Shape* old_shape = rt.shape_of(object);
  if (old_shape->is_dictionary) return dictionary_shape(old_shape);

  ValueArray* store =
      ValueArray::make(rt, overflow_capacity_for(Object::kFirstOverflowSlot + old_shape->property_count));
  DictionaryShape* shape = switch_to_new_shape(rt, object, "become a dictionary");
  shape->dictionary = std::make_unique<Dictionary>(rt.heap);
  shape->dictionary->table.reserve(old_shape->property_count);
  if (object->overflow) store->set(rt, Object::kElementsItem, object->overflow->data()[Object::kElementsItem]);
  for (uint32_t index = 0; index < old_shape->property_count; ++index) {
    const Property& old = *old_shape->at(index);
    Property& property = shape->dictionary->table.append({.key = old.key,
                                                          .attributes = old.attributes,
                                                          .storage = Storage::Computed,
                                                          .slot = Object::kFirstOverflowSlot + index});
    if (old.storage == Storage::Computed) continue;
    // Inline slots are left empty, so that they keep nothing alive.
    Value value = std::exchange(slot_of(object, old), Value::hole());
    property.storage = Storage::Overflow;
    generalize(rt, property.field, value);
    store->set(rt, property.slot, value);
  }
  rt.store(object, object->overflow, store);
  update_counts(shape);
  return shape;
}

DictionaryShape* prepare_change(Runtime& rt, Object* object, Reliance broken) {
  DictionaryShape* old_shape = dictionary_shape(rt.shape_of(object));
  if (old_shape->reliance < broken) return old_shape;
  DictionaryShape* shape = switch_to_new_shape(rt, object, "a dictionary changed");
  shape->dictionary = std::move(old_shape->dictionary);
  ++shape->dictionary->generation;
  old_shape->is_deprecated = true;
  old_shape->property_count = 0;
  return shape;
}

void reserve_dictionary(Runtime& rt, Object* object, uint32_t count) {
  DictionaryShape* shape = make_dictionary(rt, object);
  shape->dictionary->table.reserve(shape->property_count + count);
  grow_overflow(rt, object, overflow_capacity_for(shape->overflow_count + count));
}

Property& append_to_dictionary(Runtime& rt, Object* object, PropertyKey key, Attributes attributes) {
  DictionaryShape* shape = prepare_change(rt, object, Reliance::Absence);
  const uint32_t slot = shape->overflow_count;
  grow_overflow(rt, object, overflow_capacity_for(slot + 1));
  Property& property = shape->dictionary->table.append(
      {.key = key, .attributes = attributes, .storage = Storage::Computed, .slot = slot});
  rt.heap.marking_barrier(key.cell());
  update_counts(shape);
  return property;
}

void set_dictionary_value(Runtime& rt, Object* object, Property& property, Value value) {
  property.storage = Storage::Overflow;
  property.lazy_row = 0;
  if (dictionary_shape(rt.shape_of(object))->dictionary->uses_cells && !property.attributes.is_accessor()) {
    auto* cell = allocate_fixed<PropertyCell>(rt);
    cell->field = {};
    // The hole of an uninitialized `let` is never read, so it is no part of the type.
    if (!value.is_hole()) generalize(rt, cell->field, value);
    cell->value = value;
    cell->is_writable = property.attributes.is_writable();
    property.storage = Storage::Cell;
    value = cell;
  }
  generalize(rt, property.field, value);
  object->overflow->set(rt, property.slot, value);
}

void retire(Object* object, Property& property) {
  constexpr std::string_view kReason = "a property was deleted or redefined";
  Value& slot = object->overflow->data()[property.slot];
  if (property.storage == Storage::Cell) {
    auto* cell = slot.as<PropertyCell>();
    cell->value = Value::hole();
    notify_watchers(cell->field, kReason);
  }
  slot = Value::hole();
  notify_watchers(property.field, kReason);
  property.field = {};
}

void remove_from_dictionary(Runtime& rt, Object* object, PropertyKey key) {
  constexpr uint32_t kMinDeletedToCompact = 8;
  DictionaryShape* shape = prepare_change(rt, object, Reliance::Presence);
  Property* property = shape->find(key);
  retire(object, *property);
  property->key = {};
  const uint32_t deleted = ++shape->dictionary->deleted_count;
  if (deleted >= kMinDeletedToCompact && deleted > shape->property_count / 2) compact(rt, object, shape);
}

}  // namespace shoal
