// All optimized code of one engine: which function enters which, what is on the stack, and when it may be freed.
#pragma once

#include "jit/code.h"

namespace shoal::jit {

// What a frame pointer points to.
struct NativeLink {
  NativeLink* caller;
  const void* return_address;
};

// How a call returns into invalidated code. Its return address has been redirected to a stub, which leaves the real
// result here and returns the throw sentinel. The test for that sentinel then takes an exit, so no call pays for more.
struct InvalidatedReturn {
  Value result;
  int32_t is_pending = 0;
};

// Each Code shares it, since a function's code may outlive the compiler while the heap is destroyed.
class CodeRegistry {
 public:
  explicit CodeRegistry(Runtime& rt) : rt_(rt) {}

  // Made on first use.
  CodeSpace& space();

  void install(const std::shared_ptr<Code>& code);
  void discard(Code& code);
  void invalidate(Code& code, std::string_view reason);
  // Frees the discarded code that is not running.
  void sweep();
  // Ends the cycle between this and the code it holds.
  void clear() { retired_.clear(); }
  void forget(const Code& code);

  // The code that a return address is in, and the address as it was before any redirection.
  struct Place {
    Code* code = nullptr;
    const void* return_address = nullptr;
  };
  Place find(const void* return_address) const;

  // Innermost first, with the link that holds the frame's return address.
  void for_each_frame(const std::function<void(NativeLink&, const Place&)>& visit) const;

  InvalidatedReturn invalidated_return;

 private:
  void retire(Code& code);

  Runtime& rt_;
  std::shared_ptr<CodeSpace> space_;
  std::map<const void*, Code*, std::greater<>> by_entry_;
  std::map<const void*, Place> redirected_;
  std::vector<std::shared_ptr<Code>> retired_;
};

}  // namespace shoal::jit
