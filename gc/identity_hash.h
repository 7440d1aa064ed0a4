// Identity hashes cost nothing until one is asked for. The hash is derived from the cell's address; if the cell then
// moves, it grows by a word that keeps it.
#pragma once

#include "gc/block_pool.h"

namespace shoal::gc {

inline uint64_t& appended_hash(Cell* cell) { return reinterpret_cast<uint64_t*>(cell)[cell->size_in_words]; }

// From the offset rather than the address, so that every run of a program gets the same hashes.
inline uint32_t hash_of_position(const BlockPool& pool, const Cell* cell) {
  constexpr uint64_t kGoldenRatio = 0x9e37'79b9'7f4a'7c15;
  const uint64_t position = uint64_t{pool.block_of(cell).salt} * kWordsPerBlock + pool.word_of(cell) % kWordsPerBlock;
  const uint64_t product = position * kGoldenRatio;
  return ((product ^ (product >> 32)) * kGoldenRatio) >> 32;
}

}  // namespace shoal::gc
