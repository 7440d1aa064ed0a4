// Bump allocation for data that dies all at once: an AST, a graph.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace shoal {

class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  void* allocate(size_t bytes) {
    bytes = (bytes + kAlignment - 1) & ~(kAlignment - 1);
    if (bytes > static_cast<size_t>(limit_ - next_)) [[unlikely]]
      add_chunk(bytes);
    return std::exchange(next_, next_ + bytes);
  }

  // Destructors never run, so a T must own nothing outside the arena.
  template <typename T, typename... Arguments>
  T* make(Arguments&&... arguments) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    return new (allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
  }

  template <typename T>
  std::span<T> make_array(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    T* items = static_cast<T*>(allocate(count * sizeof(T)));
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  template <typename T>
  std::span<T> copy(std::span<const T> source) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    T* items = static_cast<T*>(allocate(source.size_bytes()));
    std::uninitialized_copy(source.begin(), source.end(), items);
    return {items, source.size()};
  }

 private:
  static constexpr size_t kAlignment = 8;

  struct Chunk {
    Chunk* previous;
    size_t size;
  };

  void add_chunk(size_t at_least);

  Chunk* chunk_ = nullptr;
  std::byte* next_ = nullptr;
  std::byte* limit_ = nullptr;
};

}  // namespace shoal
