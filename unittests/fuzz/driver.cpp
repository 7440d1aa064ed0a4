// Calls the target: from libFuzzer in the sanitized build, and otherwise once for each file that is named.
#include <fstream>
#include <span>

#include "base/check.h"
#include "unittests/fuzz/target.h"

#ifdef SHOAL_LIBFUZZER

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  shoal::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}

#else

int main(int argc, char** argv) {
  for (const char* path : std::span(argv, argc).subspan(1)) {
    std::ifstream file(path, std::ios::binary);
    SHOAL_CHECK(file.is_open());
    shoal::fuzz(std::string(std::istreambuf_iterator<char>(file), {}));
  }
}

#endif
