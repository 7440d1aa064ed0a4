#include "runtime/cache_sites.h"

#include "runtime/frame.h"
#include "runtime/inline_cache.h"
#include "runtime/own_properties.h"
#include "runtime/prototypes.h"
#include "runtime/reporting.h"

namespace shoal::cached {
namespace {

using State = PropertySite::State;

// How often a dictionary's shape may have been replaced before caches stop relying on it.
constexpr uint32_t kMaxGenerationForPresence = 64;
constexpr uint32_t kMaxGenerationForAbsence = 16;

void set_state(Runtime& rt, FunctionInfo* owner, PropertySite& site, State state, PropertyKey key, ShapeId shape) {
  constexpr std::string_view kNames[] = {"uninitialized", "monomorphic", "polymorphic", "megamorphic"};
  const State old_state = std::exchange(site.state, state);
  rt.events().report([&] {
    bytecode::Offset offset = 0;
    walk_stack(rt, [&](const FrameSummary& frame) {
      if (frame.function == owner) offset = frame.offset;
      return false;
    });
    return event::CacheChanged{owner->place_of(offset), key.is_empty() ? "[]" : key.describe(),
                               kNames[static_cast<size_t>(old_state)], kNames[static_cast<size_t>(state)],
                               shape ? summarize(rt, rt.shape(shape)) : event::ShapeSummary()};
  });
}

bool rely_on(Shape* shape, DictionaryShape::Reliance reliance, uint32_t max_generation) {
  if (!shape->is_dictionary) return true;
  DictionaryShape* dictionary = dictionary_shape(shape);
  if (shape->is_deprecated || dictionary->dictionary->generation > max_generation) return false;
  dictionary->rely_on(reliance);
  return true;
}

}  // namespace

void add_entry(Runtime& rt, FunctionInfo* owner, PropertySite& site, CacheEntry entry, PropertyKey key) {
  rt.events().report([] { return event::CacheMissed(); });
  if (is_megamorphic(site)) return;
  // An entry for a deprecated shape makes way, so that such objects miss and migrate.
  uint32_t count = 0;
  entry.count = 1;
  for (uint32_t index = 0; index < site.entry_count; ++index) {
    const CacheEntry& old = site.entry(index);
    if (old.shape == entry.shape || rt.shape(old.shape)->is_deprecated) {
      entry.count += old.count;
    } else {
      site.entry(count++) = old;
    }
  }
  if (count == PropertySite::kMaxEntries) return make_megamorphic(rt, owner, site, key, entry.shape);
  if (count > 0 && !site.rest) site.rest = new CacheEntry[PropertySite::kMaxEntries - 1]();
  site.entry(count++) = entry;
  for (uint32_t index = count; index < site.entry_count; ++index) site.entry(index) = {};
  site.entry_count = count;
  rt.heap.write_barrier(owner);
  set_state(rt, owner, site, count == 1 ? State::Monomorphic : State::Polymorphic, key, entry.shape);
}

void make_megamorphic(Runtime& rt, FunctionInfo* owner, PropertySite& site, PropertyKey key, ShapeId missed) {
  if (is_megamorphic(site)) return;
  release(site);
  site.first = {};
  site.entry_count = 0;
  site.key = {};
  set_state(rt, owner, site, State::Megamorphic, key, missed);
}

void share_entry(Runtime& rt, SharedCache& cache, PropertyKey key, const CacheEntry& entry) {
  // The table holds no roots. What the entry's condition vouches for stays alive, and this keeps it in place.
  if (boxing::points_to_cell(entry.operand.bits())) rt.heap.make_immovable(entry.operand.cell());
  cache.insert(key, entry);
}

bool rely_on_presence(Shape* shape) {
  return rely_on(shape, DictionaryShape::Reliance::Presence, kMaxGenerationForPresence);
}

bool rely_on_absence(Shape* shape) {
  return rely_on(shape, DictionaryShape::Reliance::Absence, kMaxGenerationForAbsence);
}

Inherited find_inherited(Runtime& rt, FunctionInfo* owner, Shape* shape, PropertyKey name) {
  if (!rely_on_absence(shape)) return {};
  if (shape->id < kNullishShape) {
    // A primitive's shape belongs to no realm, so one that has the right prototype stands in for it.
    shape =
        Shape::initial(rt, CellKind::Ordinary, prototype_of_primitive(owner ? *owner->realm : rt.realm(), shape->id));
  }
  Inherited result;
  for (Object* object = shape->prototype; object && !result.holder; object = rt.shape_of(object)->prototype) {
    if (intercepts(rt.shape_of(object), name)) return {};
    result.property = rt.shape_of(object)->find(name);
    if (!result.property) continue;
    result.holder = object;
    if (result.property->lazy_row) read_property(rt, object, result.property);
  }
  result.condition = prototype_chain_unchanged(rt, shape);
  return result;
}

}  // namespace shoal::cached
