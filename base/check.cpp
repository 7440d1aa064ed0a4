#include "base/check.h"

#include <cstdio>
#include <cstdlib>

namespace shoal {

void fail_check(const char* what, const char* file, int line) {
  std::fflush(stdout);
  std::fprintf(stderr, "shoal: internal error at %s:%d: %s\n", file, line, what);
  std::abort();
}

}  // namespace shoal
