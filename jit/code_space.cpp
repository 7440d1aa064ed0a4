#include "jit/code_space.h"

#include <sys/mman.h>

#include <algorithm>

namespace shoal::jit {

CodeBlock::~CodeBlock() { space_->free(start_ - space_->executable_, size_); }

uint8_t* CodeBlock::writable() const { return space_->writable_ + (start_ - space_->executable_); }

CodeSpace::CodeSpace(size_t size, bool prefers_fresh_addresses)
    : size_(size), prefers_fresh_addresses_(prefers_fresh_addresses) {
  void* first = mmap(nullptr, size_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (first == MAP_FAILED) return;
  writable_ = static_cast<uint8_t*>(first);
  // With an old size of 0, this maps the same pages again.
  void* second = mremap(first, 0, size_, MREMAP_MAYMOVE);
  if (second == MAP_FAILED) return;
  executable_ = static_cast<uint8_t*>(second);
  if (mprotect(second, size_, PROT_READ | PROT_EXEC) == 0) free_[0] = size_;
}

CodeSpace::~CodeSpace() {
  if (writable_) munmap(writable_, size_);
  if (executable_) munmap(executable_, size_);
}

std::unique_ptr<CodeBlock> CodeSpace::allocate(size_t bytes) {
  return used_ + bytes <= size_ / 8 * 7 ? allocate_stub(bytes) : nullptr;
}

std::unique_ptr<CodeBlock> CodeSpace::allocate_stub(size_t bytes) {
  const size_t size = (bytes + kAlignment - 1) & ~(kAlignment - 1);
  const std::scoped_lock lock(mutex_);
  const auto fit = std::ranges::find_if(free_, [size](const auto& range) { return range.second >= size; });
  if (fit == free_.end()) return nullptr;
  const auto [offset, available] = *fit;
  free_.erase(fit);
  used_ += size;
  ever_allocated_ += size;
  if (available > size) free_[offset + size] = available - size;
  return std::make_unique<CodeBlock>(shared_from_this(), executable_ + offset, size);
}

void CodeSpace::free(size_t offset, size_t size) {
  const std::scoped_lock lock(mutex_);
  used_ -= size;
  if (prefers_fresh_addresses_ && ever_allocated_ < size_ / 16) return;
  if (const auto after = free_.find(offset + size); after != free_.end()) {
    size += after->second;
    free_.erase(after);
  }
  const auto range = free_.emplace(offset, size).first;
  if (range == free_.begin()) return;
  if (const auto before = std::prev(range); before->first + before->second == offset) {
    before->second += size;
    free_.erase(range);
  }
}

}  // namespace shoal::jit
