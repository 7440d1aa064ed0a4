// What the layers below builtins/ need from the standard library. install_builtins sets Runtime::library.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gc/rooted.h"
#include "runtime/function.h"

namespace shoal {

struct Promise;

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

  // Those rejected while they had no handler, oldest first. Some may have got one since.
  gc::RootedVector<Promise*> rejected_promises;
};

}  // namespace shoal
