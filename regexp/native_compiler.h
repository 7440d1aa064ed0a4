// Compiles a program to x86-64 code that does what the interpreter does.
#pragma once

#include <memory>

#include "regexp/program.h"
#include "regexp/regexp.h"

namespace shoal::regexp {

// Owns a mapping that was writable while it was filled, and has been only executable since.
class NativeCode {
 public:
  NativeCode() = default;

  // Empty if the system refuses the memory.
  static NativeCode copy_of(std::span<const uint8_t> bytes);

  explicit operator bool() const { return mapping_ != nullptr; }

  NativeEntry entry() const { return reinterpret_cast<NativeEntry>(mapping_.get()); }

 private:
  struct Unmap {
    size_t size;
    void operator()(void* address) const;
  };

  std::unique_ptr<void, Unmap> mapping_;
};

// The code refers to the program's sets, which must outlive it. Empty if the program is too large to be worth it.
NativeCode compile_native(const Program& program);

}  // namespace shoal::regexp
