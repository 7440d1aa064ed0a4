// What megamorphic sites use instead of entries of their own: a direct-mapped table from a shape and a name to an
// entry. It keeps nothing alive, so each major collection empties it.
#pragma once

#include <memory>

#include "runtime/feedback.h"

namespace shoal {

class SharedCache {
 public:
  CacheEntry* find(ShapeId shape, PropertyKey key) const {
    if (!rows_) return nullptr;
    Row& row = rows_[index_of(shape, key)];
    return row.key == key && row.entry.shape == shape && row.entry.applies() ? &row.entry : nullptr;
  }

  // A cell in the entry's operand must be immovable.
  void insert(PropertyKey key, const CacheEntry& entry) {
    if (!rows_) rows_ = std::make_unique<Row[]>(size_t{1} << kBits);
    rows_[index_of(entry.shape, key)] = {key, entry};
  }

  // For each shape that has lately been asked for the key.
  std::vector<CacheEntry> entries_for(PropertyKey key) const {
    std::vector<CacheEntry> entries;
    for (const Row& row : std::span(rows_.get(), rows_ ? size_t{1} << kBits : 0)) {
      if (row.key == key && row.entry.applies()) entries.push_back(row.entry);
    }
    return entries;
  }

  void clear() { rows_.reset(); }

 private:
  static constexpr int kBits = 12;

  // One cache line.
  struct alignas(64) Row {
    PropertyKey key;
    CacheEntry entry;
  };

  static size_t index_of(ShapeId shape, PropertyKey key) {
    return ((key.bits() + (uint64_t{shape} << 32)) * 0x9e37'79b9'7f4a'7c15) >> (64 - kBits);
  }

  std::unique_ptr<Row[]> rows_;
};

}  // namespace shoal
