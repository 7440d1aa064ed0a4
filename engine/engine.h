// A whole JavaScript engine: the runtime with its interpreter, standard library and compilers, and one realm.
// Several may exist at once, each used by the thread that made it.
#pragma once

#include <memory>
#include <string>

#include "runtime/options.h"
#include "runtime/runtime.h"

namespace shoal {

struct Script;

struct Source {
  // For a file, its path.
  std::string name;
  std::u16string text;
};

namespace detail {
// A base class, because the Runtime refers to it.
struct OwnedOptions {
  Options owned_options;
};
}  // namespace detail

// Must enclose every call into JavaScript. The outermost one marks where walks along the frame pointers end, since
// the embedder's own frames may have none.
class StackScope {
 public:
  SHOAL_INLINE explicit StackScope(Runtime& rt) : rt_(rt), outer_base_(rt.stack_base) {
    if (!outer_base_) rt.stack_base = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  }
  StackScope(const StackScope&) = delete;
  StackScope& operator=(const StackScope&) = delete;
  ~StackScope() { rt_.stack_base = outer_base_; }

 private:
  Runtime& rt_;
  uintptr_t outer_base_;
};

// Native functions get the Runtime. An embedder that derives from Engine can cast that back to its own state.
class Engine : private detail::OwnedOptions, public Runtime {
 public:
  // The thread's stack must have Options::stack_bytes left, and kStackMargin more.
  explicit Engine(Options options = {});
  virtual ~Engine();

  static constexpr size_t kStackMargin = size_t{512} << 10;

  Script* make_script(Source source);

  // In the current realm. Returns the completion value; jobs that the script queues wait for run_jobs.
  Result<Value> run_script(Source source);

 private:
  std::unique_ptr<Compiler> owned_compiler_;
};

}  // namespace shoal
