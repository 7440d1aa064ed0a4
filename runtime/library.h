// What the layers below builtins/ need from the standard library. install_builtins sets Runtime::library.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gc/rooted.h"
#include "runtime/function.h"

namespace shoal {

struct Promise;

// A way for optimized code to call a built-in method with no frame, and without forgetting what it knows of the heap.
// It may allocate, but runs no JavaScript, never throws, and changes nothing that optimized code reads except,
// if it says so, collections and iterators. It declines, having done nothing, any call in which the method might.
struct LeafMethod {
  static constexpr Value kDeclined = Value::thrown();

  std::string_view name;
  NativeCode method;
  Value (*code)(Runtime& rt, Value receiver, Value first, Value second);
  TypeSet result;
  bool changes_receiver = false;
  // For an iterator's `next`: it gives the bare value, or the hole at the end, and the caller makes the result object.
  bool is_iterator_step = false;
};

class Library {
 public:
  explicit Library(gc::Heap& heap) : rejected_promises(heap) {}
  virtual ~Library() = default;

  // The message of a regular expression literal's early error, if it has one.
  std::optional<std::string> (*check_regexp)(std::u16string_view pattern, std::u16string_view flags) = nullptr;

  // Evaluates a regular expression literal. Compiled patterns are shared through a cache.
  virtual Result<Object*> make_regexp(String* pattern, String* flags) = 0;

  // See stand_ins.h. Null if there is none to be had.
  virtual Function* make_stand_in(NativeFunction* method) = 0;

  const LeafMethod* find_leaf(NativeCode method) const {
    for (const std::span<const LeafMethod> table : leaf_tables)
      for (const LeafMethod& leaf : table)
        if (leaf.method == method) return &leaf;
    return nullptr;
  }

  std::vector<std::span<const LeafMethod>> leaf_tables;

  // Those rejected while they had no handler, oldest first. Some may have got one since.
  gc::RootedVector<Promise*> rejected_promises;
};

}  // namespace shoal
