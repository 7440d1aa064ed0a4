#include "gc/reservation.h"

#include <sys/mman.h>

#include <cstdio>
#include <cstdlib>

namespace shoal::gc {

void fail_out_of_memory(const char* reason) {
  std::fflush(stdout);
  std::fprintf(stderr, "shoal: out of memory: %s. Set the heap's limit with --max-old-space-size=MB.\n", reason);
  std::quick_exit(1);
}

Reservation::Reservation(size_t bytes)
    : start_(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)),
      bytes_(bytes) {
  if (start_ == MAP_FAILED) fail_out_of_memory("the system refused to reserve addresses for a heap this large");
}

Reservation::~Reservation() { munmap(start_, bytes_); }

}  // namespace shoal::gc
