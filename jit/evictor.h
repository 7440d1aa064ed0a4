// Takes the machine code away from functions that have gone cold. They keep their bytecode and feedback, go back to
// the interpreter, and can warm up again.
//
// Code ages with each major collection, and faster while other code is being made. Running costs nothing to notice:
// each time that code ages, its function's entries are pointed at a tripwire, which makes it young again and puts the
// real entries back.
#pragma once

#include "jit/code_registry.h"

namespace shoal::jit {

class Evictor {
 public:
  Evictor(Runtime& rt, CodeRegistry& registry);

  // Call this before compiling the function, from a place where no entry has been loaded but not yet called.
  void make_room_for(FunctionInfo* function);

 private:
  // Makes all code that is not running older, and evicts what has reached the limit.
  void age(uint32_t by);
  void evict(FunctionInfo* function);

  Runtime& rt_;
  CodeRegistry& registry_;
  std::vector<FunctionInfo*> functions_;  // Weak.
  size_t next_aging_ = 0;                 // In bytes ever allocated in the code space.
};

}  // namespace shoal::jit
