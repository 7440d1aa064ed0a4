// All optimized code of one engine: which function enters which, what is on the stack, and when it may be freed.
#pragma once

#include "jit/code.h"

namespace shoal::jit {

// What a frame pointer points to.
struct NativeLink {
  NativeLink* caller;
  const void* return_address;
};

// Innermost first.
template <typename Visit>
[[gnu::noinline]] void for_each_link(const Runtime& rt, Visit visit) {
  for (auto* link = static_cast<NativeLink*>(__builtin_frame_address(0));
       reinterpret_cast<uintptr_t>(link) < rt.stack_base; link = link->caller) {
    visit(*link);
    if (link->caller <= link) break;
  }
}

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
  size_t used_bytes() const { return space_ ? space_->used() : 0; }

  void install(const std::shared_ptr<Code>& code);
  // Keeps code that nothing enters any more, until it is not running.
  void retire(Code& code);
  // Sends the code's function or loop back to gather more feedback.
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
  Runtime& rt_;
  std::shared_ptr<CodeSpace> space_;
  std::map<const void*, Code*, std::greater<>> by_entry_;
  std::map<const void*, Place> redirected_;
  std::vector<std::shared_ptr<Code>> retired_;
};

}  // namespace shoal::jit
