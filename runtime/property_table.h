// Entries in order of creation, found by their `key`. A key's cell never moves, so its address is its hash.
#pragma once

#include <bit>
#include <vector>

#include "runtime/property_key.h"

namespace shoal {

template <typename Entry>
class PropertyTable {
 public:
  PropertyTable() = default;
  explicit PropertyTable(std::vector<Entry> entries) : entries_(std::move(entries)) { reindex(); }

  uint32_t size() const { return entries_.size(); }
  size_t bytes() const { return entries_.capacity() * sizeof(Entry) + index_.size() * sizeof(uint32_t); }
  // To remove an entry, clear its key.
  std::span<Entry> entries() { return entries_; }
  void reserve(size_t count) { entries_.reserve(count); }

  // Searches the first `count` entries.
  SHOAL_INLINE Entry* find(PropertyKey key, uint32_t count) {
    if (count <= kMaxLinearSearch) {
      for (Entry& entry : entries().first(count)) {
        if (entry.key == key) return &entry;
      }
      return nullptr;
    }
    for (size_t bucket = bucket_of(key); index_[bucket]; bucket = next(bucket)) {
      const uint32_t position = index_[bucket] - 1;
      if (entries_[position].key == key) return position < count ? &entries_[position] : nullptr;
    }
    return nullptr;
  }

  Entry& append(const Entry& entry) {
    entries_.push_back(entry);
    if (entries_.size() * 2 > index_.size()) {
      reindex();
    } else {
      add_to_index(entries_.size() - 1);
    }
    return entries_.back();
  }

 private:
  static constexpr uint32_t kMaxLinearSearch = 6;

  size_t bucket_of(PropertyKey key) const { return (key.bits() * 0x9e37'79b9'7f4a'7c15) >> shift_; }
  size_t next(size_t bucket) const { return (bucket + 1) & (index_.size() - 1); }

  void add_to_index(uint32_t position) {
    size_t bucket = bucket_of(entries_[position].key);
    while (index_[bucket]) bucket = next(bucket);
    index_[bucket] = position + 1;
  }

  void reindex() {
    if (entries_.size() <= kMaxLinearSearch) return;
    index_.assign(std::bit_ceil(entries_.size() * 3), 0);
    shift_ = 64 - std::countr_zero(index_.size());
    for (uint32_t position = 0; position < entries_.size(); ++position) {
      if (!entries_[position].key.is_empty()) add_to_index(position);
    }
  }

  std::vector<Entry> entries_;
  // Positions, counted from 1.
  std::vector<uint32_t> index_;
  int shift_ = 0;
};

}  // namespace shoal
