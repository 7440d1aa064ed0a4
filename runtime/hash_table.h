// The table behind Map and Set: chained hashing over entries that stay in order of insertion.
//
//   header | counts | successor | entries (key, value, hash and link) ... | buckets ...
//
// Removing an entry leaves a hole. Growing, shrinking and clearing make a new table, and leave the old one as it was
// but for a pointer to its successor, so that a cursor can work out where it now stands.
#pragma once

#include "runtime/runtime.h"

namespace shoal {

struct HashTable : Cell {
  static constexpr CellKind kKind = CellKind::HashTable;
  static constexpr uint32_t kMaxSize = 1U << 24;

  // A position in a chain. Bit 1 is always set, so the collector takes no word that starts with a link for a pointer.
  enum class Link : uint32_t { End = 2 };

  struct Entry {
    Value key;  // The hole once removed. Numbers are int32 where possible, and never negative zero.
    Value value;
    Link next;
    uint32_t hash;
  };

  static HashTable* make(Runtime& rt, uint32_t capacity = 4);
  static void set_layout(Runtime& rt);

  // Keys are compared by SameValueZero. The entry is valid until the next change.
  Entry* find(Runtime& rt, Value key);

  // Each of these returns the table to use from now on.
  [[nodiscard]] HashTable* put(Runtime& rt, Value key, Value value);
  [[nodiscard]] HashTable* remove(Runtime& rt, Entry* entry);
  [[nodiscard]] HashTable* clear(Runtime& rt);

  HashTable* copy(Runtime& rt) { return copy(rt, capacity); }
  Entry* entries() { return reinterpret_cast<Entry*>(this + 1); }

  uint32_t capacity;  // A power of two, and the number of buckets too.
  uint32_t size;
  uint32_t used;   // Entries, holes included.
  uint32_t first;  // Every entry before this one is a hole. Saves a queue from rescanning them.
  HashTable* successor;

 private:
  Link* buckets() { return reinterpret_cast<Link*>(entries() + capacity); }
  Entry* find(Runtime& rt, Value key, uint32_t hash);
  Entry* append(Value key, Value value, uint32_t hash);
  HashTable* copy(Runtime& rt, uint32_t new_capacity);
  HashTable* replace_with(Runtime& rt, HashTable* table);
};

// Visits a table's entries in order, whatever changes it meanwhile.
struct HashCursor {
  // Null at the end.
  HashTable::Entry* next() {
    if (table->successor) [[unlikely]]
      catch_up();
    for (index = std::max(index, table->first); index < table->used;) {
      HashTable::Entry* entry = table->entries() + index++;
      if (!entry->key.is_hole()) return entry;
    }
    return nullptr;
  }

  void catch_up();

  HashTable* table;
  uint32_t index = 0;
};

// A Map or a Set. A Set's entries hold each member as both key and value.
struct Collection : Object {
  static bool has_kind(CellKind kind) { return kind == CellKind::Map || kind == CellKind::Set; }

  // Throws a RangeError past HashTable::kMaxSize.
  Result<void> put(Runtime& rt, Value key, Value value);
  bool remove(Runtime& rt, Value key);

  HashTable* table;
};

// The form in which a table holds a key.
inline Value canonical_key(Value key) {
  if (!key.is_double()) return key;
  return std::isnan(key.as_double()) ? Value::nan() : Value::number(key.as_double() + 0.0);
}

}  // namespace shoal
