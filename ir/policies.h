// The two decisions of the compiler that a plugin can take over. A policy gets the facts and Shoal's own verdict, and
// returns its verdict. It runs on the engine's thread.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace shoal::ir {

// Asked every so often while a function runs below the highest tier.
struct TieringQuestion {
  std::string_view function;
  std::string_view tier;  // That it would move up to.
  bool is_for_loop;       // To enter a loop that is under way.
  uint64_t calls;
  uint64_t iterations;
  uint64_t size;      // In bytes of bytecode.
  uint64_t discards;  // How often its optimized code has been thrown away.
  bool verdict;
};

// Asked for each call that could be inlined.
struct InliningQuestion {
  std::string_view caller;
  std::string_view callee;
  std::string_view tier;
  uint64_t size;          // Of the callee, in instructions.
  uint64_t inlined_size;  // Of all that this graph has inlined so far.
  uint64_t depth;         // 1 for a call that the function being compiled makes itself.
  double frequency;       // How often the call runs for each entry to that function.
  bool verdict;
};

struct Policies {
  std::function<bool(const TieringQuestion&)> tiering;
  std::function<bool(const InliningQuestion&)> inlining;
};

}  // namespace shoal::ir
