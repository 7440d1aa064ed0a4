// Roots for references that live in malloc memory. Locals need none.
//
// T is a pointer to a cell or an 8-byte value (base/boxing.h). The collector rewrites it when its target moves.
#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "gc/heap.h"

namespace shoal::gc {

// A member of the heap's list of roots. Links may be destroyed in any order, but before the heap.
class RootLink {
 public:
  virtual std::span<uint64_t> words() = 0;
  RootLink* next_root() const { return next_; }

 protected:
  explicit RootLink(Heap& heap) { insert_at(&heap.rooted_); }
  RootLink(const RootLink& other) { insert_at(&other.next_); }
  RootLink& operator=(const RootLink&) { return *this; }
  ~RootLink() {
    *link_ = next_;
    if (next_) next_->link_ = link_;
  }

 private:
  void insert_at(RootLink** link) {
    link_ = link;
    next_ = *link;
    if (next_) next_->link_ = &next_;
// GCC does not see that the destructor takes this out again.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wdangling-pointer"
#endif
    *link = this;
#pragma GCC diagnostic pop
  }

  mutable RootLink* next_;
  // The pointer that points here.
  RootLink** link_;
};

template <typename T>
class Rooted final : public RootLink {
  static_assert(sizeof(T) == kWordSize && std::is_trivially_copyable_v<T>);

 public:
  explicit Rooted(Heap& heap, T value = T()) : RootLink(heap), value_(value) {}

  Rooted& operator=(T value) {
    value_ = value;
    return *this;
  }
  T get() const { return value_; }
  operator T() const { return value_; }
  T operator->() const { return value_; }

 private:
  std::span<uint64_t> words() override { return {reinterpret_cast<uint64_t*>(&value_), 1}; }

  T value_;
};

// A std::vector whose elements are roots. Each collection visits them all, so prefer a cell for millions.
template <typename T>
class RootedVector final : public RootLink, public std::vector<T> {
  static_assert(sizeof(T) == kWordSize && std::is_trivially_copyable_v<T>);

 public:
  explicit RootedVector(Heap& heap) : RootLink(heap) {}

 private:
  std::span<uint64_t> words() override { return {reinterpret_cast<uint64_t*>(this->data()), this->size()}; }
};

}  // namespace shoal::gc
