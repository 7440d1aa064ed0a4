// The iterators of arrays, strings, maps and sets. Their methods are in builtins/, and the compiler inlines them.
#pragma once

#include "runtime/hash_table.h"

namespace shoal {

enum class Yields : uint8_t { Keys, Values, Entries };

struct ArrayIterator : Object {
  static constexpr CellKind kKind = CellKind::ArrayIterator;
  static constexpr int32_t kExhausted = -1;

  Object* iterated;
  Value index;
  Value yields;
};

struct StringIterator : Object {
  static constexpr CellKind kKind = CellKind::StringIterator;

  String* string;
  Value index;
};

template <CellKind kIteratorKind>
struct CollectionIterator : Object {
  static constexpr CellKind kKind = kIteratorKind;

  HashTable* table;  // Null once it is exhausted.
  Value index;
  Value yields;
};

using MapIterator = CollectionIterator<CellKind::MapIterator>;
using SetIterator = CollectionIterator<CellKind::SetIterator>;

}  // namespace shoal
