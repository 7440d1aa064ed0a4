// Keeps background threads out of the program's way.
//
// With more busy threads than processors, the system would now and then put one of them on the program's processor, and
// the program would stall for a time slice of some milliseconds. Better that they wait for each other.
#pragma once

#include <span>
#include <thread>

namespace shoal {

// How many the calling thread may run on.
int processor_count();

class ProcessorKeeper {
 public:
  // Lets the threads run anywhere that the caller may, except where it is now. Cheap while the caller stays there.
  void keep_away(std::span<std::thread> threads);
  // For a caller that waits for this thread, and will yield: moves it here, until the next keep_away.
  void lend_to(std::thread& thread);

 private:
  int processor_ = -1;
};

}  // namespace shoal
