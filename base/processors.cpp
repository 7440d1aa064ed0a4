#include "base/processors.h"

#include <pthread.h>
#include <sched.h>

#include <utility>

namespace shoal {

int processor_count() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return CPU_SETSIZE;
}

void ProcessorKeeper::keep_away(std::span<std::thread> threads) {
  const int processor = sched_getcpu();
  if (std::exchange(processor_, processor) == processor) return;
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < 2) return;
  CPU_CLR(processor, &allowed);
  for (std::thread& thread : threads) pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
}

void ProcessorKeeper::lend_to(std::thread& thread) {
  if (std::exchange(processor_, -1) == -1) return;
  cpu_set_t here;
  CPU_ZERO(&here);
  CPU_SET(sched_getcpu(), &here);
  pthread_setaffinity_np(thread.native_handle(), sizeof here, &here);
}

}  // namespace shoal
