// Makes a LeafMethod (runtime/library.h) of a built-in method, given a test for the calls in which it is harmless.
#pragma once

#include "builtins/array_like.h"
#include "runtime/library.h"

namespace shoal {

using IsHarmless = bool (*)(Runtime& rt, Value receiver, Value first, Value second);

template <typename T>
bool has_receiver(Runtime&, Value receiver, Value, Value) {
  return receiver.is<T>();
}

// The method must not tell a missing argument from undefined.
template <NativeCode kMethod, IsHarmless kIsHarmless>
constexpr LeafMethod leaf_method(std::string_view name, TypeSet result = types::kValue) {
  const auto code = [](Runtime& rt, Value receiver, Value first, Value second) __attribute__((flatten)) {
    if (!kIsHarmless(rt, receiver, first, second)) return LeafMethod::kDeclined;
    const Value arguments[] = {first, second};
    return *kMethod(rt, {nullptr, receiver, kUndefined, arguments, std::size(arguments)});
  };
  return {name, kMethod, code, result};
}

constexpr LeafMethod changing_receiver(LeafMethod leaf) {
  leaf.changes_receiver = true;
  return leaf;
}

template <typename Iterator, Result<Value> (*kStep)(Runtime&, Iterator*), bool (*kIsHarmless)(Runtime&, Iterator*)>
constexpr LeafMethod leaf_iterator(std::string_view name, TypeSet result = types::kValue) {
  const auto code = [](Runtime& rt, Value receiver, Value, Value) __attribute__((flatten)) {
    auto* iterator = receiver.try_as<Iterator>();
    return iterator && kIsHarmless(rt, iterator) ? *kStep(rt, iterator) : LeafMethod::kDeclined;
  };
  return {name, iterator_next<Iterator, kStep>, code, result, true, true};
}

// Whether a step needs neither to make a shape nor to look at the stack for its realm.
inline bool can_yield_in_leaf(Runtime& rt, Value yields) {
  if (static_cast<Yields>(yields.as_int32()) != Yields::Entries) return true;
  const Realm* realm = rt.only_realm();
  return realm && realm->array_shapes[static_cast<size_t>(ElementsKind::PackedValues)];
}

inline void add_leaves(Runtime& rt, std::span<const LeafMethod> leaves) { rt.library->leaf_tables.push_back(leaves); }

}  // namespace shoal
