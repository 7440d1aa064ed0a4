// A view of one bit for each word of the heap.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "gc/shared_words.h"

namespace shoal::gc {

class Bitmap {
 public:
  static constexpr size_t kGroupBits = 64;

  explicit Bitmap(uint64_t* groups) : groups_(groups) {}

  bool test(size_t bit) const { return (groups_[bit / kGroupBits] & mask(bit)) != 0; }
  void set(size_t bit) { groups_[bit / kGroupBits] |= mask(bit); }
  uint64_t& group(size_t index) { return groups_[index]; }

  void set_range(size_t begin, size_t count) {
    uint64_t* group = &groups_[begin / kGroupBits];
    size_t shift = begin % kGroupBits;
    while (shift + count > kGroupBits) [[unlikely]] {
      *group++ |= ~uint64_t{0} << shift;
      count -= kGroupBits - shift;
      shift = 0;
    }
    *group |= low_bits(count) << shift;
  }

  // These two may race with each other. False, with nothing changed, if the first bit was set already.
  bool test_shared(size_t bit) const { return (load_shared(groups_[bit / kGroupBits]) & mask(bit)) != 0; }
  bool claim_range(size_t begin, size_t count) {
    uint64_t* group = &groups_[begin / kGroupBits];
    const size_t first_count = std::min(count, kGroupBits - begin % kGroupBits);
    if (std::atomic_ref(*group).fetch_or(low_bits(first_count) << (begin % kGroupBits)) & mask(begin)) return false;
    for (count -= first_count; count > 0; count -= std::min(count, kGroupBits)) [[unlikely]]
      std::atomic_ref(*++group).fetch_or(low_bits(std::min(count, kGroupBits)));
    return true;
  }

  // `begin` and `count` are multiples of kGroupBits.
  void clear_groups(size_t begin, size_t count) { std::memset(&groups_[begin / kGroupBits], 0, count / 8); }

  // The first bit in [from, end) that equals `value`, or `end`, which is a multiple of kGroupBits.
  size_t find(bool value, size_t from, size_t end) const {
    const uint64_t flip = value ? 0 : ~uint64_t{0};
    for (; from < end; from = (from / kGroupBits + 1) * kGroupBits) {
      const uint64_t bits = (groups_[from / kGroupBits] ^ flip) >> (from % kGroupBits);
      if (bits) return from + std::countr_zero(bits);
    }
    return end;
  }

  static constexpr size_t kNone = SIZE_MAX;

  // The last set bit in [begin, from], or kNone. `begin` is a multiple of kGroupBits.
  size_t find_backward(size_t from, size_t begin) const {
    for (size_t end = from + 1; end > begin; end = (end - 1) / kGroupBits * kGroupBits) {
      const size_t last = end - 1;
      const uint64_t bits = groups_[last / kGroupBits] << (kGroupBits - 1 - last % kGroupBits);
      if (bits) return last - std::countl_zero(bits);
    }
    return kNone;
  }

 private:
  static uint64_t low_bits(size_t count) { return ~uint64_t{0} >> (kGroupBits - count); }
  static uint64_t mask(size_t bit) { return uint64_t{1} << (bit % kGroupBits); }

  uint64_t* groups_;
};

}  // namespace shoal::gc
