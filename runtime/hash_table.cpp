#include "runtime/hash_table.h"

#include <algorithm>

#include "runtime/bigint.h"
#include "runtime/operators.h"

namespace shoal {
namespace {

using Link = HashTable::Link;

Link link_to(uint32_t index) { return static_cast<Link>((index + 1) << 2 | static_cast<uint32_t>(Link::End)); }
uint32_t index_of(Link link) { return (static_cast<uint32_t>(link) >> 2) - 1; }

SHOAL_INLINE uint32_t hash_of(Runtime& rt, Value key) {
  if (!key.is_cell()) {
    const uint64_t product = (key.bits() ^ (key.bits() >> 32)) * 0x9e37'79b9'7f4a'7c15;
    return static_cast<uint32_t>(product >> 32);
  }
  if (key.is_string()) return key.as<String>()->hash(rt);
  return key.is_bigint() ? key.as<BigInt>()->hash() : rt.heap.identity_hash(key.cell());
}

}  // namespace

HashTable* HashTable::make(Runtime& rt, uint32_t capacity) {
  const size_t bytes = sizeof(HashTable) + size_t{capacity} * (sizeof(Entry) + sizeof(Link));
  auto* table = static_cast<HashTable*>(rt.heap.allocate(static_cast<uint8_t>(kKind), 0, bytes));
  table->capacity = capacity;
  std::fill_n(table->buckets(), capacity, Link::End);
  return table;
}

void HashTable::set_layout(Runtime& rt) {
  rt.heap.set_layout(static_cast<uint8_t>(kKind),
                     {.raw_begin = 1, .raw_end = offsetof(HashTable, successor) / gc::kWordSize});
}

SHOAL_INLINE HashTable::Entry* HashTable::find(Runtime& rt, Value key, uint32_t hash) {
  for (Link link = buckets()[hash & (capacity - 1)]; link != Link::End;) {
    Entry* entry = entries() + index_of(link);
    if (entry->key == key) return entry;
    if (entry->hash == hash && !entry->key.is_hole() && strictly_equal(rt, entry->key, key)) return entry;
    link = entry->next;
  }
  return nullptr;
}

HashTable::Entry* HashTable::find(Runtime& rt, Value key) {
  key = canonical_key(key);
  return find(rt, key, hash_of(rt, key));
}

SHOAL_INLINE HashTable::Entry* HashTable::append(Value key, Value value, uint32_t hash) {
  Entry* entry = entries() + used;
  *entry = {key, value, std::exchange(buckets()[hash & (capacity - 1)], link_to(used)), hash};
  ++used;
  ++size;
  return entry;
}

HashTable* HashTable::put(Runtime& rt, Value key, Value value) {
  key = canonical_key(key);
  const uint32_t hash = hash_of(rt, key);
  if (Entry* entry = find(rt, key, hash)) {
    rt.store(this, entry->value, value);
    return this;
  }
  HashTable* table = used < capacity ? this : replace_with(rt, copy(rt, size > capacity / 2 ? 2 * capacity : capacity));
  Entry* entry = table->append(key, value, hash);
  if (key.is_cell() || value.is_cell()) rt.heap.write_barrier_range(table, &entry->key, &entry->value + 1);
  return table;
}

HashTable* HashTable::remove(Runtime& rt, Entry* entry) {
  entry->key = entry->value = Value::hole();
  --size;
  while (first < used && entries()[first].key.is_hole()) ++first;
  return capacity > 32 && size < capacity / 8 ? replace_with(rt, copy(rt, capacity / 4)) : this;
}

HashTable* HashTable::clear(Runtime& rt) {
  if (size == 0) return this;
  first = used;
  return replace_with(rt, make(rt));
}

HashTable* HashTable::copy(Runtime& rt, uint32_t new_capacity) {
  HashTable* table = make(rt, new_capacity);
  for (const Entry& entry : std::span(entries(), used).subspan(first))
    if (!entry.key.is_hole()) table->append(entry.key, entry.value, entry.hash);
  return table;
}

HashTable* HashTable::replace_with(Runtime& rt, HashTable* table) {
  rt.store(this, successor, table);
  return table;
}

Result<void> Collection::put(Runtime& rt, Value key, Value value) {
  if (table->size == HashTable::kMaxSize && !table->find(rt, key)) [[unlikely]]
    return throw_range_error(rt, "{} maximum size exceeded", {kind() == CellKind::Map ? "Map" : "Set"});
  if (HashTable* current = table->put(rt, key, value); current != table) rt.store(this, table, current);
  return {};
}

bool Collection::remove(Runtime& rt, Value key) {
  HashTable::Entry* entry = table->find(rt, key);
  if (entry) rt.store(this, table, table->remove(rt, entry));
  return entry != nullptr;
}

// The entries that a cursor has passed are the first ones of the successor, less those that were removed.
void HashCursor::catch_up() {
  for (; table->successor; table = table->successor) {
    const HashTable::Entry* entries = table->entries();
    index = std::count_if(entries + table->first, entries + std::max(index, table->first),
                          [](const HashTable::Entry& entry) { return !entry.key.is_hole(); });
  }
}

}  // namespace shoal
