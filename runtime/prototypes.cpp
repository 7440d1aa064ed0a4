#include "runtime/prototypes.h"

#include "runtime/elements.h"
#include "runtime/inline_cache.h"
#include "runtime/reporting.h"
#include "runtime/state.h"

namespace shoal {
namespace {

Dictionary& dictionary_of(Runtime& rt, Object* object) { return *dictionary_shape(rt.shape_of(object))->dictionary; }

bool holds(const Assumption* assumption) { return assumption && assumption->holds(); }

void break_chain(Dictionary& dictionary) {
  if (holds(dictionary.chain_unchanged)) dictionary.chain_unchanged->invalidate("a prototype changed");
}

bool is_never_indexed(Intrinsic id) {
  return id == Intrinsic::ArrayPrototype || id == Intrinsic::ObjectPrototype || id == Intrinsic::StringPrototype;
}

bool is_typed_array_intrinsic(Intrinsic id) {
  return id >= Intrinsic::TypedArray && id <= Intrinsic::BigUint64ArrayPrototype;
}

bool has_species_constructor(Intrinsic id) {
  return id == Intrinsic::ArrayPrototype || id == Intrinsic::PromisePrototype || id == Intrinsic::RegExpPrototype ||
         id == Intrinsic::ArrayBufferPrototype || id == Intrinsic::SharedArrayBufferPrototype ||
         is_typed_array_intrinsic(id);
}

std::optional<Protector> protector_of(Runtime& rt, Intrinsic id, PropertyKey key) {
  const bool is_under_array_iterator =
      id == Intrinsic::ArrayIteratorPrototype || id == Intrinsic::IteratorPrototype || id == Intrinsic::ObjectPrototype;
  if ((key == rt.symbols.iterator && (id == Intrinsic::ArrayPrototype || is_typed_array_intrinsic(id))) ||
      (key == rt.names.next && id == Intrinsic::ArrayIteratorPrototype) ||
      (key == rt.names.return_ && is_under_array_iterator)) {
    return Protector::ArrayIteration;
  }
  if (key == rt.symbols.species || (key == rt.names.constructor && has_species_constructor(id)))
    return Protector::Species;
  if ((key == rt.names.then && (id == Intrinsic::PromisePrototype || id == Intrinsic::ObjectPrototype)) ||
      (key == rt.names.resolve && id == Intrinsic::Promise)) {
    return Protector::PromiseThen;
  }
  return std::nullopt;
}

void break_protector(Runtime& rt, Protector which) { rt.protector(which)->invalidate("a built-in object changed"); }

bool has_protected_chain(Runtime& rt, Shape* shape) {
  return shape->prototype && is_never_indexed(dictionary_of(rt, shape->prototype).intrinsic) &&
         dictionary_of(rt, shape->prototype).intrinsic != Intrinsic::StringPrototype &&
         rt.is_intact(Protector::NoIndexedPrototypes);
}

}  // namespace

Dictionary& use_as_prototype(Runtime& rt, Object* object) {
  if (!rt.shape_of(object)->is_prototype) {
    make_dictionary(rt, object);
    // Entries that store elements must not apply to it any longer.
    prepare_change(rt, object, DictionaryShape::Reliance::Presence)->is_prototype = true;
    rt.heap.make_immovable(object);
    rt.events().report([&] {
      Shape* shape = rt.shape_of(object);
      return event::ShapeChanged{event::ShapeChanged::Kind::DictionaryChange, shape->id, summarize(rt, shape),
                                 "become a prototype", running_place(rt)};
    });
  }
  return dictionary_of(rt, object);
}

Object* prototype_of_primitive(Realm& realm, ShapeId shape) {
  constexpr Intrinsic kPrototypes[] = {Intrinsic::StringPrototype, Intrinsic::SymbolPrototype,
                                       Intrinsic::BigIntPrototype, Intrinsic::NumberPrototype,
                                       Intrinsic::BooleanPrototype};
  return realm.intrinsic(kPrototypes[shape - kStringShape]);
}

void note_property_change(Runtime& rt, DictionaryShape* shape, PropertyKey key) {
  break_chain(*shape->dictionary);
  if (shape->dictionary->intrinsic == Intrinsic::None) return;
  if (const auto protector = protector_of(rt, shape->dictionary->intrinsic, key)) break_protector(rt, *protector);
}

void note_new_element(Runtime& rt, DictionaryShape* shape) {
  break_chain(*shape->dictionary);
  if (is_never_indexed(shape->dictionary->intrinsic)) break_protector(rt, Protector::NoIndexedPrototypes);
}

void note_prototype_change(Runtime& rt, DictionaryShape* shape) {
  note_new_element(rt, shape);
  const Intrinsic id = shape->dictionary->intrinsic;
  if (id == Intrinsic::None || id == Intrinsic::Global) return;
  break_protector(rt, Protector::ArrayIteration);
  break_protector(rt, Protector::Species);
}

bool prototypes_lack_elements(Runtime& rt, Shape* shape) {
  for (; shape->prototype; shape = rt.shape_of(shape->prototype)) {
    if (has_protected_chain(rt, shape)) return true;
    if (may_have_elements(rt, shape->prototype)) return false;
  }
  return true;
}

Assumption* no_inherited_elements(Runtime& rt, Shape* shape) {
  if (has_protected_chain(rt, shape)) return rt.protector(Protector::NoIndexedPrototypes);
  return prototypes_lack_elements(rt, shape) ? cached::prototype_chain_unchanged(rt, shape) : nullptr;
}

Assumption* cached::prototype_chain_unchanged(Runtime& rt, Shape* shape) {
  // The prototypes up to the first whose assumption holds get new ones, each a consequence of the next.
  std::vector<Dictionary*> stale;
  Assumption* outer = rt.state().always_holds;
  for (Object* object = shape->prototype; object; object = rt.shape_of(object)->prototype) {
    if (object->is<Proxy>() || object->kind() == CellKind::ModuleNamespace) return nullptr;
    Dictionary& dictionary = dictionary_of(rt, object);
    if (holds(dictionary.chain_unchanged)) {
      outer = dictionary.chain_unchanged;
      break;
    }
    stale.push_back(&dictionary);
  }
  for (; !stale.empty(); stale.pop_back()) {
    Assumption* inner = Assumption::make(rt);
    outer->consequences.push_back(inner);
    outer = stale.back()->chain_unchanged = inner;
  }
  gc::keep_alive(shape);
  return outer;
}

}  // namespace shoal
