// Address space that reads as zero and costs memory only where it is touched.
#pragma once

#include <cstddef>

namespace shoal::gc {

// Ends the process with status 1.
[[noreturn]] void fail_out_of_memory(const char* reason);

class Reservation {
 public:
  explicit Reservation(size_t bytes);
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;
  ~Reservation();

  template <typename T>
  T* as() const {
    return static_cast<T*>(start_);
  }

 private:
  void* start_;
  size_t bytes_;
};

}  // namespace shoal::gc
