// How a cell moves, in a scavenge and in a compaction: it is copied, and its old header becomes its new address.
#pragma once

#include <bit>
#include <cstring>

#include "base/check.h"
#include "gc/identity_hash.h"
#include "gc/shared_words.h"

namespace shoal::gc {

constexpr uint64_t flag_in_header(uint8_t flag) { return uint64_t{flag} << (8 * offsetof(Cell, gc_flags)); }

// Rotating a 48-bit address leaves the kind and flag bytes free.
inline constexpr int kForwardingRotation = 16;

inline uint64_t forwarding_header(const Cell* copy) {
  return std::rotr(reinterpret_cast<uint64_t>(copy), kForwardingRotation) | flag_in_header(Cell::kForwarded);
}
inline bool is_forwarded(uint64_t header) { return (header & flag_in_header(Cell::kForwarded)) != 0; }
inline uint64_t forwarding_address(uint64_t header) {
  return std::rotl(header & ~flag_in_header(Cell::kForwarded), kForwardingRotation);
}

// Copies all but the header. Most cells are a few words long, which two overlapping moves cover without a loop.
SHOAL_INLINE void copy_body(Cell* to, const Cell* from, size_t words) {
  const size_t count = words - 1;
  const auto copy_ends = [&](size_t half) {
    std::memcpy(to + 1, from + 1, half * kWordSize);
    std::memcpy(to + words - half, from + words - half, half * kWordSize);
  };
  if (count >= 2 && count <= 4) {
    copy_ends(2);
  } else if (count > 4 && count <= 8) {
    copy_ends(4);
  } else {
    std::memcpy(to + 1, from + 1, count * kWordSize);
  }
}

// Fills in the word that a copy of a hashed cell has after its end. Its header must say kHashAppended.
inline void copy_hash(const BlockPool& pool, Cell* to, Cell* from, Cell header) {
  const size_t words = header.size_in_words;
  header_word(to + words) =
      (header.gc_flags & Cell::kHashAppended) ? header_word(from + words) : hash_of_position(pool, from);
}

}  // namespace shoal::gc
