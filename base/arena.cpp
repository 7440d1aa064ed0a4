#include "base/arena.h"

#include <algorithm>

namespace shoal {

Arena::~Arena() {
  while (chunk_) ::operator delete(std::exchange(chunk_, chunk_->previous));
}

void Arena::add_chunk(size_t at_least) {
  constexpr size_t kSmallest = size_t{8} << 10;
  constexpr size_t kLargest = size_t{1} << 20;
  const size_t doubled = chunk_ ? std::min(chunk_->size * 2, kLargest) : kSmallest;
  const size_t size = std::max(doubled, at_least + sizeof(Chunk));
  chunk_ = new (::operator new(size)) Chunk{chunk_, size};
  next_ = reinterpret_cast<std::byte*>(chunk_ + 1);
  limit_ = reinterpret_cast<std::byte*>(chunk_) + size;
}

}  // namespace shoal
