// The one reservation that holds all machine code. It is mapped twice, once to run and once to write, so that no page
// is ever both writable and executable.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

namespace shoal::jit {

class CodeSpace;

// Freed when it is destroyed.
class CodeBlock {
 public:
  CodeBlock(std::shared_ptr<CodeSpace> space, uint8_t* start, size_t size)
      : space_(std::move(space)), start_(start), size_(size) {}
  CodeBlock(const CodeBlock&) = delete;
  ~CodeBlock();

  const uint8_t* start() const { return start_; }
  uint8_t* writable() const;
  size_t size() const { return size_; }

 private:
  std::shared_ptr<CodeSpace> space_;
  uint8_t* start_;
  size_t size_;
};

// Any thread may use it.
class CodeSpace : public std::enable_shared_from_this<CodeSpace> {
 public:
  static constexpr size_t kAlignment = 64;

  // A profiler that knows code only by its address wants each address used once. The first sixteenth of them then is.
  CodeSpace(size_t size, bool prefers_fresh_addresses);
  CodeSpace(const CodeSpace&) = delete;
  ~CodeSpace();

  // Null if there is no room, or the system gave no executable memory.
  std::unique_ptr<CodeBlock> allocate(size_t bytes);
  // A stub cannot be done without, so it may also use the last eighth of the space.
  std::unique_ptr<CodeBlock> allocate_stub(size_t bytes);

  bool contains(const void* address) const {
    return executable_ && static_cast<size_t>(static_cast<const uint8_t*>(address) - executable_) < size_;
  }

  size_t size() const { return size_; }
  size_t used() const { return used_; }
  size_t ever_allocated() const { return ever_allocated_; }

 private:
  friend class CodeBlock;

  void free(size_t offset, size_t size);

  const size_t size_;
  const bool prefers_fresh_addresses_;
  std::atomic<size_t> used_ = 0;
  std::atomic<size_t> ever_allocated_ = 0;
  uint8_t* executable_ = nullptr;
  uint8_t* writable_ = nullptr;
  std::mutex mutex_;
  std::map<size_t, size_t> free_;  // Offset to size. No two are adjacent.
};

}  // namespace shoal::jit
