// The values of ephemerons whose keys are still white, by key. It is a hash table with its chains in one array, because
// a long chain of ephemerons puts millions of entries here and takes them out one at a time.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "gc/cell.h"

namespace shoal::gc {

class WaitingValues {
 public:
  void add(const Cell* key, uint64_t value) {
    if (entries_.size() == buckets_.size()) {
      buckets_.assign(std::max<size_t>(64, 4 * entries_.size()), kNone);
      for (uint32_t index = 0; index < entries_.size(); ++index) link(index);
    }
    entries_.push_back({key, value});
    link(entries_.size() - 1);
  }

  template <typename Function>
  void for_each_value(const Cell* key, Function function) {
    for (uint32_t index = bucket_of(key); index != kNone; index = entries_[index].next) {
      if (entries_[index].key == key) function(entries_[index].value);
    }
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;

  struct Entry {
    const Cell* key;
    uint64_t value;
    uint32_t next = kNone;
  };

  // Neighbours in a page get neighbouring buckets, and each page starts somewhere else.
  uint32_t& bucket_of(const Cell* key) {
    const auto address = reinterpret_cast<uint64_t>(key);
    return buckets_[(address / 16 + ((address >> 12) * 0x9e37'79b9'7f4a'7c15 >> 32)) & (buckets_.size() - 1)];
  }
  void link(uint32_t index) { entries_[index].next = std::exchange(bucket_of(entries_[index].key), index); }

  std::vector<uint32_t> buckets_;
  std::vector<Entry> entries_;
};

}  // namespace shoal::gc
