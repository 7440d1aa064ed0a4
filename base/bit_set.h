// A set of small integers, with a bound that is fixed when it is made.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace shoal {

class BitSet {
 public:
  BitSet() = default;
  explicit BitSet(size_t bound) : words_((bound + 63) / 64) {}

  bool contains(size_t bit) const { return (words_[bit / 64] & mask(bit)) != 0; }
  void add(size_t bit) { words_[bit / 64] |= mask(bit); }
  void remove(size_t bit) { words_[bit / 64] &= ~mask(bit); }

  // Returns whether the set grew.
  bool add_all(const BitSet& other) {
    uint64_t added = 0;
    for (size_t i = 0; i < words_.size(); ++i) {
      added |= other.words_[i] & ~words_[i];
      words_[i] |= other.words_[i];
    }
    return added != 0;
  }

 private:
  static uint64_t mask(size_t bit) { return uint64_t{1} << (bit % 64); }

  std::vector<uint64_t> words_;
};

}  // namespace shoal
